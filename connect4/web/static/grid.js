// The frame and its discs. It draws what a record says, and knows no rule.

import { calm, h, range } from "./dom.js";
import { arrowStep, presses } from "./input.js";
import { colourName } from "./palette.js";

const KEYS = [..."1234567890-="]; // along the top of a keyboard

export class Grid {
  /** `pick` is called with a column. Without it, the columns are only to be read. */
  constructor(game, pick) {
    this.rows = game.rows;
    this.moves = [];
    this.cells = range(game.cols).map(() => range(game.rows).map(() => h("span.cell")));
    this.columns = this.cells.map((cells, column) => {
      const acts = {
        tabindex: column === game.cols >> 1 ? 0 : -1,
        onclick: () => pick(column),
        onfocus: () => this.columns.forEach((one, n) => (one.tabIndex = n === column ? 0 : -1)),
      };
      const parts = [h("span.slot"), ...cells, h("span.foot", {}, column + 1)];
      return pick ? h("button.column", acts, parts) : h("div.column", { role: "img" }, parts);
    });
    const size = { "--cols": game.cols, "--rows": game.rows };
    this.element = h("div.grid", { role: "group", "aria-label": "Board", ...size }, this.columns);
    this.show(game, 0);
  }

  /** The game after its first `count` moves, at once. */
  show(game, count) {
    this.moves = [];
    for (const cell of this.cells.flat()) cell.replaceChildren();
    this.columns.forEach((_, column) => this.#describe(column));
    while (this.moves.length < count) this.#place(game);
  }

  /** Drops the game's next disc. Resolves to its player and column once it has landed. */
  async drop(game) {
    const { disc, row, player, column } = this.#place(game);
    if (calm() || document.hidden) return { player, column };
    const at = (cells) => ({ translate: `0 ${-100 * cells}%` });
    const fall = { duration: 130 * Math.sqrt(row + 1), easing: "cubic-bezier(.4, 0, .9, .6)" };
    await disc.animate([at(row + 1), at(0)], fall).finished;
    disc.animate([at(0), at(0.05 * (row + 1) ** 0.7), at(0)], { duration: 160 });
    return { player, column };
  }

  highlight(keys) {
    keys.forEach((key, order) => {
      const [row, column] = key.split("_");
      const disc = this.cells[column][row].firstChild;
      disc.classList.add("winning");
      disc.style.setProperty("--order", order);
      this.#describe(Number(column));
    });
  }

  /** Above each column its word and distance, if it has any, and a ring in the cells of `keys`. */
  mark(words, keys = [], plies = []) {
    this.cells.forEach((cells, column) => {
      const { dataset } = this.columns[column].firstChild;
      if (words[column]) dataset.mark = words[column];
      else delete dataset.mark;
      if (plies[column]) dataset.plies = plies[column];
      else delete dataset.plies;
      const ringed = (row) => keys.includes(`${row}_${column}`);
      cells.forEach((cell, row) => cell.classList.toggle("overlooked", ringed(row)));
      this.#describe(column);
    });
  }

  /** Arrows move the focus, or bring it to the board. Returns whether the key was used. */
  takeKey(key) {
    const at = this.columns.findIndex((column) => column.tabIndex === 0);
    const inside = this.element.contains(document.activeElement);
    const step = arrowStep(key);
    if (step) this.columns.at((at + (inside ? step : 0)) % this.columns.length).focus();
    const column = this.columns[presses(key) ? at : KEYS.indexOf(key)];
    column?.focus();
    column?.click();
    return step || column;
  }

  shake(column) {
    const sideways = [0, -4, 4, -2, 0].map((px) => ({ translate: `${px}px` }));
    if (!calm()) this.columns[column].animate(sideways, 240);
  }

  #place(game) {
    const column = game.moves[this.moves.length];
    const row = this.rows - 1 - this.moves.filter((earlier) => earlier === column).length;
    const player = game.board[`${row}_${column}`];
    this.element.querySelector(".latest")?.classList.remove("latest");
    const disc = h("i.disc.latest", { "data-colour": game.playerColours[player], "--row": row });
    this.moves.push(column);
    this.cells[column][row].append(disc);
    this.#describe(column);
    return { disc, row, player, column };
  }

  #describe(column) {
    const discs = this.cells[column].flatMap((cell) => [...cell.children]).reverse();
    const words = discs.map(
      (disc) => (disc.matches(".winning") ? "winning " : "") + colourName(disc.dataset.colour),
    );
    const content = words.length ? `from the bottom: ${words.join(", ")}` : "empty";
    const { mark, plies } = this.columns[column].firstChild.dataset;
    const parts = [`Column ${column + 1}`, plies ? `${mark} in ${plies}` : mark, content];
    this.columns[column].ariaLabel = parts.filter(Boolean).join(", ");
  }
}

export function keysHelp({ cols }, more = "") {
  const further = KEYS.slice(9, cols).map((key, n) => `${key} for ${n + 10}`);
  const direct = [`1 to ${Math.min(cols, 9)}`, ...further].join(", ");
  return h("small.keys", {}, `Keys: ${direct}; or \u2190 \u2192 and Space.${more}`);
}

/** A small picture of a game, for a list. */
export function thumbnail(game) {
  const dots = Object.values(game.board).map((player) =>
    h("i", { "data-colour": game.playerColours[player] }),
  );
  const size = { "--cols": game.cols, "--span": Math.max(game.cols, game.rows) };
  return h("span.thumbnail", { "aria-hidden": "true", ...size }, dots);
}
