// The board itself: its panel, its knob, its serial log and its settings.

import { announce, h, toast } from "./dom.js";
import { knob } from "./knob.js";
import { ledPanel } from "./panel.js";
import { live, playPath } from "./server.js";
import { settingsCard } from "./settings.js";
import { sound } from "./sound.js";
import { standing, titleOf } from "./words.js";

const LOG_LINES = 300;
const BACKLOG_MS = 500;
// The log lines that say what the panel shows.
const ON_THE_PANEL = /^[\d.]+ ((?:menu|select|game|pause|settings|hint|refused): .*)/;
const HINT = "One bar: play the computer. Two bars: two players. Keys: arrows and space.";

export function device(signal) {
  const panel = ledPanel();
  const settings = settingsCard();
  const title = h("h1", {}, "The board");
  const caption = h("p.caption", {}, HINT);
  const log = h("div.log", { tabindex: 0, role: "region", "aria-label": "Serial log" });
  const join = h("a.button", { href: playPath("knob"), hidden: true }, "Join this game");
  let readySince = Infinity;
  let silent = true; // a real board has a buzzer of its own
  let moveCount;

  const send = live("game=knob&watch=panel&watch=log", signal, {
    open: () => log.replaceChildren(),
    ready({ simulated }) {
      title.textContent = simulated ? "The simulated board" : "Your board";
      [silent, readySince] = [!simulated, performance.now()];
      settings.load();
    },
    frame: panel.show,
    settings: settings.load,
    error: ({ detail }) => toast(detail),
    log({ line }) {
      const atEnd = log.scrollTop + log.clientHeight > log.scrollHeight - 30;
      log.append(h("div", {}, line));
      if (log.children.length > LOG_LINES) log.firstChild.remove();
      if (atEnd) log.scrollTop = log.scrollHeight;
      const shown = ON_THE_PANEL.exec(line)?.[1];
      if (shown && performance.now() - readySince > BACKLOG_MS) announce(shown);
    },
    game({ game }) {
      join.hidden = !game || game.isGameOver;
      caption.textContent = join.hidden ? HINT : `${titleOf(game)}: ${standing(game)}`;
      if (!silent && game?.moves.length === moveCount + 1) {
        sound({ won: "win", draw: "draw" }[game.status] ?? `move${game.lastPlayer}`);
      }
      moveCount = game?.moves.length;
    },
  });

  const controls = knob(signal, (action) => send({ knob: action }));
  return h(
    "div.device",
    {},
    h("section.card.stack.set", {}, title, panel.element, controls, caption, join),
    h("section.card.stack", {}, h("h2", {}, "Serial log"), log),
    settings.element,
  );
}
