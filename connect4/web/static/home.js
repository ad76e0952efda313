// The start page: a new game, the live panel, games to resume, the history and the totals.

import { h, sentence } from "./dom.js";
import { thumbnail } from "./grid.js";
import { newGameForm } from "./new_game.js";
import { ledPanel } from "./panel.js";
import { call, live, playPath } from "./server.js";
import { details, standing, titleOf } from "./words.js";

export function home(signal) {
  const panel = ledPanel();
  const active = new GameList("active", "Resume", "No game is waiting.", (g) => playPath(g.id));
  const past = new GameList("past", "History", "No game has ended yet.", replayPath);
  const totals = h("dl.totals");
  const caption = h("small");
  const loadHistory = () => Promise.all([past.load(), loadTotals(totals)]).catch(leaveToBanner);
  past.element.append(totals);

  live("watch=games&watch=panel", signal, {
    ready({ simulated }) {
      caption.textContent = simulated ? "A simulated Pico, live" : "Your Pico, live";
      active.load().catch(leaveToBanner);
      loadHistory();
    },
    frame: panel.show,
    game: ({ id, game }) => active.update(id, game),
    history: loadHistory,
  });
  const invitation = h("span.button", {}, "Turn its knob");
  const parts = [h("h2", {}, "The board"), caption, panel.element, invitation];
  const teaser = h("a.card.stack.teaser", { href: "/board" }, parts);
  return h("div.home", {}, newGameForm(), teaser, active.element, past.element);
}

const replayPath = (game) => `/replay/${game.number}`;

// A list fails to load only when the board or the server has gone. It loads when they are back.
const leaveToBanner = (error) => console.warn(error);

class GameList {
  #page = 0;
  #loads = 0;
  #items = new Map();
  #meanwhile = new Map(); // moves that may have overtaken the list on its way here

  constructor(which, title, whenEmpty, address) {
    Object.assign(this, { which, whenEmpty, address });
    const turn = (by) => () => {
      this.#page += by;
      this.load().catch(leaveToBanner);
    };
    this.list = h("ul.games");
    this.back = h("button.arrow.back", { "aria-label": "Newer games", onclick: turn(-1) });
    this.on = h("button.arrow", { "aria-label": "Older games", onclick: turn(1) });
    this.place = h("span");
    this.pager = h("p.row.pager", { hidden: true }, this.back, this.place, this.on);
    const parts = [h("h2", {}, title), this.list, this.pager];
    this.element = h("section.card.stack", { "aria-label": title }, parts);
  }

  async load() {
    const mine = ++this.#loads;
    this.#page = Math.max(0, this.#page);
    this.#meanwhile.clear();
    const path = `/game?which=${this.which}&page=${this.#page}`;
    const { games, page, pages } = await call("GET", path);
    if (mine !== this.#loads) return;
    if (page && page >= pages) {
      this.#page = pages - 1;
      return this.load();
    }
    const latest = games.map((game) => this.#meanwhile.get(game.id) ?? game);
    const links = latest.map((game) => h("a", { href: this.address(game) }, describe(game)));
    this.#items = new Map(games.map((game, n) => [game.id, links[n]]));
    this.list.replaceChildren(...links.map((link) => h("li", {}, link)));
    if (!games.length) this.list.append(h("li.empty", {}, this.whenEmpty));
    this.pager.hidden = pages < 2;
    this.place.textContent = `${page + 1} of ${pages}`;
    this.back.disabled = page === 0;
    this.on.disabled = page + 1 >= pages;
  }

  /** A move redraws its own entry. Only a game that comes or goes needs the list again. */
  update(id, game) {
    const link = this.#items.get(id);
    this.#meanwhile.set(id, game);
    if (link && game && !game.isGameOver) link.replaceChildren(...describe(game));
    else if (!game || game.isGameOver || !game.moves.length || id === "knob") {
      this.load().catch(leaveToBanner);
    }
  }
}

function describe(game) {
  const colour = game.playerColours[game.activePlayer || game.winner];
  const words = [
    h("bdi", {}, titleOf(game)),
    h("span.standing", { "data-colour": colour }, standing(game)),
    h("small", {}, details(game)),
  ];
  return [thumbnail(game), h("span.words", {}, words)];
}

async function loadTotals(element) {
  const groups = new Map();
  for (const { level, result, games } of await call("GET", "/totals")) {
    const title = level ? `${sentence(level)} computer` : "Two players";
    groups.set(title, [...(groups.get(title) ?? []), `${result.replace("_", " ")} ${games}`]);
  }
  const row = ([title, counts]) => [h("dt", {}, title), h("dd", {}, counts.join(", "))];
  element.replaceChildren(...[...groups].flatMap(row));
}
