// The form for a new game, and the way out when too many are active.

import { ask, chooser, go, h, range, sentence, toast } from "./dom.js";
import { call, facts, gamePath, playPath } from "./server.js";
import { avatar } from "./stage.js";
import { details, titleOf } from "./words.js";

const OFFERED = 5;

export async function startGame(wishes) {
  try {
    go(playPath((await call("POST", "/game", wishes)).id));
  } catch (error) {
    if (error.name !== "TooManyGames") throw error;
    if (await endOldGames()) await startGame(wishes);
  }
}

async function endOldGames() {
  const games = [];
  for (let page = 0, pages = 1; page < pages; page++) {
    const listing = await call("GET", `/game?which=active&page=${page}`);
    games.push(...listing.games.filter((game) => game.id !== "knob"));
    pages = listing.pages;
  }
  const oldest = games.sort((a, b) => a.lastUpdate - b.lastUpdate).slice(0, OFFERED);
  const boxes = oldest.map((_, n) => h("input", { type: "checkbox", checked: n === 0 }));
  const labels = oldest.map((game, n) => {
    const words = [h("bdi", {}, titleOf(game)), h("small", {}, details(game))];
    return h("label.tick", {}, boxes[n], h("span", {}, words));
  });
  const why = `The board holds ${games.length} games at a time. These have waited longest:`;
  if (!(await ask("End an old game?", "End and start", h("p", {}, why), ...labels))) return false;
  for (const game of oldest.filter((_, n) => boxes[n].checked)) {
    await call("DELETE", gamePath(game.id));
  }
  return true;
}

export function newGameForm() {
  const last = { opponent: "computer", level: "easy", ...facts.panel, ...remembered() };
  const pairs = (values) => values.map((value) => [value, sentence(value)]);
  const name = (player, placeholder) =>
    h("input", {
      name: `name${player}`,
      "aria-label": `Player ${player}'s name`,
      value: last[`name${player}`],
      placeholder,
      maxlength: facts.maxName,
      autocomplete: "off",
    });
  const size = (key, label) => {
    const [low, high] = facts.sizes;
    const option = (n) => h("option", { selected: n === Number(last[key]) }, n);
    const select = h("select", { name: key }, range(high - low + 1, low).map(option));
    return h("label.field", {}, label, select);
  };
  const friend = h("div.seat", {}, avatar("red"), name(2, "Red"));
  const robot = h("div.seat", {}, avatar("red", true), h("span", {}, "Computer"));
  const levels = chooser("Level", "level", pairs(facts.levels), last.level);
  const start = h("button.primary.big", {}, "Start");
  const form = h(
    "form.card.stack.new",
    { "aria-label": "New game", onchange: update, onsubmit: submit },
    h("h1", {}, "New game"),
    h(
      "div.versus",
      {},
      h("div.seat", {}, avatar("yellow"), name(1, "Yellow")),
      h("b", { "aria-hidden": "true" }, "VS"),
      friend,
      robot,
    ),
    chooser("Against", "opponent", pairs(["computer", "friend"]), last.opponent),
    levels,
    h("div.row.sizes", {}, size("cols", "Columns"), size("rows", "Rows"), start),
  );

  function update() {
    const solo = form.elements.opponent.value === "computer";
    friend.hidden = solo;
    robot.hidden = levels.hidden = !solo;
    for (const key of ["cols", "rows"]) {
      const select = form.elements[key];
      const high = solo ? facts.panel[key] : facts.sizes[1];
      for (const option of select.options) option.disabled = Number(option.value) > high;
      if (Number(select.value) > high) select.value = high;
    }
  }

  async function submit(event) {
    event.preventDefault();
    if (start.ariaDisabled) return;
    const given = Object.fromEntries(new FormData(form));
    localStorage.newGame = JSON.stringify(given);
    const solo = given.opponent === "computer";
    const names = [[1, given.name1.trim()], [2, solo ? "" : given.name2.trim()]];
    start.ariaDisabled = true;
    await startGame({
      playerNames: Object.fromEntries(names.filter(([, text]) => text)),
      rows: Number(given.rows),
      cols: Number(given.cols),
      level: solo ? given.level : null,
    }).catch((error) => toast(error.message));
    start.ariaDisabled = null;
  }

  update();
  return form;
}

function remembered() {
  try {
    return JSON.parse(localStorage.newGame);
  } catch {
    return {};
  }
}
