// Any position, with each column's result. Discs can be tried, and move strings pasted or copied.

import { button, failure, h, refill, toast } from "./dom.js";
import { keysHelp } from "./grid.js";
import { shortcuts } from "./input.js";
import { openNewGame, sizeField, usualLevel } from "./new_game.js";
import { analysisPath, call, facts, live, positionQuery } from "./server.js";
import { copyButton } from "./share.js";
import { Stage, asGame } from "./stage.js";
import { nameOf } from "./words.js";

export function analysis(signal, _, query) {
  const given = { moves: "", ...facts.panel, ...Object.fromEntries(query) };
  const firstColour = given.first === "red" ? "red" : "yellow";
  const field = h("input", { name: "moves", value: given.moves, autocomplete: "off" });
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
      stage.grid.mark(found.columns);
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

function summary(game, { result, columns }) {
  const name = nameOf(game, game.activePlayer);
  if (result === "unknown") return "The result is not known.";
  if (result === "loss") return `${name} loses against best play.`;
  const best = columns.flatMap((found, column) => (found === result ? [`${column + 1}`] : []));
  const list = new Intl.ListFormat("en-GB", { type: "disjunction" }).format(best);
  return `${name} ${result}s with best play${best.length ? `, in column ${list}` : ""}.`;
}
