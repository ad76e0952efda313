// One game, to play or to watch.

import { afterLoss, coach } from "./coach.js";
import { ask, button, h, refill, toast } from "./dom.js";
import { fitsPanel } from "./facts.js";
import { keysHelp } from "./grid.js";
import { shortcuts } from "./input.js";
import { nameField } from "./new_game.js";
import { go } from "./place.js";
import { scoreLine } from "./score.js";
import { seating } from "./seats.js";
import { call, gamePath, live, playPath, unchanged } from "./server.js";
import { invite } from "./share.js";
import { sound } from "./sound.js";
import { Stage, missing } from "./stage.js";
import { startGame } from "./start.js";
import { nameOf, standing } from "./words.js";

const NO_GAME = "There is no game at this address. The history keeps the latest games only.";
const NO_KNOB_GAME = "No game is on at the knob. Start one on the board, and it will appear here.";
const WITHDRAWN = "The new game at the knob was withdrawn. The next one will appear here.";

export function play(signal, id, query) {
  const view = h("div.play");
  const controls = h("div.controls");
  const score = scoreLine();
  let game, stage, controlsFor, withdrawn;
  let sending, sent; // the numbers of a move that is on its way, and of this device's last

  const table = () => ({ game, stage, seats, mayMove, change, draw, send });
  const seats = seating(query.get("seat"), table);
  const help = coach(signal, table);
  const mayMove = () => Boolean(game.activePlayer) && seats.plays(game.activePlayer);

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
      const below = [seats.question, ...help.parts, score.element, controls, keys];
      view.replaceChildren(stage.element, ...below);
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
    if (!game) return;
    score.show(game);
    stage.show(game, game.moves.length, jump);
    stage.open(mayMove(), game);
    stage.say(seats.who(game));
    help.update();
    if (seats.update(game) || controlsFor !== game.number) {
      refill(controls, game.isGameOver ? after() : during());
    }
    controlsFor = game.number;
  }

  async function change(method, path, body) {
    const answer = await call(method, path, body);
    // The live connection may already have brought something newer.
    if (game && answer.lastUpdate > game.lastUpdate && !signal.aborted) take(answer);
  }

  async function pick(move) {
    if (sending === game.moveNumber || game.isGameOver) return;
    if (!seats.question.hidden) return toast("choose first whom you play");
    if (seats.mine() === "none") return toast("you are only watching");
    if (!mayMove()) return toast(standing(game));
    if (stage.isBehind && sent !== game.moves.length) return toast("wait for the other's move");
    const moveNumber = (sending = sent = game.moveNumber);
    try {
      await change("PATCH", gamePath(id), { move, moveNumber });
    } catch (error) {
      sound("refused");
      stage.grid.shake(move);
      toast(error.name === "OutOfTurn" ? "someone else moved first" : error.message);
    }
    if (sending === moveNumber) sending = null;
  }

  function during() {
    const share = button("Invite", () => invite(game, seats));
    const changes = seats.mine() !== "none" && [button("Rename", rename), button("End game", end)];
    return [help.buttons, seats.field(game), h("p.row", {}, share, changes)].filter(Boolean);
  }

  function after() {
    const again = async () => follow(await startGame(`${gamePath(id)}/rematch`));
    const next =
      id === "knob"
        ? h("a.button.primary", { href: "/board" }, "To the board")
        : (seats.mine() !== "none" || seats.isEmpty()) && button("Play again", again, ".primary");
    const replay = h("a.button", { href: `/replay/${game.number}` }, "Replay");
    const all = h("a.button", { href: "/" }, "All games");
    const isReplayable = Boolean(game.number && game.moves.length);
    return [h("p.row", {}, next, afterLoss(game), isReplayable && replay, all)];
  }

  function follow(rematch) {
    if (!rematch || !game || signal.aborted) return;
    go(playPath(rematch.id) + seats.onwards(game, rematch), true);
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

  shortcuts(signal, (key) => game && (stage.grid.takeKey(key) || help.takeKey(key)));
  const send = live(`${new URLSearchParams({ game: id })}&watch=rematch&watch=seats`, signal, {
    ...seats.handlers,
    open() {
      seats.handlers.open();
      help.reconnected();
    },
    undo: help.hear,
    game: (message) => take(message.game),
    rematch: follow,
    recolour: () => draw(true),
  });
  return view;
}
