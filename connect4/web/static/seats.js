// Whom this device plays in each game: "both", "1", "2", or "none" for a watcher.
// Until it has chosen, it is "alone" and plays both sides, or "undecided" and watches.

import { inBrowser, inTab } from "./memory.js";
import { nameOf } from "./words.js";

const SEATS = ["both", "1", "2", "none", "alone", "undecided"];
const MEANWHILE = { alone: "both", undecided: "none" };
const REMEMBERED = 50;

const seatsIn = (memory) => new Map(memory.get("seats"));

/** The tab's own comes first, so that two tabs can play each other. */
export const seatIn = (id) => seatsIn(inTab).get(id) ?? seatsIn(inBrowser).get(id);

export function sit(id, seat) {
  if (!SEATS.includes(seat)) return;
  for (const memory of [inTab, inBrowser]) {
    const others = [...seatsIn(memory)].filter(([other]) => other !== id);
    memory.set("seats", [...others, [id, seat]].slice(-REMEMBERED));
  }
}

/** Against the computer there is one seat, whichever was chosen. */
export function seatAt(game) {
  const chosen = seatIn(game.id) ?? "alone";
  const seat = MEANWHILE[chosen] ?? chosen;
  return game.computer && seat !== "none" ? `${3 - game.computer}` : seat;
}

/** `given` are the sides that devices have taken. Whoever was here first keeps the other one. */
export function makeRoom(game, given) {
  const seat = seatIn(game.id);
  if (seat && seat !== "alone") return;
  if (!given.length || game.computer || game.id === "knob") sit(game.id, "alone");
  else sit(game.id, seat && given.length === 1 ? `${3 - given[0]}` : "undecided");
}

/** [seat, label] for each person's seat, and for watching. */
export function seatChoices(game) {
  const people = [1, 2].filter((player) => player !== game.computer);
  return [...people.map((player) => [`${player}`, nameOf(game, player)]), ["none", "Watch"]];
}
