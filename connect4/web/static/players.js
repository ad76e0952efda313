// The set's players: each creature's results, its name, and its removal.

import { ask, button, h, refill, sentence, unreachable } from "./dom.js";
import { facts } from "./facts.js";
import { nameField } from "./new_game.js";
import { call, live } from "./server.js";
import { avatar } from "./stage.js";
import { counted } from "./words.js";

const ABOUT = "A game under a player's name counts for their creature at the knob.";
const LOSS = "Their strength, streak, cups and puzzles are lost. Their games stay.";

export function players(signal) {
  const list = h("ul.stack");
  const load = () => call("GET", "/player").then(show, () => refill(list, [failed]));
  const failed = h("li", {}, unreachable(load));

  function show(known) {
    const byCreature = new Map(known.map((player) => [player.creature, player]));
    refill(list, Object.keys(facts.creatures).map((one) => entry(one, byCreature.get(one))));
  }

  function entry(creature, player) {
    const title = player?.name ?? sentence(creature);
    const act = (label, action) => {
      const element = button(label, () => action(creature, player));
      element.ariaLabel = element.value = `${label} the ${creature}`;
      return element;
    };
    const words = h("span.words", {}, h("bdi", {}, title), h("small", {}, results(player)));
    const buttons = h("span.row", {}, act("Name", rename), player && act("Remove", remove));
    return h(player ? "li" : "li.free", {}, avatar(creature), words, buttons);
  }

  async function rename(creature, player) {
    const input = nameField({ value: player?.name });
    if (!(await ask(`Name the ${creature}`, "Save", h("label.field", {}, "Name", input)))) return;
    show(await call("PATCH", `/player/${creature}`, { name: input.value.trim() || null }));
  }

  async function remove(creature, player) {
    const loss = h("p", {}, LOSS);
    if (!(await ask(`Remove ${player.name ?? `the ${creature}`}?`, "Remove", loss))) return;
    show(await call("DELETE", `/player/${creature}`));
  }

  live("watch=games", signal, { ready: load, history: load });
  document.title = "Players: Connect Four";
  const parts = [h("h1", {}, "Players"), h("small", {}, ABOUT), list];
  return h("section.card.stack.narrow.players", {}, parts);
}

function results(player) {
  if (!player) return "free";
  const parts = [
    player.atKnob && "at the knob",
    `strength ${player.strength}`,
    counted(player.games, "game"),
    player.streak && `${counted(player.streak, "win")} in a row`,
    counted(player.puzzles, "puzzle"),
    player.cups.length && `cups: ${player.cups.join(", ")}`,
  ];
  return parts.filter(Boolean).join(", ");
}
