// The board's palette, which the page's discs and words follow.

import { inBrowser } from "./memory.js";
import { installSprites } from "./sprites.js";

export let palette;

export function setPalette(name = inBrowser.get("palette") ?? "classic") {
  palette = document.documentElement.dataset.palette = name;
  inBrowser.set("palette", name);
  installSprites(name);
}

/** The API says "red" under either palette. */
export const colourName = (colour) =>
  colour === "red" && palette === "colour_blind" ? "blue" : colour;
