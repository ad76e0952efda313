// Picks the view for the address. Links change views without a reload, so the music plays on.

import { analysis } from "./analysis.js";
import { device } from "./device.js";
import { facts } from "./facts.js";
import { files, watchDrops } from "./files.js";
import { home } from "./home.js";
import { watchInput } from "./input.js";
import { deviceId, forgetful } from "./memory.js";
import { setPalette } from "./palette.js";
import { go, notePlace, place } from "./place.js";
import { play } from "./play.js";
import { players } from "./players.js";
import { puzzle } from "./puzzle.js";
import { replay } from "./replay.js";
import { results } from "./results.js";
import { connectSwitches } from "./sound.js";
import { missing } from "./stage.js";

const VIEWS = {
  "": home,
  analyse: analysis,
  board: device,
  files,
  play,
  players,
  puzzles: puzzle,
  replay,
  results,
};
const main = document.querySelector("main");
let leaving;

function view(signal) {
  const [, name, ...rest] = location.pathname.split("/");
  let argument;
  try {
    argument = decodeURIComponent(rest.join("/"));
  } catch {
    return missing("This address is cut short or mistyped.");
  }
  const query = new URLSearchParams(location.search);
  return VIEWS[name]?.(signal, argument, query) ?? missing("There is no page at this address.");
}

/** An invitation has been noted by now, and the token is in a cookie if it can be. */
function tidyAddress() {
  const address = new URL(location);
  for (const name of ["seat", "token"]) address.searchParams.delete(name);
  if (forgetful && facts.token) address.searchParams.set("token", facts.token);
  history.replaceState(history.state, "", address);
}

function show() {
  leaving?.abort();
  leaving = new AbortController();
  document.title = "Connect Four";
  main.replaceChildren(view(leaving.signal));
  tidyAddress();
  if (forgetful) notePlace({ deviceId });
  // The view is still empty, and would be too short to scroll in.
  main.style.minHeight = `${place().scrollY ? place().height : 0}px`;
  scrollTo(0, place().scrollY ?? 0);
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.pathname === location.pathname ? "page" : null;
  }
}

addEventListener("popstate", () => {
  show();
  main.focus({ preventScroll: true });
});

addEventListener("click", (event) => {
  const link = event.target.closest("a[href]:not([download])");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(link.href);
});

history.scrollRestoration = "manual";
setPalette();
watchInput();
watchDrops();
connectSwitches();
show();
