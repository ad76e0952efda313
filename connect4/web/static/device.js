// The board itself: its panel, its knob, its serial log and its settings.

import { h, toast } from "./dom.js";
import { knob } from "./knob.js";
import { ledPanel } from "./panel.js";
import { live, playPath } from "./server.js";
import { settingsCard } from "./settings.js";
import { sound } from "./sound.js";

const LOG_LINES = 300;

export function device(signal) {
  const panel = ledPanel();
  const settings = settingsCard();
  const title = h("h1", {}, "The board");
  const caption = h("p.caption", { role: "status" });
  const log = h("div.log", { tabindex: 0, role: "region", "aria-label": "Serial log" });
  const join = h("a.button", { href: playPath("knob"), hidden: true }, "Join this game");
  let silent = true; // a real board has a buzzer of its own
  let moveCount;

  const send = live("game=knob&watch=panel&watch=screen&watch=log", signal, {
    open: () => log.replaceChildren(),
    ready({ simulated }) {
      title.textContent = simulated ? "The simulated board" : "Your board";
      silent = !simulated;
      settings.load();
    },
    frame: panel.show,
    screen(message) {
      if (message.caption !== caption.textContent) caption.textContent = message.caption;
    },
    settings: settings.load,
    error: ({ detail }) => toast(detail),
    log({ line }) {
      const atEnd = log.scrollTop + log.clientHeight > log.scrollHeight - 30;
      log.append(h("div", {}, line));
      if (log.children.length > LOG_LINES) log.firstChild.remove();
      if (atEnd) log.scrollTop = log.scrollHeight;
    },
    game({ game }) {
      join.hidden = !game || game.isGameOver;
      if (!silent && game?.moves.length === moveCount + 1) {
        sound({ won: "win", draw: "draw" }[game.status] ?? `move${game.lastPlayer}`);
      }
      moveCount = game?.moves.length;
    },
  });

  const controls = knob(signal, (action, heldMs) => send({ knob: action, heldMs }));
  const keys = h("small.keys", {}, "Keys: \u2190 \u2192 turn, Space pushes.");
  return h(
    "div.device",
    {},
    h("section.card.stack.set", {}, title, panel.element, controls, caption, join, keys),
    h("section.card.stack", {}, h("h2", {}, "Serial log"), log),
    settings.element,
  );
}
