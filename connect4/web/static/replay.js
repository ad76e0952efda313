// A past game, move by move.

import { calm, h, unreachable } from "./dom.js";
import { arrowStep, presses, shortcuts } from "./input.js";
import { call, live } from "./server.js";
import { Stage, missing, notice } from "./stage.js";

const STEP_MS = 800;

export function replay(signal, number) {
  const view = h("div.play");
  let shown;
  const load = async () => {
    if (shown) return;
    try {
      const game = await call("GET", `/history/${encodeURIComponent(number)}`);
      if (signal.aborted || shown) return;
      shown = player(game, signal);
      view.replaceChildren(...shown.parts);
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
  let at = 0;
  let timer;

  const seek = (count, jump) => {
    slider.value = at = Math.max(0, Math.min(last, count));
    stage.show(game, at, jump);
    if (at === last) run(false);
  };
  const run = (running) => {
    clearInterval(timer);
    timer = running ? setInterval(() => seek(at + 1), STEP_MS) : null;
    toggle.textContent = running ? "Pause" : "Play";
    if (running && at === last) seek(0, true);
  };
  const step = (by) => {
    run(false);
    seek(at + by);
  };
  const slider = h("input", { type: "range", max: last, value: 0, "aria-label": "Move" });
  slider.oninput = () => {
    run(false);
    seek(slider.valueAsNumber, true);
  };
  const toggle = h("button.primary", { onclick: () => run(!timer) });
  const buttons = [
    h("button.arrow.back", { "aria-label": "One move back", onclick: () => step(-1) }),
    toggle,
    h("button.arrow", { "aria-label": "One move on", onclick: () => step(1) }),
  ];

  shortcuts(signal, (key) => {
    if (arrowStep(key)) step(arrowStep(key));
    else if (presses(key)) run(!timer);
    return arrowStep(key) || presses(key);
  });
  signal.addEventListener("abort", () => run(false));
  run(!calm());
  seek(0, true);
  const controls = h("div.controls", {}, slider, h("p.row", {}, buttons));
  return { parts: [stage.element, controls], redraw: () => seek(at, true) };
}
