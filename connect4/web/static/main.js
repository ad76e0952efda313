// Picks the view for the address. Links change views without a reload, so the music plays on.

import { device } from "./device.js";
import { go } from "./dom.js";
import { home } from "./home.js";
import { play } from "./play.js";
import { replay } from "./replay.js";
import { connectSwitches } from "./sound.js";
import { installSprites } from "./sprites.js";
import { missing } from "./stage.js";

const VIEWS = { "": home, board: device, play, replay };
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
  return VIEWS[name]?.(signal, argument) ?? missing("There is no page at this address.");
}

function show() {
  leaving?.abort();
  leaving = new AbortController();
  document.title = "Connect Four";
  main.replaceChildren(view(leaving.signal));
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.pathname === location.pathname ? "page" : null;
  }
}

addEventListener("popstate", () => {
  show();
  scrollTo(0, 0);
  main.focus({ preventScroll: true });
});

addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(link.href);
});

// The token is in a cookie by now, and need not stay on show.
if (location.search) history.replaceState(null, "", location.pathname);
installSprites();
connectSwitches();
show();
