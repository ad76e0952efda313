// A past game, move by move.

import { button, calm, h, unreachable } from "./dom.js";
import { arrowStep, presses, shortcuts } from "./input.js";
import { openNewGame } from "./new_game.js";
import { go, notePlace, place } from "./place.js";
import { review } from "./review.js";
import { analysisPath, board, call, coaches, live } from "./server.js";
import { Stage, missing, notice } from "./stage.js";

const STEP_MS = 800;
const MISTAKE_MS = 4000;

export function replay(signal, number) {
  const view = h("div.play");
  let shown;
  const load = async () => {
    if (shown) return;
    try {
      const game = await call("GET", `/history/${encodeURIComponent(number)}`);
      if (signal.aborted || shown) return;
      shown = player(game, signal);
      view.replaceChildren(...shown.parts.filter(Boolean));
    } catch (error) {
      if (shown) return;
      const absent = ["UnknownGame", "BadArgument", "NotFound"].includes(error.name);
      view.replaceChildren(
        absent ? missing("The history has no such game.") : notice("Replay", unreachable(load)),
      );
    }
  };
  live("", signal, { ready: load, recolour: () => shown?.redraw() });
  return view;
}

function player(game, signal) {
  const stage = new Stage(game, signal);
  const last = game.moves.length;
  const notes = coaches(game) && review(game, signal, jumpTo, redraw);
  let at = place().move ?? 0;
  let running = !calm() && !at;
  let timer;

  function seek(count, jump) {
    slider.value = at = Math.max(0, Math.min(last, count));
    stage.show(game, at, jump);
    const mistake = notes && notes.show(at, stage.grid);
    running &&= at < last;
    clearTimeout(timer);
    if (running) timer = setTimeout(seek, mistake ? MISTAKE_MS : STEP_MS, at + 1);
    toggle.textContent = running ? "Pause" : "Play";
    playOn.disabled = at === last && ["won", "draw"].includes(game.status);
  }
  function stopAt(count, jump) {
    running = false;
    seek(count, jump);
  }
  function jumpTo(count) {
    stopAt(count, true);
    stage.grid.element.scrollIntoView({ block: "nearest" });
  }
  function run() {
    running = !running;
    seek(running && at === last ? 0 : at, true);
  }
  function redraw() {
    if (notes) notes.draw();
    seek(at, true);
  }
  /** The moves so far. Back will come to this one again. */
  function leave() {
    notePlace({ move: at });
    return game.moves.slice(0, at);
  }
  function startHere() {
    const { rows, cols, level, computer, playerNames } = game;
    const players = { level, computer, playerNames, firstColour: game.playerColours[1] };
    return openNewGame({ rows, cols, moves: leave(), ...players });
  }

  const slider = h("input", { type: "range", max: last, "aria-label": "Move" });
  slider.oninput = () => stopAt(slider.valueAsNumber, true);
  const toggle = h("button.primary", { onclick: run });
  const buttons = [
    h("button.arrow.back", { "aria-label": "One move back", onclick: () => stopAt(at - 1) }),
    toggle,
    h("button.arrow", { "aria-label": "One move on", onclick: () => stopAt(at + 1) }),
  ];
  const playOn = button("Play on from here", startHere);
  const analyse = button("Analyse", () => go(analysisPath({ ...game, moves: leave() })));
  const controls = h(
    "div.controls",
    {},
    h("div.timeline", {}, notes.strip, slider),
    h("p.row", {}, buttons),
    h("p.row", {}, board.version && playOn, notes && analyse),
  );

  shortcuts(signal, (key) => {
    if (arrowStep(key)) stopAt(at + arrowStep(key));
    else if (presses(key)) run();
    return arrowStep(key) || presses(key);
  });
  signal.addEventListener("abort", () => clearTimeout(timer));
  seek(at, true);
  return { parts: [stage.element, notes.advice, controls, notes.card], redraw };
}
