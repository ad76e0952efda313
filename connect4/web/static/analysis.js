// Any position, with each column's result. Discs can be tried, and move strings pasted or copied.

import { button, failure, h, range, refill, toast } from "./dom.js";
import { keysHelp } from "./grid.js";
import { shortcuts } from "./input.js";
import { openNewGame, sizeField, usualLevel } from "./new_game.js";
import { analysisPath, board, call, facts, live, positionQuery } from "./server.js";
import { copyButton } from "./share.js";
import { Stage, asGame } from "./stage.js";
import { distance, nameOf } from "./words.js";

export function analysis(signal, _, query) {
  const given = { moves: "", ...facts.panel, ...Object.fromEntries(query) };
  const firstColour = given.first === "red" ? "red" : "yellow";
  const field = h("input", { name: "moves", value: given.moves, autocomplete: "off", onpaste });
  const sizes = ["cols", "rows"].map((key) => sizeField(key, given[key], facts.panel[key]));
  const onsubmit = (event) => {
    event.preventDefault();
    showTyped();
  };
  const form = h(
    "form.card.stack.position",
    { "aria-label": "Position", onsubmit, onchange: showTyped },
    h("label.field", {}, "Moves, such as 4453", field),
    h("div.row.sizes", {}, sizes, copyButton(field)),
  );
  const advice = h("div.advice", { role: "status" });
  const back = h("button.arrow.back", { "aria-label": "One move back", onclick: takeBack });
  const playOn = button("Play from here", () => {
    const { rows, cols, moves } = game;
    const opponent = { level: usualLevel(), computer: 3 - game.activePlayer };
    return openNewGame({ rows, cols, moves, firstColour, ...opponent });
  });
  const controls = h("div.controls", {}, h("p.row", {}, back, playOn));
  const view = h("div.play", {}, advice, form);
  let game, stage, working;

  function showTyped() {
    show(new URLSearchParams(new FormData(form)));
  }
  /** The field would join the rows of a drawn board. */
  function onpaste(event) {
    const moves = event.clipboardData.getData("text");
    if (!moves.trim().includes("\n")) return;
    event.preventDefault();
    show(new URLSearchParams({ ...Object.fromEntries(new FormData(form)), moves }));
  }
  function takeBack() {
    show(positionQuery({ ...game, moves: game.moves.slice(0, -1) }));
  }
  function pick(column) {
    if (!game.isGameOver) show(positionQuery({ ...game, moves: [...game.moves, column] }));
  }

  /** What cannot be shown leaves the last position, and its analysis, as they are. */
  async function show(wanted) {
    const position = await call("GET", `/position?${wanted}`).catch((error) => {
      if (game) toast(error.message);
      else advice.textContent = `That is no position: ${error.message}.`;
    });
    if (!position || signal.aborted) return;
    const fits = game?.cols === position.cols && game?.rows === position.rows;
    game = asGame(position, 0, firstColour);
    if (!fits) {
      stage = new Stage(game, signal, pick);
      refill(view, [stage.element, advice, controls, form, keysHelp(game)]);
    }
    stage.show(game, game.moves.length, !fits);
    stage.open(!game.isGameOver);
    field.value = game.moveString;
    back.disabled = !game.moves.length;
    playOn.hidden = !board.version;
    playOn.disabled = game.isGameOver;
    history.replaceState(history.state, "", analysisPath(game));
    await analyse();
  }

  async function analyse() {
    working?.abort();
    const mine = (working = new AbortController());
    stage.grid.mark({});
    advice.textContent = game.isGameOver ? "" : "Analysing...";
    if (game.isGameOver) return;
    try {
      const found = await call("GET", `/analysis?${positionQuery(game)}`, null, mine.signal);
      stage.grid.mark(found.columns, [], found.plies);
      advice.textContent = summary(game, found);
    } catch (error) {
      if (!mine.signal.aborted) refill(advice, [failure(error, analyse)]);
    }
  }

  signal.addEventListener("abort", () => working?.abort());
  shortcuts(signal, (key) => stage?.grid.takeKey(key));
  live("", signal, { ready: showTyped, recolour: showTyped });
  return view;
}

/** It names the columns that win soonest, or lose latest. */
function summary(game, { result, columns, plies, line }) {
  const name = nameOf(game, game.activePlayer);
  if (result === "unknown") return "The result is not known.";
  const length = plies[line[0]] ?? null;
  const isBest = (column) => columns[column] === result && (!length || plies[column] === length);
  const best = range(game.cols).filter(isBest).map((column) => `${column + 1}`);
  const list = new Intl.ListFormat("en-GB", { type: "disjunction" }).format(best);
  if (result !== "loss") {
    const where = best.length ? `, in column ${list}` : "";
    return `${name} ${result}s${distance(length)} with best play${where}.`;
  }
  if (length && best.length < columns.filter(Boolean).length) {
    return `Every move loses; column ${list} lasts longest, ${length} moves.`;
  }
  return `${name} loses${distance(length)} against best play.`;
}
