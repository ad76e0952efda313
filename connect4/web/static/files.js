// A file of games, dropped on any view or chosen here. Each game opens as a replay.

import { chooser, failure, h, refill } from "./dom.js";
import { coaches, facts } from "./facts.js";
import { sizeField } from "./new_game.js";
import { pager } from "./pager.js";
import { go } from "./place.js";
import { call, live } from "./server.js";
import { asGame } from "./stage.js";
import { counted, nameOf, rulesOf, titleOf } from "./words.js";

const PAGE_SIZE = 20;
const ABOUT = "Or drop it here: tagged games, CSV, Kaggle's episodes, or a move string a line.";
const TOO_LARGE = `The file has more than ${facts.maxFile / 1e6} MB; split it.`;

// These outlast the view, so that Back from a game finds the list as it was.
let file;
let found = { entries: [], page: 0 };
let options = { boards: "false", zeroBased: "false", ...facts.panel };

export function watchDrops() {
  const hasFile = (event) => event.dataTransfer.types.includes("Files");
  addEventListener("dragover", (event) => hasFile(event) && event.preventDefault());
  addEventListener("drop", (event) => {
    if (!hasFile(event)) return;
    event.preventDefault();
    [file, found] = [event.dataTransfer.files[0], { entries: [], page: 0 }];
    go("/files", location.pathname === "/files");
  });
}

export function files(signal) {
  const input = h("input", { type: "file", onchange: choose });
  const state = h("div", { role: "status" });
  const list = h("ul.games");
  const turner = pager(["Earlier games", "Later games"], (by) => {
    found.page += by;
    draw();
  });
  const choice = (legend, name, no, yes) =>
    chooser(legend, name, Object.entries({ false: no, true: yes }), options[name]);
  const form = h(
    "form.stack",
    { onchange: reread },
    choice("Open them as", "boards", "Games", "Positions"),
    choice("Columns count from", "zeroBased", "1", "0"),
    h("div.row.start", {}, ["cols", "rows"].map((key) => sizeField(key, options[key]))),
  );
  let reading;

  function choose() {
    file = input.files[0] ?? file;
    input.value = ""; // so that the same file can be chosen again, once it is mended
    read();
  }

  function reread() {
    options = Object.fromEntries(new FormData(form));
    read();
  }

  async function read() {
    reading?.abort();
    const mine = (reading = new AbortController());
    const { entries } = (found = { entries: [], page: 0 });
    if (!file) return;
    draw();
    if (file.size > facts.maxFile) return refill(state, [TOO_LARGE]);
    try {
      await call("POST", `/file?${new URLSearchParams(options)}`, file, mine.signal, (lines) => {
        for (const line of lines) entries.push(line);
        found.bad = (found.bad ?? 0) + lines.filter((line) => line.problem).length;
        draw();
      });
      found.isWhole = true;
      draw();
    } catch (error) {
      if (!mine.signal.aborted) refill(state, [failure(error, read)]);
    }
  }

  function draw() {
    const { entries, page, bad = 0, isWhole } = found;
    const tally = `${counted(entries.length - bad, "game")}${bad ? `, and ${bad} not read` : ""}`;
    state.ariaBusy = !isWhole;
    refill(state, [h("bdi", {}, file.name), `: ${tally}${isWhole ? "." : " so far..."}`]);
    const shown = entries.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE);
    refill(list, shown.map((entry) => (entry.item ??= item(entry))));
    turner.show(page, Math.ceil(entries.length / PAGE_SIZE));
  }

  live("", signal, {});
  signal.addEventListener("abort", () => reading?.abort());
  if (found.isWhole) draw();
  else read();
  document.title = "A file of games: Connect Four";
  const opener = h("label.button.primary.opener", {}, "Choose a file", input);
  const more = h("details", {}, h("summary", {}, "Options"), form);
  const parts = [h("p.row", {}, opener), h("small", {}, ABOUT), more, state, list, turner.element];
  return h("section.card.stack.narrow", {}, h("h1", {}, "A file of games"), parts);
}

function item(entry) {
  if (entry.problem) return h("li.problem", {}, `${entry.problem}.`);
  const game = { ...asGame({}, 0, entry.firstColour), ...entry };
  const results = ["a draw", `${nameOf(game, 1)} won`, `${nameOf(game, 2)} won`];
  const origin = [entry.place, entry.date, results[entry.winner]].filter(Boolean).join(", ");
  const kind = [rulesOf(game), `${game.cols}x${game.rows}`, counted(game.moveCount, "move")];
  const details = h("small", {}, [origin, ...kind].filter(Boolean).join(", "));
  const words = h("span.words", {}, h("bdi", {}, titleOf(game)), details);
  return h("li", {}, h("a", { href: addressOf(game, origin) }, words));
}

function addressOf(game, origin) {
  const { moveString: moves, cols, rows, rules, firstColour: first } = game;
  const query = new URLSearchParams({ moves, cols, rows, first });
  if (options.boards === "true" && coaches(game)) return `/analyse?${query}`;
  const cut = (text, length) => [...text].slice(0, length).join("");
  const [name1, name2] = [1, 2].map((player) => cut(game.playerNames[player], facts.maxName));
  const more = new URLSearchParams({ rules, name1, name2, origin: cut(origin, 200) });
  return `/replay/file?${query}&${more}`;
}
