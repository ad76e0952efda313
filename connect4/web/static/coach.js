// A game's hint and undo, and what the coach says unasked.

import { announce, button, h, refill, toast } from "./dom.js";
import { coaches, fitsPanel } from "./facts.js";
import { openRetry, retryOf, retryVerdict } from "./retry.js";
import { call, gamePath, unchanged } from "./server.js";
import { strengthChange } from "./strength.js";
import { distance, phrase, standIns } from "./words.js";

function verdict({ column, result, plies }) {
  const name = `Column ${column + 1}`;
  if (result === "win") return `${name} wins${distance(plies)}.`;
  if (result === "draw") return `${name} holds the draw.`;
  return `Every move loses against best play.${plies ? ` ${name} lasts longest.` : ""}`;
}

/** Leads to the move that lost an ended game, unless it is the computer that lost. */
export function afterLoss(game) {
  const personLost = game.winner && game.computer !== 3 - game.winner;
  if (!personLost || !game.number || !coaches(game)) return null;
  const retry = retryOf(game);
  const lostAtOnce = retry && game.moves.length === retry.wishes.moves.length + 2;
  if (lostAtOnce) return button("Try another move", () => openRetry(retry));
  return h("a.button", { href: `/replay/${game.number}?lost` }, "The losing move");
}

/** `table()` gives the view's `game`, `stage`, `seats`, `mayMove()`, `change()` and `send()`. */
export function coach(signal, table) {
  const advice = h("p.advice", { role: "status" });
  const request = h("p.request.row", { hidden: true });
  const hintButton = button("Hint", hint);
  const undoButton = button("Undo", undo);
  const buttons = h("p.row", {}, hintButton, undoButton);
  const remarks = [retryVerdict(signal, remark), strengthChange(signal, remark), standIns, tip];
  let hinting, hinted, waiting;

  function remark() {
    const { game } = table();
    if (!game || hinting) return;
    const words = remarks.map((about) => about(game)).find(Boolean) ?? "";
    if (advice.textContent !== words) advice.textContent = words;
  }

  /** Explains the buttons under the board, until one has been used. */
  function tip({ legal, moves, phrases }) {
    const other = table().mayMove() && legal.find(({ move }) => move in phrases);
    const isNew = !moves.some((move) => move in phrases);
    return other && isNew && `The button ${other.word} plays ${phrases[other.move]}.`;
  }

  function hint() {
    if (!table().mayMove() || hinting) return;
    const mine = (hinting = new AbortController());
    const { id, moveString } = table().game;
    const ask = (query) => call("POST", `${gamePath(id)}/hint${query}`, null, mine.signal);
    hinted = moveString;
    advice.textContent = "Looking...";
    const follow = async () => {
      const guess = await ask("");
      if (!coaches(table().game)) return advise(guess, " That is the board's guess.");
      advise(guess, " Still checking...");
      if (!guess.proven) advise(await ask("?prove=true"), " That is not proven.");
    };
    follow().catch((error) => {
      if (mine.signal.aborted) return;
      forgetHint();
      remark();
      toast(error.message);
    });
  }

  function advise(found, doubt) {
    const { column: move, proven } = found;
    const { game, stage } = table();
    advice.textContent = proven ? verdict(found) : `Try ${phrase(game, move)}.${doubt}`;
    stage.grid.mark({ [move]: proven ? "best" : "guess" });
  }

  function forgetHint() {
    hinting?.abort();
    hinting = null;
    table().stage?.grid.mark({});
  }

  function mayUndo() {
    const { game, seats } = table();
    if (game.computer) return game.moves.length > (game.computer === 1 ? 1 : 0);
    return game.moves.length && seats.plays(game.lastPlayer);
  }

  async function undo() {
    if (!mayUndo()) return toast("you have no move to take back");
    if (table().game.computer) await table().change("POST", unchanged(table().game, "/undo"));
    else if (!table().send({ undo: "ask" })) toast("the server cannot be reached");
  }

  function hear({ state, lapsed }) {
    waiting = state === "waiting";
    const answer = (label, undo, classes) => button(label, () => table().send({ undo }), classes);
    const parts = {
      waiting: ["Waiting for the other player to allow it.", answer("Cancel", "refuse")],
      asked: [
        "The other player asks to take back the last move.",
        answer("Allow", "allow", ".primary"),
        answer("Refuse", "refuse"),
      ],
    }[state];
    refill(request, parts ?? []);
    request.hidden = !parts;
    if (parts) announce(parts[0]);
    if (parts) request.scrollIntoView({ block: "nearest" });
    if (state === "refused") toast("the other player wants the move to stand");
    if (lapsed) toast("the game has gone on, so your request to undo has lapsed");
  }

  function reconnected() {
    if (waiting) toast("the connection broke, so your request to undo has lapsed");
    hear({});
  }

  function update() {
    const { game } = table();
    if (game.moveString !== hinted || !table().mayMove()) forgetHint();
    remark();
    buttons.hidden = table().seats.mine() === "none";
    hintButton.hidden = !fitsPanel(game);
    // The person at the knob could not be asked.
    undoButton.hidden = game.id === "knob" && !game.computer;
    hintButton.ariaDisabled = !table().mayMove();
    undoButton.ariaDisabled = !mayUndo();
  }

  function takeKey(key) {
    const control = { h: hintButton, u: undoButton }[key.toLowerCase()];
    if (control?.offsetParent) control.click();
    return control;
  }

  signal.addEventListener("abort", forgetHint);
  return { buttons, parts: [request, advice], update, hear, reconnected, takeKey };
}
