// The score of the match that a game belongs to.

import { h } from "./dom.js";
import { call } from "./server.js";
import { nameOf } from "./words.js";

const KIND = ["rules", "level", "cols", "rows"];

/** The knob's match is of one kind of game. Whoever has changed colours keeps their wins. */
function knobScore(match, game) {
  if (!match || KIND.some((key) => match[key] !== game[key])) return null;
  const players = game.playerColours[1] === "yellow" ? [1, 2] : [2, 1];
  const [yellow, red] = players.map((player) => game.playerCreatures[player] ?? null);
  const were = (...creatures) => creatures.every((one, n) => one === match.creatures[n]);
  if (were(yellow, red) && (game.playerColours[game.computer] ?? null) === match.computer) {
    return match;
  }
  return were(red, yellow) ? { yellow: match.red, red: match.yellow } : null;
}

export function scoreLine() {
  const element = h("p.score", { role: "group", "aria-label": "The match's score", hidden: true });
  let game, knobMatch, askedAt;

  function draw() {
    const score = game.score ?? knobScore(knobMatch, game);
    element.hidden = !(score?.yellow || score?.red);
    if (element.hidden) return;
    const colours = game.playerColours;
    const name = (player) => h("bdi", { "data-colour": colours[player] }, nameOf(game, player));
    const wins = h("b", {}, ` ${score[colours[1]]} : ${score[colours[2]]} `);
    element.replaceChildren(name(1), wins, name(2));
  }

  /** The board counts the knob's match. That changes only at a game's end, or between games. */
  async function askTheBoard() {
    const moment = game.isGameOver || game.moves.length < 2 ? game.lastUpdate : "midway";
    if (moment === askedAt) return;
    askedAt = moment;
    const { match } = await call("GET", "/progress");
    if (moment !== askedAt) return;
    knobMatch = match;
    draw();
  }

  function show(latest) {
    game = latest;
    draw();
    if (game.id === "knob") askTheBoard().catch(() => (askedAt = undefined));
  }

  return { element, show };
}
