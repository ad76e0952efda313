// One game, to play or to watch.

import { afterLoss, coach } from "./coach.js";
import { ask, button, chooser, h, refill, toast } from "./dom.js";
import { fitsPanel } from "./facts.js";
import { keysHelp } from "./grid.js";
import { shortcuts } from "./input.js";
import { nameField, startGame } from "./new_game.js";
import { go } from "./place.js";
import { scoreLine } from "./score.js";
import { makeRoom, seatAt, seatChoices, seatIn, sit } from "./seats.js";
import { call, gamePath, live, playPath, unchanged } from "./server.js";
import { invite } from "./share.js";
import { sound } from "./sound.js";
import { Stage, missing } from "./stage.js";
import { computersTurn, nameOf, standing } from "./words.js";

const NO_GAME = "There is no game at this address. The history keeps the latest games only.";
const NO_KNOB_GAME = "No game is on at the knob. Start one on the board, and it will appear here.";
const WITHDRAWN = "The new game at the knob was withdrawn. The next one will appear here.";
const WHICH_SEAT = "Whom do you play here?";

export function play(signal, id, query) {
  const view = h("div.play");
  const controls = h("div.controls");
  const score = scoreLine();
  const question = h("div.question.card.row", { role: "group", "aria-label": WHICH_SEAT });
  let given = []; // the sides that devices have taken
  let game, stage, controlsFor, withdrawn, announcedSeat;
  let sending; // the number of a move that is on its way

  const mayMove = () =>
    game.activePlayer &&
    !computersTurn(game) &&
    ["both", `${game.activePlayer}`].includes(seatAt(game));

  const help = coach(signal, () => ({ game, stage, mayMove, change, send }));

  function take(next) {
    // Once a new game is withdrawn, the knob's id stands for an older game again, or for none.
    const fresh = id === "knob" && game?.moves.length < 2 && !game.isGameOver ? game : withdrawn;
    withdrawn = fresh && !(next?.lastUpdate >= fresh.lastUpdate) ? fresh : null;
    const fits = game && next && ["rules", "cols", "rows"].every((key) => game[key] === next[key]);
    game = withdrawn ? null : next;
    if (!game) return view.replaceChildren(nothing(next));
    if (!fits) {
      stage = new Stage(game, signal, pick);
      const keys = keysHelp(game, `${fitsPanel(game) ? " H for a hint," : ""} U to undo.`);
      view.replaceChildren(stage.element, question, score.element, ...help.parts, controls, keys);
    }
    draw(!fits);
  }

  function nothing(older) {
    if (!withdrawn) return missing(id === "knob" ? NO_KNOB_GAME : NO_GAME);
    const show = () => {
      withdrawn = null;
      take(older);
    };
    return missing(WITHDRAWN, older?.isGameOver === false && button("Show the kept game", show));
  }

  function draw(jump = false) {
    makeRoom(game, given);
    score.show(game);
    stage.show(game, game.moves.length, jump);
    stage.open(Boolean(mayMove()), game);
    help.update();
    if (seatAt(game) !== announcedSeat) send({ seat: (announcedSeat = seatAt(game)) });
    const key = JSON.stringify([game.number, seatIn(id), seatAt(game), seatChoices(game)]);
    if (key !== controlsFor) {
      question.hidden = game.isGameOver || seatIn(id) !== "undecided";
      const answer = ([seat, label]) => button(label, () => choose(seat));
      refill(question, question.hidden ? [] : [h("p", {}, WHICH_SEAT), ...seats().map(answer)]);
      refill(controls, game.isGameOver ? after() : during());
    }
    controlsFor = key;
  }

  async function change(method, path, body) {
    const answer = await call(method, path, body);
    // The live connection may already have brought something newer.
    if (game && answer.lastUpdate > game.lastUpdate && !signal.aborted) take(answer);
  }

  async function pick(move) {
    if (sending === game.moveNumber || game.isGameOver) return;
    if (!question.hidden) return toast("choose first whom you play");
    if (seatAt(game) === "none") return toast("you are only watching");
    if (!mayMove()) return toast(standing(game));
    const moveNumber = (sending = game.moveNumber);
    try {
      await change("PATCH", gamePath(id), { move, moveNumber });
    } catch (error) {
      sound("refused");
      stage.grid.shake(move);
      toast(error.name === "OutOfTurn" ? "someone else moved first" : error.message);
    }
    if (sending === moveNumber) sending = null;
  }

  const seats = () => [...(game.computer ? [] : [["both", "Both"]]), ...seatChoices(game)];

  function choose(seat) {
    sit(id, seat);
    draw();
  }

  function during() {
    const onchange = (event) => choose(event.target.value);
    const share = button("Invite", () => invite(game).then(() => game && draw()));
    const changes = seatAt(game) !== "none" && [button("Rename", rename), button("End game", end)];
    return [
      help.buttons,
      chooser("Play here as", "seat", seats(), seatAt(game), onchange),
      h("p.row", {}, share, changes),
    ];
  }

  function after() {
    const again = async () => follow(await startGame(`${gamePath(id)}/rematch`));
    const next =
      id === "knob"
        ? h("a.button.primary", { href: "/board" }, "To the board")
        : seatAt(game) !== "none" && button("Play again", again, ".primary");
    const replay = h("a.button", { href: `/replay/${game.number}` }, "Replay");
    const all = h("a.button", { href: "/" }, "All games");
    const isReplayable = Boolean(game.number && game.moves.length);
    return [h("p.row", {}, next, afterLoss(game), isReplayable && replay, all)];
  }

  function follow(rematch) {
    if (!rematch || !game || signal.aborted) return;
    // Each keeps their colour, whichever of them starts.
    const swapped = rematch.playerColours[1] !== game.playerColours[1];
    sit(rematch.id, (swapped && { 1: "2", 2: "1" }[seatIn(id)]) || seatIn(id));
    go(playPath(rematch.id), true);
  }

  /** Changes the game that was on show when the dialog opened. The knob's id may move on. */
  async function confirm(question, yes, fields, method, body = () => undefined) {
    const path = id === "knob" ? unchanged(game) : gamePath(id);
    if (!(await ask(question, yes, ...fields)) || body() === null) return;
    await change(method, path, body()).catch((error) => {
      const moved = error.name === "GameChanged";
      toast(moved ? "the game at the knob has moved on, so nothing was done" : error.message);
    });
  }

  function rename() {
    const inputs = Object.keys(game.playerNames).map((player) =>
      nameField({ name: player, value: nameOf(game, player), required: true }),
    );
    const labels = inputs.map((input) => h("label.field", {}, `Player ${input.name}`, input));
    // Only what was edited is sent: another device may have renamed the other player.
    const body = () => {
      const edited = inputs.filter((input) => input.value !== input.defaultValue);
      const names = edited.map((input) => [input.name, input.value.trim()]);
      return edited.length ? { playerNames: Object.fromEntries(names) } : null;
    };
    return confirm("Who is playing?", "Save", labels, "PATCH", body);
  }

  const end = () => confirm("End this game unfinished?", "End it", [], "DELETE");

  sit(id, query.get("seat") ?? seatIn(id));
  shortcuts(signal, (key) => game && (stage.grid.takeKey(key) || help.takeKey(key)));
  const send = live(`${new URLSearchParams({ game: id })}&watch=rematch&watch=seats`, signal, {
    open() {
      announcedSeat = null;
      help.reconnected();
    },
    seats(message) {
      given = message.given;
      if (game) draw();
    },
    undo: help.hear,
    error: ({ detail }) => toast(detail),
    game: (message) => take(message.game),
    rematch: follow,
    recolour: () => game && draw(true),
  });
  return view;
}
