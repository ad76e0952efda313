// The frame and its discs. It draws what a record says, and knows no rule.

import { calm, h, range, refill, sentence, toast } from "./dom.js";
import { facts } from "./facts.js";
import { arrowStep, presses } from "./input.js";
import { colourName } from "./palette.js";

const KEYS = [..."1234567890-="]; // along the top of a keyboard

const lifted = (cells) => ({ translate: `0 ${-100 * cells}%` });
const falling = (cells) => ({
  duration: 130 * Math.sqrt(cells),
  easing: "cubic-bezier(.4, 0, .9, .6)",
});
const placeOf = (key) => key.split("_").map(Number);
const otherMoves = (game) => game.legal.filter(({ move }) => move in game.phrases);

export class Grid {
  #typed = ""; // the start of a move's word, such as the p of p4

  /** `pick` is called with a move. Without it, the columns are only to be read. */
  constructor(game, pick) {
    this.pick = pick;
    this.prefixes = facts.rules[game.rules].prefixes;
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
    this.others = h("div.others");
    const size = { "--cols": game.cols, "--rows": game.rows };
    const group = { role: "group", "aria-label": "Board", ...size };
    this.element = h("div.grid", group, this.columns, this.others);
    this.show(game, 0);
  }

  /** The game after its first `count` moves, at once. */
  show(game, count) {
    this.moves = [];
    for (const cell of this.cells.flat()) cell.replaceChildren();
    while (this.moves.length < count) this.#place(game);
    this.columns.forEach((_, column) => this.#describe(column));
  }

  /** Makes the game's next move, and resolves once its discs have landed. */
  async advance(game) {
    const changes = this.#place(game);
    for (const { column } of changes) this.#describe(column);
    if (calm() || document.hidden) return;
    if (changes.length > 1 || changes[0]?.old) return this.#sink(changes);
    for (const { disc, row } of changes) {
      await disc.animate([lifted(row + 1), lifted(0)], falling(row + 1)).finished;
      disc.animate([lifted(0), lifted(0.05 * (row + 1) ** 0.7), lifted(0)], { duration: 160 });
    }
  }

  /** Each legal move that is no drop gets a button under its cell. Without a game, none does. */
  offer(game) {
    const offered = (game ? otherMoves(game) : []).map(({ move, word, cell }) => {
      const title = sentence(game.phrases[move]);
      const looks = { title, "aria-label": `${word}: ${title}`, "--column": placeOf(cell)[1] + 1 };
      return h("button.other", { ...looks, value: move, onclick: () => this.pick(move) }, word);
    });
    const same = (button, n) => button.title === this.others.children[n].title;
    if (offered.length === this.others.children.length && offered.every(same)) return;
    refill(this.others, offered);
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
    for (const one of this.others.children) one.classList.toggle("hinted", one.value in words);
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
    if (this.#spell(key)) return true;
    const at = this.columns.findIndex((column) => column.tabIndex === 0);
    const inside = this.element.contains(document.activeElement);
    const step = arrowStep(key);
    if (step) this.columns.at((at + (inside ? step : 0)) % this.columns.length).focus();
    const column = this.columns[presses(key) ? at : KEYS.indexOf(key)];
    column?.focus();
    column?.click();
    return step || column;
  }

  shake(move) {
    const sideways = [0, -4, 4, -2, 0].map((px) => ({ translate: `${px}px` }));
    if (!calm()) (this.columns[move] ?? this.others).animate(sideways, 240);
  }

  /** Letters begin the word of a move, and a column's key ends it. That key then never drops. */
  #spell(key) {
    if (key === "Shift") return false;
    const [begun, column] = [this.#typed, KEYS.indexOf(key) + 1];
    const letters = begun + key.toLowerCase();
    const begins = /^[a-z]$/i.test(key) && this.prefixes.some((one) => one.startsWith(letters));
    this.#typed = begins ? letters : "";
    if (!begun || !column) return begins;
    const button = [...this.others.children].find((one) => one.textContent === begun + column);
    if (button) button.click();
    else toast(`${begun}${column} cannot be played now`);
    return true;
  }

  #place(game) {
    const step = game.steps[this.moves.length];
    this.moves.push(game.moves[this.moves.length]);
    this.element.querySelector(".latest")?.classList.remove("latest");
    return Object.entries(step).map(([key, player], n) => {
      const [row, column] = placeOf(key);
      const old = this.cells[column][row].firstChild;
      const looks = { "data-colour": game.playerColours[player], "--row": row };
      const disc = player && h(n ? "i.disc" : "i.disc.latest", looks);
      this.cells[column][row].replaceChildren(...(disc ? [disc] : []));
      return { row, column, old, disc };
    });
  }

  /** The discs come from one cell above, and those of the bottom row leave the frame. */
  #sink(changes) {
    const motions = changes.flatMap(({ row, column, old, disc }) => {
      const fall = disc ? [disc.animate([lifted(1), lifted(0)], falling(6)).finished] : [];
      if (!old || row < this.cells[column].length - 1) return fall;
      old.className = "leaving";
      this.cells[column][row].append(old);
      const out = old.animate([lifted(0), { ...lifted(-1), opacity: 0 }], falling(6));
      return [...fall, out.finished.then(() => old.remove())];
    });
    return Promise.all(motions);
  }

  #describe(column) {
    const discs = [...this.columns[column].querySelectorAll(".disc")].reverse();
    const words = discs.map(
      (disc) => (disc.matches(".winning") ? "winning " : "") + colourName(disc.dataset.colour),
    );
    const content = words.length ? `from the bottom: ${words.join(", ")}` : "empty";
    const { mark, plies } = this.columns[column].firstChild.dataset;
    const parts = [`Column ${column + 1}`, plies ? `${mark} in ${plies}` : mark, content];
    this.columns[column].ariaLabel = parts.filter(Boolean).join(", ");
  }
}

export function keysHelp({ cols, rules }, more = "") {
  const words = facts.rules[rules].prefixes.map((prefix) => `${prefix}1`).join(", ");
  if (words) more = ` Type other moves as words, such as ${words}.${more}`;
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
