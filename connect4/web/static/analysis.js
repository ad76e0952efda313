// Any position, with each column's result. Discs can be tried, and move strings pasted or copied.

import { button, failure, h, range, refill, toast } from "./dom.js";
import { coaches, facts } from "./facts.js";
import { keysHelp } from "./grid.js";
import { shortcuts } from "./input.js";
import { sizeField, usualLevel } from "./new_game.js";
import { analysisPath, call, live, positionQuery } from "./server.js";
import { copyButton, shareView } from "./share.js";
import { Stage, asGame } from "./stage.js";
import { openNewGame } from "./start.js";
import { distance, nameOf } from "./words.js";

const SIDES = ["cols", "rows"];

export function analysis(signal, _, query) {
  const given = { moves: query.get("moves") ?? "" };
  for (const key of SIDES) given[key] = query.get(key) ?? facts.panel[key];
  const firstColour = query.get("first") === "red" ? "red" : "yellow";
  const field = h("input", { name: "moves", value: given.moves, autocomplete: "off" });
  const sizes = h("div.row.sizes");
  const onsubmit = (event) => {
    event.preventDefault();
    showTyped();
  };
  const form = h(
    "form.card.stack.position",
    { "aria-label": "Position", onsubmit, onchange: () => showTyped() },
    h("label.field", {}, "Moves, such as 4453", field),
    sizes,
  );
  const copy = copyButton(field);
  const advice = h("div.advice", { role: "status" });
  const arrow = (classes, label, step) =>
    h(`button${classes}`, {
      "aria-label": label,
      onclick: () => edit(() => line.slice(0, Math.max(0, game.moves.length + step))),
    });
  const back = arrow(".arrow.back", "One move back", -1);
  const forward = arrow(".arrow", "One move on", 1);
  const playOn = button("Play from here", async () => {
    await shown;
    const { rows, cols, moves } = game;
    const opponent = { level: usualLevel(), computer: 3 - game.activePlayer };
    return openNewGame({ rows, cols, moves, firstColour, ...opponent });
  });
  const share = button("Share", async () => {
    await shown;
    return shareView("Share this position", analysisPath(game));
  });
  const rows = [h("p.row", {}, back, forward), h("p.row", {}, playOn, share)];
  const controls = h("div.controls", {}, rows);
  const view = h("div.play", {}, advice, form);
  let game, stage, working;
  let line = []; // the moves on show, and then those that were taken back
  let shown = Promise.resolve();

  /** Changes take turns, so that each starts from the position that the one before has left. */
  function inTurn(change) {
    shown = shown.then(() => signal.aborted || change()).catch(reportError);
  }
  /** `movesAfter` gives the new moves, when its turn has come. */
  function edit(movesAfter) {
    inTurn(() => game && show(positionQuery({ ...game, moves: movesAfter() })));
  }
  function pick(column) {
    edit(() => (game.isGameOver ? game.moves : [...game.moves, column]));
  }
  function showTyped(moves = field.value) {
    const typed = new URLSearchParams({ ...Object.fromEntries(new FormData(form)), moves });
    inTurn(() => show(typed));
  }
  function showAgain() {
    inTurn(() => (game ? draw(true) : show(new URLSearchParams(given))));
  }
  /** What is pasted is a whole position. The field would join the rows of a drawn board. */
  function paste(event) {
    const moves = event.clipboardData.getData("text");
    if (!moves.trim() || event.target.closest("dialog")) return;
    event.preventDefault();
    if (!moves.trim().includes("\n")) field.value = moves.trim();
    showTyped(moves);
  }
  /** A digit may come before the board does. */
  function takeKey(key) {
    if (stage) return stage.grid.takeKey(key);
    if (/^[1-9]$/.test(key)) pick(key - 1);
  }

  /** What cannot be shown leaves the last position, and its analysis, as they are. */
  async function show(wanted) {
    const position = await call("GET", `/position?${wanted}`).catch((error) => {
      if (!game) return void (advice.textContent = `That is no position: ${error.message}.`);
      toast(error.message);
      showSize(game);
    });
    if (!position || signal.aborted) return;
    const fits = game?.cols === position.cols && game?.rows === position.rows;
    game = asGame(position, 0, firstColour);
    if (!fits || game.moves.some((column, n) => column !== line[n])) line = game.moves;
    if (!fits) {
      stage = new Stage(game, signal, pick);
      refill(view, [stage.element, advice, controls, form, keysHelp(game)]);
      showSize(game);
    }
    field.value = game.moveString;
    // Where site data is blocked, the address holds the token.
    const token = new URLSearchParams(location.search).get("token");
    history.replaceState(history.state, "", analysisPath(game) + (token ? `&token=${token}` : ""));
    draw(!fits);
  }

  /** Only an address can ask for a size that the search does not take. */
  function showSize(size) {
    if (SIDES.every((key) => form.elements[key]?.value === `${size[key]}`)) return;
    const choice = (key) => sizeField(key, size[key], Math.max(size[key], facts.panel[key]));
    refill(sizes, [...SIDES.map(choice), copy]);
  }

  function draw(jump) {
    stage.show(game, game.moves.length, jump);
    stage.open(!game.isGameOver);
    back.ariaDisabled = !game.moves.length;
    forward.ariaDisabled = game.moves.length === line.length;
    playOn.hidden = !coaches(game);
    playOn.disabled = game.isGameOver;
    analyse();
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
  addEventListener("paste", paste, { signal });
  shortcuts(signal, takeKey);
  showSize(facts.panel);
  showAgain();
  live("", signal, { ready: showAgain, recolour: showAgain });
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
