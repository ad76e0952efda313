// A replay's review: who was winning after each move, and the mistakes in words.

import { button, failure, h, refill } from "./dom.js";
import { call, positionQuery } from "./server.js";
import { nameOf } from "./words.js";

const FAULTS = {
  missed_win: "could have won here",
  missed_block: "did not block",
  played_under_four: "played under the other's four",
  allowed_two_threats: "allowed two threats at once",
};

/** `seek` shows the game after a number of moves, and `redraw` shows it again. */
export function review(game, signal, seek, redraw) {
  const advice = h("p.advice", { role: "status" });
  const strip = h("div.leaders", { "aria-hidden": "true" });
  const list = h("div.stack", {}, "Looking for mistakes...");
  const card = h("section.card.stack.notes", {}, h("h2", {}, "Review"), list);
  let found;

  const noteOn = (move) => found?.notes.find((note) => note.move === move);

  function explain({ move, why, gaveUp, better }) {
    const fault = FAULTS[why];
    const words = [
      fault && `${nameOf(game, 2 - (move % 2))} ${fault}.`,
      gaveUp && `${fault ? "That" : nameOf(game, 2 - (move % 2))} gave up a ${gaveUp}.`,
      move === found.deciding && game.winner && "It decided the game.",
      better !== null && `Column ${better + 1} was better.`,
    ];
    return words.filter(Boolean).join(" ");
  }

  function lead(move) {
    const leader = found.leaders[move];
    if (leader === null) return "Who is winning is not known.";
    return leader ? `${nameOf(game, leader)} wins with best play.` : "Best play draws.";
  }

  async function load() {
    try {
      found = await call("GET", `/review?${positionQuery(game)}`, null, signal);
    } catch (error) {
      return refill(list, [failure(error, load)]);
    }
    redraw();
  }

  function draw() {
    const entry = (note) => button(`Move ${note.move}: ${explain(note)}`, () => seek(note.move));
    refill(list, found.notes.length ? found.notes.map(entry) : ["No mistake was found."]);
    const bar = (leader, move) =>
      h(noteOn(move) ? "i.mistake" : "i", {
        "data-colour": leader === 0 ? "draw" : game.playerColours[leader],
        onclick: () => seek(move),
      });
    strip.replaceChildren(...found.leaders.map(bar));
  }

  /** Returns whether that move was a mistake. */
  function show(move, grid) {
    if (!found) return false;
    const note = noteOn(move);
    const ended = move === game.moves.length && ["won", "draw"].includes(game.status);
    advice.textContent = note ? explain(note) : ended ? "" : lead(move);
    [...strip.children].forEach((bar, n) => bar.classList.toggle("here", n === move));
    grid.mark(note && note.better !== null ? { [note.better]: "best" } : {}, note?.line);
    return Boolean(note);
  }

  load();
  return { advice, strip, card, show, draw: () => found && draw() };
}
