// All puzzles by difficulty, with the solved ones marked.

import { h } from "./dom.js";
import { counted } from "./words.js";

export function puzzleList(puzzles, who) {
  const next = puzzles.find((puzzle) => !puzzle.solved);

  function link({ number, solved }) {
    const label = `Puzzle ${number}${solved ? ", solved" : ""}`;
    const attributes = { href: `/puzzles/${number}`, "aria-label": label };
    return h(solved ? "a.button.primary.solved" : "a.button", attributes, number);
  }

  function group(discs) {
    const members = puzzles.filter((puzzle) => puzzle.discs === discs);
    const solved = members.filter((puzzle) => puzzle.solved).length;
    const task = `Win with ${counted(discs, "disc")}`;
    const count = h("small", {}, `${solved} of ${members.length} solved`);
    const summary = h("summary", {}, task, " ", count);
    const links = h("div.numbers", {}, members.map(link));
    return h("details", { open: discs === next?.discs }, summary, links);
  }

  const groups = [...new Set(puzzles.map((puzzle) => puzzle.discs))].map(group);
  document.title = "Puzzles: Connect Four";
  return { parts: [h("section.card.stack.puzzles", {}, h("h1", {}, "Puzzles"), who, groups)] };
}
