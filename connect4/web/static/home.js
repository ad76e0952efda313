// The start page: a new game, the live panel, games to resume, the history and the totals.

import { h, sentence } from "./dom.js";
import { History, Resume } from "./lists.js";
import { newGameForm } from "./new_game.js";
import { colourName } from "./palette.js";
import { ledPanel } from "./panel.js";
import { downloads } from "./results.js";
import { call, live } from "./server.js";
import { phoneCard } from "./share.js";
import { forSolver } from "./solver.js";
import { rulesOf } from "./words.js";

const AGE_MS = 20000;
const RESULTS = { stand_in_won: "medium won for it" };

export function home(signal) {
  const form = newGameForm();
  const panel = ledPanel();
  const [active, past] = [new Resume(), new History()];
  const totals = h("dl.totals");
  const summary = h("a.button", { href: "/results" }, "Results by player");
  const puzzles = h("small");
  const training = h(
    "section.card.row.training",
    { "aria-label": "Training" },
    h("a.button", { href: "/puzzles" }, "Puzzles"),
    puzzles,
    h("a.button", { href: "/analyse" }, "Analyse a position"),
    h("a.button", { href: "/files" }, "Open a file"),
    h("a.button", { href: "/players" }, "Players"),
  );
  const loadPuzzles = async () => {
    const { solved, count } = (await call("GET", forSolver("/progress"))).puzzles;
    puzzles.textContent = `${solved} of ${count} solved`;
  };
  const caption = h("small");
  const loadHistory = () => Promise.all([past.load(), loadTotals(totals)]).catch(console.warn);
  const loadAll = () => {
    form.update();
    active.load();
    loadHistory();
  };
  past.element.append(totals, h("p.row", {}, summary, downloads()));

  live("watch=games&watch=panel", signal, {
    ready({ simulated }) {
      loadPuzzles().catch(console.warn);
      form.loadPlayers().catch(console.warn);
      caption.textContent = simulated ? "A simulated Pico, live" : "Your Pico, live";
      loadAll();
    },
    recolour: loadAll,
    defaults: form.update,
    frame: panel.show,
    game: ({ id, game }) => active.update(id, game),
    history: loadHistory,
  });
  const ageing = setInterval(() => [active, past].forEach((list) => list.draw()), AGE_MS);
  signal.addEventListener("abort", () => clearInterval(ageing));
  const invitation = h("span.button", {}, "Turn its knob");
  const parts = [h("h2", {}, "The board"), caption, panel.element, invitation];
  const teaser = h("a.card.stack.teaser", { href: "/board" }, parts);
  past.element.classList.add("past");
  const cards = [form.element, teaser, training, phoneCard(), active.element, past.element];
  return h("div.home", {}, cards);
}

async function loadTotals(element) {
  const groups = new Map();
  for (const { rules, level, result, games } of await call("GET", "/totals")) {
    const who = level ? `${sentence(level)} computer` : "Two players";
    const title = [who, rulesOf({ rules })].filter(Boolean).join(", ");
    const words = RESULTS[result] ?? result.split("_").map(colourName).join(" ");
    groups.set(title, [...(groups.get(title) ?? []), `${words} ${games}`]);
  }
  const row = ([title, counts]) => [h("dt", {}, title), h("dd", {}, counts.join(", "))];
  element.replaceChildren(...[...groups].flatMap(row));
}
