// Whose puzzles this browser solves: a named player's, or those of whoever is at the knob.

import { h } from "./dom.js";
import { inBrowser } from "./memory.js";
import { go } from "./place.js";
import { call } from "./server.js";

export function forSolver(path) {
  const name = inBrowser.get("solver");
  return name ? `${path}?${new URLSearchParams({ name })}` : path;
}

/** Resolves to a field for that, unless no player has a name. */
export async function solverChooser() {
  const names = (await call("GET", "/player")).map(({ name }) => name).filter(Boolean);
  if (!names.length) return null;
  const chosen = inBrowser.get("solver");
  const option = (value) => h("option", { value, selected: value === chosen }, value);
  const onchange = ({ target }) => {
    inBrowser.set("solver", target.value);
    go(location.pathname.endsWith("/all") ? location.pathname : "/puzzles", true);
  };
  const options = [h("option", { value: "" }, "At the knob"), ...names.map(option)];
  return h("label.field.beside", {}, "Player", h("select", { onchange }, options));
}
