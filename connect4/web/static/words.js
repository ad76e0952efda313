// How a record is put into words.

import { sentence } from "./dom.js";
import { facts } from "./facts.js";
import { colourName } from "./palette.js";

/** A player who is named after their colour follows the palette. */
export function nameOf(game, player) {
  const [name, colour] = [game.playerNames[player], game.playerColours[player]];
  if (!name) return "nobody yet";
  return name === sentence(colour) ? sentence(colourName(colour)) : name;
}

export const titleOf = (game) => `${nameOf(game, 1)} v ${nameOf(game, 2)}`;
export const levelOf = ({ level, strength }) => (strength == null ? level : `${level} ${strength}`);
export const computersTurn = (game) => game.computer && game.computer === game.activePlayer;

/** The player who makes a move. Moves count from 1. */
export const moverOf = (move) => 2 - (move % 2);
/** The classic rules go without saying. */
export const rulesOf = ({ rules }) => (rules === "classic" ? "" : facts.rules[rules].title);
export const phrase = (game, move) => game.phrases[move] ?? `column ${move + 1}`;
export const deed = (game, move) =>
  `${move in game.phrases ? "plays" : "drops in"} ${phrase(game, move)}`;
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export const standing = (game) => standingParts(game).join("");

/** A name, which may be cut short on a small screen, and the rest. */
export function standingParts(game) {
  if (game.standIns && game.winner === game.computer) return ["", "Medium wins for the bot"];
  if (game.status === "won") return [nameOf(game, game.winner), " wins!"];
  if (game.status === "playing") {
    return [nameOf(game, game.activePlayer), computersTurn(game) ? " is thinking..." : " to move"];
  }
  const words = {
    draw: "It's a draw",
    waiting: "Waiting for a player",
    stopped: "Ended unfinished",
    timed_out: "Timed out",
  };
  return ["", words[game.status]];
}

export function details(game) {
  const parts = [
    game.id === "knob" && "at the knob",
    rulesOf(game),
    `${game.cols}x${game.rows}`,
    levelOf(game),
    counted(game.moves.length, "move"),
    game.standIns && `${game.standIns} by medium for the bot`,
    game.givenMoves && `played on from move ${game.givenMoves}`,
    age(game),
  ];
  return parts.filter(Boolean).join(", ");
}

export function standIns({ standIns: count }) {
  const failure = `The bot failed, so medium made ${counted(count, "move")} for it.`;
  return count ? `${failure} A win is not the bot's.` : "";
}

function age(game) {
  if (game.lastUpdate === null) return "";
  const minutes = Math.floor((Date.now() - game.lastUpdate) / 60000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min ago`;
  if (minutes < 24 * 60) return `${Math.floor(minutes / 60)} h ago`;
  return new Date(game.lastUpdate).toLocaleDateString();
}

/** What follows "wins" or "loses". It counts both sides' moves, and is empty where not known. */
export const distance = (plies) => (plies ? ` in ${counted(plies, "move")}` : "");
