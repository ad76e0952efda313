// The form for a new game.

import { button, chooser, h, range, refill, sentence, toast } from "./dom.js";
import { facts, isSolved } from "./facts.js";
import { inBrowser } from "./memory.js";
import { colourName } from "./palette.js";
import { board, call } from "./server.js";
import { avatar } from "./stage.js";
import { openNewGame } from "./start.js";

function isOffered(level, rules) {
  if (facts.classicLevels.includes(level) && !isSolved(rules)) return false;
  return facts.levels.includes(level) && (level !== "bot" || board.hasBot);
}

/** The level that was last chosen in this browser, or else the board's own. */
export function usualLevel(chosen = inBrowser.get("newGame")?.level, rules = "classic") {
  const level = [chosen, board.level, "auto"].find((level) => isOffered(level, "classic"));
  return isOffered(level, rules) ? level : "hard";
}

export function sizeField(key, chosen, high = facts.sizes[1]) {
  const [low] = facts.sizes;
  const option = (n) => h("option", { selected: n === Number(chosen) }, n);
  const select = h("select", { name: key }, range(high - low + 1, low).map(option));
  return h("label.field", {}, { cols: "Columns", rows: "Rows" }[key], select);
}

export function nameField(attributes) {
  const check = () =>
    input.setCustomValidity(/^\s+$/.test(input.value) ? "A name needs more than spaces." : "");
  const limits = { maxlength: facts.maxName, autocomplete: "off", oninput: check };
  const input = h("input", { ...attributes, ...limits });
  return input;
}

const isSameName = (one, other) =>
  one.trim().localeCompare(other.trim(), "en", { sensitivity: "accent" }) === 0;

export function newGameForm() {
  const usual = { opponent: "computer", computer: "2", size: {} };
  const last = { ...usual, ...inBrowser.get("newGame") };
  const pairs = (values) => values.map((value) => [value, sentence(value)]);
  const name = (player) =>
    nameField({
      name: `name${player}`,
      "aria-label": `Player ${player}'s name`,
      value: last[`name${player}`],
    });
  const known = h("div.known", { role: "group", "aria-label": "Seat a player", hidden: true });
  let players = [];
  let seatedFirst = false;
  const person = h("div.seat", {}, avatar("yellow"), name(1));
  const friend = h("div.seat", {}, avatar("red"), name(2));
  const robot = h("div.seat", {}, avatar("robot"), h("span", {}, "Computer"));
  const levels = chooser("Level", "level", pairs(facts.levels), usualLevel(), (event) => {
    last.level = event.target.value;
  });
  const progress = h("p.progress", { hidden: true });
  const starters = [["2", "You"], ["1", "The computer"]];
  const starter = chooser("Who starts", "computer", starters, last.computer);
  const option = ([value, { title }]) => h("option", { value }, sentence(title));
  const games = h("select", { name: "rules" }, Object.entries(facts.rules).map(option));
  games.onchange = () => (last.rules = games.value);
  const onchange = ({ target }) => (last.size[target.name] = target.value);
  const sizes = ["cols", "rows"].map((key) => sizeField(key));
  const start = h("button.primary.big", {}, "Start");
  const form = h(
    "form.card.stack.new",
    { "aria-label": "New game", onchange: update, onsubmit: submit },
    h("h1", {}, "New game"),
    h("div.versus", {}, person, h("b", { "aria-hidden": "true" }, "VS"), friend, robot),
    known,
    chooser("Against", "opponent", pairs(["computer", "friend"]), last.opponent),
    levels,
    progress,
    starter,
    h("label.field.beside", {}, "Rules", games),
    h("div.row.sizes", { onchange }, sizes, start),
  );

  function update() {
    const { opponent, level, name1, name2 } = form.elements;
    const solo = opponent.value === "computer";
    games.value = [last.rules, board.rules, "classic"].find((rules) => rules in facts.rules);
    level.value = usualLevel(last.level, games.value);
    for (const radio of level) radio.parentNode.hidden = !isOffered(radio.value, games.value);
    showFace(name1, "yellow");
    showFace(name2, "red");
    name1.placeholder = "Yellow";
    name2.placeholder = sentence(colourName("red"));
    friend.hidden = name2.disabled = solo;
    robot.hidden = levels.hidden = starter.hidden = !solo;
    progress.hidden = !solo || level.value !== "auto" || !isSolved(games.value);
    if (!progress.hidden) showProgress(name1).catch(console.warn);
    for (const key of ["cols", "rows"]) {
      const select = form.elements[key];
      const high = solo ? facts.panel[key] : facts.sizes[1];
      for (const option of select.options) option.disabled = Number(option.value) > high;
      // As with the level, what was chosen in this browser comes before the board's setting.
      select.value = Math.min(last.size[key] ?? board[key] ?? facts.panel[key], high);
    }
  }

  function showFace(input, colour) {
    const player = players.find((one) => isSameName(one.name, input.value));
    input.previousSibling.replaceWith(avatar(player?.creature ?? colour));
  }

  async function loadPlayers() {
    players = (await call("GET", "/player")).filter((player) => player.name);
    const offer = ({ creature, name }) => button([avatar(creature), name], () => seat(name));
    refill(known, players.map(offer));
    known.hidden = !players.length;
    update();
  }

  /** The first seat, or against a friend, each seat in turn. */
  function seat(name) {
    const { name1, name2 } = form.elements;
    const second = !name2.disabled && seatedFirst && !isSameName(name, name1.value);
    (second ? name2 : name1).value = name;
    if (!second && isSameName(name, name2.value)) name2.value = "";
    seatedFirst = !second;
    update();
  }

  async function showProgress(input) {
    const typed = input.value;
    const query = new URLSearchParams({ name: typed.trim() || input.placeholder });
    const { strength, level } = await call("GET", `/progress?${query}`);
    if (typed !== input.value) return;
    const meter = h("meter", { max: 100, value: strength, "aria-label": "Strength" });
    const words = `Strength ${strength} of 100, near ${level}. It rises as you win.`;
    progress.replaceChildren(meter, h("small", {}, words));
  }

  async function submit(event) {
    event.preventDefault();
    if (start.ariaDisabled) return;
    const given = Object.fromEntries(new FormData(form));
    inBrowser.set("newGame", { ...last, ...given, level: last.level, rules: last.rules });
    const solo = given.opponent === "computer";
    const computer = solo ? Number(given.computer) : 0;
    const names = [[computer === 1 ? 2 : 1, given.name1.trim()], [2, given.name2?.trim()]];
    start.ariaDisabled = true;
    await openNewGame({
      playerNames: Object.fromEntries(names.filter(([, text]) => text)),
      rules: given.rules,
      rows: Number(given.rows),
      cols: Number(given.cols),
      level: solo ? given.level : null,
      computer,
      firstColour: computer === 1 ? "red" : "yellow",
    }).catch((error) => toast(error.message));
    start.ariaDisabled = null;
  }

  update();
  return { element: form, update, loadPlayers };
}
