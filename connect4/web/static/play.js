// One game, to play or to watch.

import { ask, chooser, go, h, shortcuts, toast } from "./dom.js";
import { startGame } from "./new_game.js";
import { call, facts, gamePath, live, playPath } from "./server.js";
import { sound } from "./sound.js";
import { Stage, missing } from "./stage.js";
import { computersTurn, nameOf, standing } from "./words.js";

const NO_GAME = "There is no game at this address. The history keeps the latest games only.";
const NO_KNOB_GAME = "No game is on at the knob. Start one on the board, and it will appear here.";

export function play(signal, id) {
  const view = h("div.play");
  const controls = h("div.controls");
  const seatKey = `seat ${id}`;
  let game, stage, controlsFor;
  let sending = false;

  const seat = () => sessionStorage[seatKey] ?? "both";
  const mayMove = () =>
    game.activePlayer && !computersTurn(game) && ["both", `${game.activePlayer}`].includes(seat());
  const updateColumns = () => {
    stage.element.classList.toggle("open", Boolean(mayMove()));
    for (const column of stage.grid.columns) column.ariaDisabled = !mayMove();
  };

  function take(next) {
    const fits = game && next && game.cols === next.cols && game.rows === next.rows;
    game = next;
    if (!game) return view.replaceChildren(missing(id === "knob" ? NO_KNOB_GAME : NO_GAME));
    if (!fits) {
      stage = new Stage(game, signal, pick);
      view.replaceChildren(stage.element, controls);
    }
    stage.show(game, game.moves.length, !fits);
    updateColumns();
    const key = JSON.stringify([game.number, game.computer, game.playerNames]);
    if (key !== controlsFor) controls.replaceChildren(...(game.isGameOver ? after() : during()));
    controlsFor = key;
  }

  async function change(method, body) {
    const answer = await call(method, gamePath(id), body);
    // The live connection may already have brought something newer.
    if (game && answer.lastUpdate > game.lastUpdate && !signal.aborted) take(answer);
  }

  async function pick(column) {
    if (sending || game.isGameOver) return;
    if (!mayMove()) return toast(seat() === "none" ? "you are only watching" : standing(game));
    sending = true;
    try {
      await change("PATCH", { column, moveNumber: game.moveNumber });
    } catch (error) {
      sound("refused");
      stage.grid.shake(column);
      toast(error.name === "OutOfTurn" ? "someone else moved first" : error.message);
    }
    sending = false;
  }

  function during() {
    const people = [1, 2].filter((player) => player !== game.computer);
    const seats = game.computer
      ? [["both", nameOf(game, people[0])]]
      : [["both", "Both"], ...people.map((player) => [`${player}`, nameOf(game, player)])];
    const sit = (event) => {
      sessionStorage[seatKey] = event.target.value;
      updateColumns();
    };
    if (game.computer && seat() !== "none") sessionStorage.removeItem(seatKey);
    updateColumns();
    return [
      chooser("Play here as", "seat", [...seats, ["none", "Watch"]], seat(), sit),
      h("p.row", {}, button("Share", share), button("Rename", rename), button("End game", end)),
    ];
  }

  function after() {
    const again = () => {
      const { rows, cols, level, playerNames: names } = game;
      const playerNames = game.computer ? { 1: names[3 - game.computer] } : names;
      return startGame({ rows, cols, level, playerNames });
    };
    const next =
      id === "knob" ? button("To the board", () => go("/board")) : button("Play again", again);
    next.classList.add("primary");
    const replay = h("a.button", { href: `/replay/${game.number}` }, "Replay");
    const all = h("a.button", { href: "/" }, "All games");
    return [h("p.row", {}, next, game.number && game.moves.length ? replay : null, all)];
  }

  async function rename() {
    const field = (value) => h("input", { value, required: true, maxlength: facts.maxName });
    const fields = Object.entries(game.playerNames).map(([n, name]) => [n, field(name)]);
    const labels = fields.map(([n, input]) => h("label.field", {}, `Player ${n}`, input));
    if (!(await ask("Who is playing?", "Save", ...labels))) return;
    const playerNames = Object.fromEntries(fields.map(([n, input]) => [n, input.value]));
    await change("PATCH", { playerNames });
  }

  async function end() {
    if (await ask("End this game unfinished?", "End it")) await change("DELETE");
  }

  shortcuts(signal, ({ key }) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    const column = game && /^\d$/.test(key) && stage.grid.columns[(Number(key) + 9) % 10];
    if (game && step) stage.grid.steer(step);
    if (column) {
      column.focus();
      column.click();
    }
    return step || column;
  });
  live(new URLSearchParams({ game: id }), signal, { game: (message) => take(message.game) });
  return view;

  async function share() {
    const address = location.origin + playPath(id) + (facts.token ? `?token=${facts.token}` : "");
    const field = h("input", { value: address, readonly: true, onfocus: () => field.select() });
    const hint = facts.token
      ? "Open this address on another device, to play or to watch."
      : "This address works on this computer. For other devices, start the server with --lan.";
    const label = h("label.field", {}, hint, field);
    // Only a secure page has the clipboard; a phone on the local network has not.
    if (!navigator.clipboard) await ask("Share this game", "Done", label);
    else if (await ask("Share this game", "Copy", label)) {
      await navigator.clipboard.writeText(address);
      toast("copied");
    }
  }
}

function button(label, action) {
  const onclick = () => Promise.resolve(action()).catch((error) => toast(error.message));
  return h("button", { onclick }, label);
}
