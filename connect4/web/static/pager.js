// The arrows under a long list.

import { h } from "./dom.js";

/** `turn` is called with -1 or 1. */
export function pager([backLabel, onLabel], turn) {
  const back = h("button.arrow.back", { "aria-label": backLabel, onclick: () => turn(-1) });
  const on = h("button.arrow", { "aria-label": onLabel, onclick: () => turn(1) });
  const position = h("span");
  const element = h("p.row.pager", { hidden: true }, back, position, on);
  function show(page, pages) {
    element.hidden = pages < 2;
    position.textContent = `${page + 1} of ${pages}`;
    back.disabled = page === 0;
    on.disabled = page + 1 >= pages;
  }
  return { element, show };
}
