// A replay's review: who was winning after each move, and the mistakes in words.

import { button, failure, h, refill } from "./dom.js";
import { call, positionQuery } from "./server.js";
import { counted, moverOf, nameOf } from "./words.js";

const FAULTS = {
  missed_win: "could have won here",
  missed_block: "did not block",
  played_under_four: "played under the other's four",
  allowed_two_threats: "allowed two threats at once",
};

/** `seek` shows the game after a number of moves. `onNews` is called whenever more is known. */
export function review(game, signal, seek, onNews) {
  const advice = h("p.advice", { role: "status" });
  const strip = h("div.leaders", { "aria-hidden": "true" });
  const state = h("div.headway");
  const [plain, slips] = [h("div.stack"), h("div.stack")];
  const slipCount = h("summary");
  const folded = h("details", { hidden: true }, slipCount, slips);
  const card = h("section.card.stack.notes", {}, h("h2", {}, "Review"), state, plain, folded);
  const entries = new Map(); // by their words, so that news replaces no button under a finger
  let found, done;

  const noteOn = (move) => found?.notes.find((note) => note.move === move);

  function explain({ move, why, gaveUp, better }) {
    const fault = FAULTS[why];
    const name = nameOf(game, moverOf(move));
    const words = [
      fault && `${name} ${fault}.`,
      gaveUp && `${fault ? "That" : name} gave up a ${gaveUp}.`,
      move === found.deciding && game.winner && "It decided the game.",
      better !== null && `Column ${better + 1} was better.`,
    ];
    return words.filter(Boolean).join(" ");
  }

  function lead(move) {
    const leader = found.leaders[move];
    if (leader === null) return `Who is winning is not known${done ? "" : " yet"}.`;
    return leader ? `${nameOf(game, leader)} wins with best play.` : "Best play draws.";
  }

  async function load() {
    showHeadway(0);
    try {
      await call("GET", `/review/steps?${positionQuery(game)}`, null, signal, (steps) => {
        found = steps.at(-1);
        showHeadway(found.judged);
        onNews();
      });
    } catch (error) {
      return refill(state, [failure(error, load)]);
    }
    done = true;
    state.textContent = found.notes.length ? "" : "No mistake was found.";
    onNews();
  }

  function showHeadway(value) {
    const max = game.moves.length;
    const bar = h("progress", { value, max: max || 1, "aria-label": "Moves judged" });
    refill(state, [bar, `Looking for mistakes: ${value} of ${max} moves judged`]);
  }

  /** The move that lost the game, or else the loser's plainest fault. Undefined while unknown. */
  function losingMove() {
    if (!done) return found?.deciding ?? undefined;
    const fault = found.notes.find(({ move }) => moverOf(move) !== game.winner);
    return found.deciding ?? fault?.move ?? 0;
  }

  function entry(note) {
    const words = `Move ${note.move}: ${explain(note)}`;
    if (!entries.has(words)) entries.set(words, button(words, () => seek(note.move)));
    return entries.get(words);
  }

  function draw() {
    const others = found.notes.filter((note) => note.move !== found.deciding);
    const first = [noteOn(found.deciding), ...others.filter((note) => FAULTS[note.why])];
    const small = others.filter((note) => !FAULTS[note.why]);
    refill(plain, first.filter(Boolean).map(entry));
    refill(slips, small.map(entry));
    folded.hidden = !small.length;
    slipCount.textContent = counted(small.length, "slip");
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
  return { advice, strip, card, show, noteOn, losingMove, draw: () => found && draw() };
}
