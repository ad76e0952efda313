// The start page's lists: the games to resume, and the history.

import { h, refill, unreachable } from "./dom.js";
import { thumbnail } from "./grid.js";
import { pager } from "./pager.js";
import { notePlace, place } from "./place.js";
import { call, playPath } from "./server.js";
import { avatar } from "./stage.js";
import { details, standing, titleOf } from "./words.js";

const PAGE_SIZE = 10;

export const lastPlayedFirst = (a, b) => b.lastUpdate - a.lastUpdate;

export async function activeGames() {
  const games = new Map();
  for (let page = 0, pages = 1; page < pages; page++) {
    const listing = await call("GET", `/game?which=active&page=${page}`);
    for (const game of listing.games) games.set(game.id, game);
    pages = listing.pages;
  }
  return games;
}

/** A subclass has `fetch`, `keep` for what that brought, `contents` and `address`. */
class GameList {
  #loads = 0;
  #entries = new Map();
  #loaded = false;

  constructor(title, whenEmpty) {
    Object.assign(this, { title, whenEmpty, page: place()[title] ?? 0 });
    this.list = h("ul.games");
    this.pager = pager(["Newer games", "Older games"], (by) => this.#turn(by));
    const parts = [h("h2", {}, title), this.list, this.pager.element];
    this.element = h("section.card.stack", { "aria-label": title }, parts);
  }

  async load() {
    const mine = ++this.#loads;
    const fetched = await this.fetch().catch((error) => error);
    if (mine !== this.#loads) return;
    this.#loaded = !(fetched instanceof Error);
    if (!this.#loaded) return refill(this.list, [h("li", {}, unreachable(() => this.load()))]);
    this.keep(fetched);
    this.draw();
  }

  draw() {
    if (!this.#loaded) return;
    const { games, pages } = this.contents();
    if (this.page && this.page >= pages) return this.#turn(pages - 1 - this.page);
    // An entry is kept, so that a redraw takes no click and no focus from it.
    const entry = (href) => this.#entries.get(href) ?? h("li", {}, h("a", { href }));
    this.#entries = new Map(games.map(this.address).map((href) => [href, entry(href)]));
    const items = [...this.#entries.values()];
    items.forEach((item, n) => item.firstChild.replaceChildren(...describe(games[n])));
    refill(this.list, items.length ? items : [h("li.empty", {}, this.whenEmpty)]);
    this.pager.show(this.page, pages);
  }

  #turn(by) {
    this.page = Math.max(0, this.page + by);
    if (this.element.isConnected) notePlace({ [this.title]: this.page });
    this.load();
  }
}

export class History extends GameList {
  constructor() {
    super("History", "No game has ended yet.");
  }

  address = (game) => `/replay/${game.number}`;
  fetch = () => call("GET", `/game?which=past&page=${this.page}`);
  keep = (listing) => (this.listing = listing);
  contents = () => this.listing;
}

export class Resume extends GameList {
  #games = new Map();
  #meanwhile = new Map(); // moves that may have overtaken the list on its way here

  constructor() {
    super("Resume", "No game is waiting.");
  }

  address = (game) => playPath(game.id);

  fetch() {
    this.#meanwhile.clear();
    return activeGames();
  }

  keep(games) {
    this.#games = new Map([...games, ...this.#meanwhile]);
  }

  contents() {
    const games = [...this.#games.values()].sort(lastPlayedFirst);
    const first = this.page * PAGE_SIZE;
    const pages = Math.ceil(games.length / PAGE_SIZE);
    return { games: games.slice(first, first + PAGE_SIZE), pages };
  }

  /** The knob's new game is active only once a disc is in it, which is for the board to say. */
  update(id, game) {
    const known = this.#games.has(id) && game?.moves.length;
    if (!game || game.isGameOver || (id === "knob" && !known)) return this.load();
    this.#games.set(id, game);
    this.#meanwhile.set(id, game);
    this.draw();
  }
}

function describe(game) {
  const colour = game.playerColours[game.activePlayer || game.winner];
  const creatures = Object.values(game.playerCreatures).map(avatar);
  const words = [
    h("span.title", {}, creatures, h("bdi", {}, titleOf(game))),
    h("span.standing", { "data-colour": colour }, standing(game)),
    h("small", {}, details(game)),
  ];
  return [thumbnail(game), h("span.words", {}, words)];
}
