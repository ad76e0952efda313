// A puzzle: win with so many discs. The server judges each move, and defends.

import { h, sleep, toast, unreachable } from "./dom.js";
import { keysHelp } from "./grid.js";
import { shortcuts } from "./input.js";
import { go } from "./place.js";
import { board, call, facts, live, positionQuery } from "./server.js";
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
        // The first release keeps no progress.
        const next = board.version ? (await call("GET", "/progress")).puzzles.next : 1;
        return signal.aborted || go(`/puzzles/${next}`, true);
      }
      const found = await call("GET", `/puzzle/${encodeURIComponent(number)}`);
      if (signal.aborted || shown) return;
      shown = attempt(Number(number), facts.puzzles, found, signal);
      view.replaceChildren(...shown.parts);
    } catch (error) {
      const why = error.name === "BadArgument" && "There is no such puzzle.";
      if (!shown) view.replaceChildren(why ? missing(why) : notice("Puzzle", unreachable(load)));
    }
  };
  live("", signal, { ready: load, recolour: () => shown?.redraw() });
  return view;
}

function attempt(number, count, { position, discs, solved }, signal) {
  const defender = 3 - position.activePlayer;
  const dress = (position) => asGame(position, defender, defender === 1 ? "red" : "yellow");
  let game = dress(position);
  let busy = false;
  const stage = new Stage(game, signal, pick);
  const advice = h("p.advice", { role: "status" });
  const title = h("p");
  const link = (to, label) => h("a.button", { href: `/puzzles/${to}` }, label);
  const next = number < count && link(number + 1, "Next");
  const pager = h("p.row", {}, number > 1 && link(number - 1, "Back"), next);

  async function showAfter(moves) {
    const shown = dress(await call("GET", `/position?${positionQuery({ ...game, moves })}`));
    await stage.show(shown);
    return shown;
  }

  async function judge(column) {
    const moves = [...game.moves, column];
    const tried = await showAfter(moves);
    const played = moves.slice(position.moves.length);
    const { verdict, reply } = await call("POST", `/puzzle/${number}`, { played }, signal);
    const answered = reply === null ? tried : await showAfter([...moves, reply]);
    if (verdict !== "wrong") return void (game = answered);
    advice.textContent = "That does not win in time. Try another column.";
    sound("refused");
    await sleep(WRONG_MS);
  }

  async function pick(column) {
    if (busy || game.isGameOver) return;
    busy = true;
    stage.open(false);
    await judge(column).catch((error) => signal.aborted || toast(error.message));
    busy = false;
    redraw();
  }

  function redraw() {
    const left = discs - (game.moves.length - position.moves.length) / 2;
    const task = left === 1 ? "Win with this disc." : `Win with ${left} discs.`;
    advice.textContent = game.isGameOver ? "Solved!" : task;
    solved ||= game.isGameOver;
    title.textContent = `Puzzle ${number} of ${count}${solved ? ", solved" : ""}`;
    if (next) next.classList.toggle("primary", game.isGameOver);
    stage.show(game, game.moves.length, true);
    stage.open(!game.isGameOver);
  }

  shortcuts(signal, (key) => stage.grid.takeKey(key));
  redraw();
  const controls = h("div.controls", {}, h("div.row", {}, title, pager));
  return { parts: [stage.element, advice, controls, keysHelp(game)], redraw };
}
