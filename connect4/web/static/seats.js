// Whom this device plays: "both", "1", "2", or "none" for a watcher. The server decides that.

import { button, chooser, h, refill, toast } from "./dom.js";
import { colourName } from "./palette.js";
import { notePlace, place } from "./place.js";
import { nameOf } from "./words.js";

const SEATS = ["both", "1", "2", "none"];
const WHICH_SEAT = "Whom do you play here?";

const people = (game) => Object.keys(game.playerNames).filter((side) => side != game.computer);
const colourOf = (game, side) => colourName(game.playerColours[side]);

/** `wished` is the seat of an invitation. `table()` gives the view's `game`, `draw()`, `send()`. */
export function seating(wished, table) {
  const question = h("div.question.row", { role: "group", "aria-label": WHICH_SEAT });
  let seat, given; // unknown until the server has said
  let invited, isAsked, isContested, isChoosing, shown;
  let wish = SEATS.includes(wished) ? wished : place().invited;

  /** An invitation that is not settled outlasts a reload, and so does the wish to watch. */
  function noteInvited(to) {
    notePlace({ invited: (invited = to) });
    isAsked = isContested = false;
  }

  const plays = (side) => seat === "both" || seat === `${side}`;
  const isTaken = (side) => given.includes(side) && !plays(side);
  const isBlocked = (game, choice) =>
    people(game).some((side) => [side, "both"].includes(choice) && isTaken(side));

  function choose(choice, by = "choice") {
    isChoosing = table().send({ seat: choice, by });
    if (!isChoosing) toast("the server cannot be reached");
    wish = choice === "none" ? choice : undefined;
    noteInvited(wish);
    shown = null; // a radio button shows what the server says, and not what was clicked
    table().draw();
  }

  /** [seat, label] for each. Two of one name are told apart by their colours. */
  function choices(game) {
    const namesakes = nameOf(game, 1).toLowerCase() === nameOf(game, 2).toLowerCase();
    const label = (name, ...notes) => {
      const note = notes.filter(Boolean).join(", ");
      return [h("bdi", {}, name), note && " ", note && h("small", {}, note)];
    };
    const sides = people(game).map((side) => [
      side,
      label(nameOf(game, side), namesakes && colourOf(game, side), isTaken(side) && "taken"),
    ]);
    return [...sides, ...(sides.length > 1 ? [["both", "Both"]] : []), ["none", "Watch"]];
  }

  function answers(game) {
    if (isContested) {
      const takeOver = button("Take it over", () => choose(invited, "takeover"));
      const watch = button("Watch", () => choose("none"));
      return [h("p", {}, "Another device has that seat."), watch, takeOver];
    }
    if (seat !== "none" || invited || people(game).every(isTaken)) return [];
    const answer = ([choice, label]) =>
      Object.assign(
        button(label, () => choose(choice)),
        { disabled: isBlocked(game, choice) },
      );
    return [h("p", {}, WHICH_SEAT), ...choices(game).map(answer)];
  }

  /** Returns whether anything about the seats has changed. */
  function update(game) {
    if (seat === "none" && invited && invited !== "none" && !isAsked) {
      isAsked = table().send({ seat: invited, by: "invitation" });
    }
    const names = people(game).map((side) => [nameOf(game, side), colourOf(game, side)]);
    const now = JSON.stringify([seat, given, invited, isContested, names, game.isGameOver]);
    if (now === shown) return false;
    shown = now;
    refill(question, game.isGameOver ? [] : answers(game));
    question.hidden = !question.children.length;
    return true;
  }

  function field(game) {
    if (!seat || !question.hidden) return null;
    const onchange = (event) => choose(event.target.value);
    const element = chooser("Play here as", "seat", choices(game), seat, onchange);
    for (const radio of element.elements) radio.disabled = isBlocked(game, radio.value);
    return element;
  }

  function who(game) {
    if (!seat) return "";
    if (seat === "none") return "You are watching";
    if (seat === "both") return "You play both sides";
    const [name, colour] = [nameOf(game, seat), colourOf(game, seat)];
    return `You play ${colour}${name.toLowerCase() === colour ? "" : `, as ${name}`}`;
  }

  const handlers = {
    open: () => (isAsked = false),
    seats(news) {
      const isLost = seat && seat !== "none" && news.seat === "none" && !isChoosing;
      if (isLost && table().game?.id !== "knob") toast("another device has taken over your seat");
      ({ seat, given } = news);
      isChoosing = false;
      if (isLost) wish = undefined;
      if (seat !== "none") noteInvited(undefined);
      table().draw();
    },
    error({ error, detail }) {
      isChoosing = false;
      isContested = error === "SeatTaken" && Boolean(isAsked);
      if (!isContested) toast(detail);
      if (isAsked && !isContested) noteInvited(undefined);
      table().draw();
    },
  };

  /** For a rematch's address. The server has carried the seats, perhaps before this one's wish. */
  function onwards(game, rematch) {
    const swapped = rematch.playerColours[1] !== game.playerColours[1];
    return wish ? `?seat=${(swapped && { 1: "2", 2: "1" }[wish]) || wish}` : "";
  }

  noteInvited(wish);
  const state = { mine: () => seat ?? "none", isEmpty: () => given?.length === 0, plays };
  return { ...state, question, choices, choose, field, handlers, onwards, update, who };
}
