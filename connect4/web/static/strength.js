// What an ended game against `auto` has done to its strength.

import { isSolved } from "./facts.js";
import { call } from "./server.js";

/** Gives a function from a game to the words on that. `onNews` says that they have changed. */
export function strengthChange(signal, onNews) {
  const words = new Map(); // by the game's number

  async function load(game) {
    words.set(game.number, "");
    const name = game.ratedName ?? game.playerNames[3 - game.computer];
    const query = new URLSearchParams(game.id === "knob" ? {} : { name });
    const { strength } = await call("GET", `/progress?${query}`, null, signal);
    words.set(game.number, describe(game, strength));
    onNews();
  }

  return (game) => {
    if (game.level !== "auto" || !["won", "draw"].includes(game.status)) return "";
    if (!isSolved(game.rules)) return "Only the classic rules change auto's strength.";
    if (!words.has(game.number)) load(game).catch(() => words.delete(game.number));
    return words.get(game.number);
  };
}

function describe(game, now) {
  const renamed = game.ratedName && game.ratedName !== game.playerNames[3 - game.computer];
  const subject = `Auto's strength${renamed ? ` against ${game.ratedName}` : ""}`;
  if (now === game.strength) return `${subject} stays at ${now}${whyUnchanged(game)}.`;
  const moved = now > game.strength ? "risen" : "fallen";
  return `${subject} has ${moved} from ${game.strength} to ${now}.`;
}

function whyUnchanged({ givenMoves, winner, computer, hints, undos }) {
  if (givenMoves) return ": a game from given moves does not count";
  if (!winner) return " after a draw";
  return winner !== computer && (hints || undos) ? ": a win with help does not count" : "";
}
