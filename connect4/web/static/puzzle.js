// A puzzle: win with so many discs. The server judges each move, and defends.

import { button, h, sleep, toast, unreachable } from "./dom.js";
import { facts } from "./facts.js";
import { keysHelp } from "./grid.js";
import { shortcuts } from "./input.js";
import { go } from "./place.js";
import { puzzleList } from "./puzzle_list.js";
import { call, live, positionQuery } from "./server.js";
import { forSolver, solverChooser } from "./solver.js";
import { sound } from "./sound.js";
import { Stage, asGame, missing, notice } from "./stage.js";

const WRONG_MS = 1800;

export function puzzle(signal, number) {
  const view = h("div.play");
  let shown;
  const load = async () => {
    if (shown) return;
    try {
      if (!number) {
        const { next } = (await call("GET", forSolver("/progress"))).puzzles;
        return signal.aborted || go(`/puzzles/${next}`, true);
      }
      const isList = number === "all";
      const path = isList ? "/puzzle" : `/puzzle/${encodeURIComponent(number)}`;
      const [found, who] = await Promise.all([call("GET", forSolver(path)), solverChooser()]);
      if (signal.aborted || shown) return;
      shown = isList ? puzzleList(found, who) : attempt(Number(number), found, who, signal);
      view.replaceChildren(...shown.parts);
    } catch (error) {
      const why = error.name === "BadArgument" && "There is no such puzzle.";
      if (!shown) view.replaceChildren(why ? missing(why) : notice("Puzzle", unreachable(load)));
    }
  };
  live("", signal, { ready: load, recolour: () => shown?.redraw?.() });
  return view;
}

function attempt(number, { position, discs, solved }, who, signal) {
  const count = facts.puzzles;
  const defender = 3 - position.activePlayer;
  const dress = (position) => asGame(position, defender, defender === 1 ? "red" : "yellow");
  let game = dress(position);
  let [busy, helped] = [false, false];
  let remark = ""; // it stays until the next move
  const stage = new Stage(game, signal, pick);
  const advice = h("p.advice", { role: "status" });
  const title = h("p");
  const link = (to, label) => h("a.button", { href: `/puzzles/${to}` }, label);
  const next = link(number < count ? number + 1 : 1, "Next");
  const pager = h("p.row", {}, number > 1 && link(number - 1, "Back"), next);
  const hintButton = button("Hint", hint);
  const discsLeft = () => discs - (game.moves.length - position.moves.length) / 2;

  async function showAfter(moves) {
    const shown = dress(await call("GET", `/position?${positionQuery({ ...game, moves })}`));
    await stage.show(shown);
    return shown;
  }

  async function judge(column) {
    const moves = [...game.moves, column];
    const tried = await showAfter(moves);
    const played = moves.slice(position.moves.length);
    const path = forSolver(`/puzzle/${number}`);
    const { verdict, reply } = await call("POST", path, { played, helped }, signal);
    const answered = reply === null ? tried : await showAfter([...moves, reply]);
    if (verdict !== "wrong") return void (game = answered);
    advice.textContent = remark = whyWrong(column, answered, discsLeft() - 1);
    sound("refused");
    await sleep(WRONG_MS);
  }

  async function pick(column) {
    if (busy || game.isGameOver) return;
    busy = true;
    remark = "";
    stage.grid.mark({});
    stage.open(false);
    await judge(column).catch((error) => signal.aborted || toast(error.message));
    busy = false;
    redraw();
  }

  async function hint() {
    if (busy || game.isGameOver) return;
    const askedAt = game;
    const { column } = await call("GET", `/hint?${positionQuery(game)}`);
    if (busy || game !== askedAt || signal.aborted) return;
    helped = true;
    remark = `Try column ${column + 1}.`;
    stage.grid.mark({ [column]: "best" });
    redraw();
  }

  function takeKey(key) {
    if (key.toLowerCase() !== "h") return stage.grid.takeKey(key);
    hintButton.click();
    return true;
  }

  function redraw() {
    const left = discsLeft();
    const task = left === 1 ? "Win with this disc." : `Win with ${left} discs.`;
    advice.textContent = game.isGameOver ? "Solved!" : `${remark} ${task}`.trim();
    hintButton.ariaDisabled = game.isGameOver;
    solved ||= game.isGameOver;
    title.textContent = `Puzzle ${number} of ${count}${solved ? ", solved" : ""}`;
    next.classList.toggle("primary", game.isGameOver);
    if (game.isGameOver) next.href = "/puzzles"; // the board knows how hard the next should be
    stage.show(game, game.moves.length, true);
    stage.open(!game.isGameOver);
  }

  shortcuts(signal, takeKey);
  redraw();
  const help = h("p.row", {}, hintButton, link("all", "All puzzles"));
  const controls = h("div.controls", {}, help, h("div.row", {}, title, pager), who);
  return { parts: [stage.element, advice, controls, keysHelp(game, " H for a hint.")], redraw };
}

/** `answered` is the position after the computer's reply, with `left` discs still to play. */
function whyWrong(column, answered, left) {
  const [name, reply] = [`Column ${column + 1}`, `column ${answered.moves.at(-1) + 1}`];
  if (answered.winner) return `${name} lets the computer win in ${reply}.`;
  if (!left) return `${name} does not make four.`;
  const rest = left === 1 ? "your last disc cannot" : `${left} more discs cannot`;
  return `${name} fails: the computer answers in ${reply}, and then ${rest} force a win.`;
}
