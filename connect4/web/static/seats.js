// Whom this device plays in each game: "both", "1", "2", or "none" for a watcher.

import { inBrowser, inTab } from "./memory.js";
import { nameOf } from "./words.js";

const SEATS = ["both", "1", "2", "none"];
const REMEMBERED = 50;

const seatsIn = (memory) => new Map(memory.get("seats"));

/** The tab's own comes first, so that two tabs can play each other. */
export const seatIn = (id) => seatsIn(inTab).get(id) ?? seatsIn(inBrowser).get(id) ?? "both";

export function sit(id, seat) {
  if (!SEATS.includes(seat)) return;
  for (const memory of [inTab, inBrowser]) {
    const others = [...seatsIn(memory)].filter(([other]) => other !== id);
    memory.set("seats", [...others, [id, seat]].slice(-REMEMBERED));
  }
}

/** Against the computer there is one seat, whichever was chosen. */
export function seatAt(game) {
  const seat = seatIn(game.id);
  return game.computer && seat !== "none" ? `${3 - game.computer}` : seat;
}

/** [seat, label] for each person's seat, and for watching. */
export function seatChoices(game) {
  const people = [1, 2].filter((player) => player !== game.computer);
  return [...people.map((player) => [`${player}`, nameOf(game, player)]), ["none", "Watch"]];
}
