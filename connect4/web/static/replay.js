// A past game, move by move.

import { calm, h, shortcuts, toast } from "./dom.js";
import { call, live } from "./server.js";
import { Stage, missing } from "./stage.js";

const STEP_MS = 800;

export function replay(signal, number) {
  const view = h("div.play");
  const load = async () => {
    if (view.firstChild) return;
    try {
      const game = await call("GET", `/history/${number}`);
      if (!signal.aborted && !view.firstChild) view.append(...player(game, signal));
    } catch (error) {
      if (error.name === "BoardAway") toast(error.message);
      else view.replaceChildren(missing("The history has no such game."));
    }
  };
  live("", signal, { ready: load });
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

  shortcuts(signal, ({ key }) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (by) step(by);
    return by;
  });
  signal.addEventListener("abort", () => run(false));
  run(!calm());
  seek(0, true);
  return [stage.element, h("div.controls", {}, slider, h("p.row", {}, buttons))];
}
