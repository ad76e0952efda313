// A game of the history or of a file, move by move.

import { button, calm, h, unreachable } from "./dom.js";
import { coaches } from "./facts.js";
import { arrowStep, presses, shortcuts } from "./input.js";
import { go, notePlace, place } from "./place.js";
import { openRetry } from "./retry.js";
import { review } from "./review.js";
import { analysisPath, call, live } from "./server.js";
import { Stage, asGame, missing, notice } from "./stage.js";
import { openNewGame } from "./start.js";
import { moverOf, standIns } from "./words.js";

const STEP_MS = 800;
const MISTAKE_MS = 4000;

export function replay(signal, number, query) {
  const view = h("div.play");
  let shown;
  const load = async () => {
    if (shown) return;
    try {
      const path = `/history/${encodeURIComponent(number)}`;
      const game = await (number === "file" ? fromFile(query) : call("GET", path));
      if (signal.aborted || shown) return;
      shown = player(game, signal, query.has("lost"));
      view.replaceChildren(...shown.parts.filter(Boolean));
    } catch (error) {
      if (shown) return;
      if (number === "file" && error.name !== "Error") {
        return view.replaceChildren(missing(`That is no game: ${error.message}.`));
      }
      const absent = ["UnknownGame", "BadArgument", "NotFound"].includes(error.name);
      view.replaceChildren(
        absent ? missing("The history has no such game.") : notice("Replay", unreachable(load)),
      );
    }
  };
  live("", signal, { ready: load, recolour: () => shown?.redraw() });
  if (number === "file") load(); // that needs no board
  return view;
}

/** The address holds the whole game. */
async function fromFile(query) {
  const position = await call("GET", `/position?${query}`);
  const game = asGame(position, 0, query.get("first") === "red" ? "red" : "yellow");
  for (const player of [1, 2]) {
    game.playerNames[player] = query.get(`name${player}`) || game.playerNames[player];
  }
  return { ...game, origin: query.get("origin") };
}

/** With `toLoss` it opens at the move that lost the game, once the review has found that. */
function player(game, signal, toLoss) {
  const stage = new Stage(game, signal);
  stage.say(game.origin ?? "");
  const last = game.moves.length;
  const notes = coaches(game) && review(game, signal, jumpTo, takeNews);
  let awaitsLoss = toLoss && notes && place().move === undefined;
  let at = place().move ?? (awaitsLoss ? last : 0);
  let running = !calm() && !at;
  let timer;

  function seek(count, jump) {
    slider.value = at = Math.max(0, Math.min(last, count));
    stage.show(game, at, jump);
    const mistake = annotate();
    running &&= at < last;
    clearTimeout(timer);
    if (running) timer = setTimeout(seek, mistake ? MISTAKE_MS : STEP_MS, at + 1);
    toggle.textContent = running ? "Pause" : "Play";
  }
  /** Returns whether the move on show was a mistake. */
  function annotate() {
    const mistake = Boolean(notes && notes.show(at, stage.grid));
    playOn.disabled = !mistake && at === last && ["won", "draw"].includes(game.status);
    playOn.classList.toggle("primary", mistake);
    toggle.classList.toggle("primary", !mistake);
    offer.classList.toggle("on", mistake);
    if (awaitsLoss) notes.advice.textContent = "Looking for the move that lost it...";
    return mistake;
  }
  function takeNews() {
    notes.draw();
    if (awaitsLoss && notes.losingMove() !== undefined) stopAt(notes.losingMove(), true);
    else annotate();
  }
  function stopAt(count, jump) {
    running = awaitsLoss = false;
    seek(count, jump);
  }
  function jumpTo(count) {
    stopAt(count, true);
    stage.grid.element.scrollIntoView({ block: "nearest" });
  }
  function run() {
    awaitsLoss = false;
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
  /** A mistake is taken back. If it was the computer's, the two change sides. */
  function startHere() {
    const moves = leave();
    const mistake = notes && notes.noteOn(at) ? moves.pop() : null;
    let { computer, playerNames } = game;
    if (mistake !== null && computer === moverOf(at)) {
      computer = 3 - computer;
      playerNames = changeSides(game);
    }
    const { rules, rows, cols } = game;
    const level = game.level === "host" ? "auto" : game.level; // the host has gone
    const players = { level, computer, playerNames, firstColour: game.playerColours[1] };
    stopAt(at, true);
    const wishes = { rules, rows, cols, moves, ...players };
    return mistake === null ? openNewGame(wishes) : openRetry({ wishes, mistake });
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
  const offer = h("small.offer", {}, "Playing on takes this move back: try a better one.");
  const analyse = button("Analyse", () => go(analysisPath({ ...game, moves: leave() })));
  const controls = h(
    "div.controls",
    {},
    h("div.timeline", {}, notes.strip, slider),
    h("p.row", {}, buttons),
    h("p.row", {}, playOn, notes && analyse),
    notes && offer,
    standIns(game) && h("small.offer.on", {}, standIns(game)),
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

/** The names for the other sides. One who is named after their colour gets the new colour's. */
function changeSides({ playerNames, playerColours }) {
  const named = [1, 2].filter((one) => playerNames[one].toLowerCase() !== playerColours[one]);
  return Object.fromEntries(named.map((one) => [3 - one, playerNames[one]]));
}
