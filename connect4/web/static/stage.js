// The players, the grid and the verdict: what a game and its replay have in common.

import { announce, calm, h, range, sentence } from "./dom.js";
import { facts } from "./facts.js";
import { Grid } from "./grid.js";
import { colourName } from "./palette.js";
import { sound } from "./sound.js";
import { deed, levelOf, moverOf, nameOf, rulesOf, standingParts, titleOf } from "./words.js";

const MAX_FALLING = 3; // further behind than this, the picture jumps

/** `face` is a colour, "robot" or a creature. */
export function avatar(face) {
  const picture = `var(--${face in facts.creatures ? face : `${face}-face`})`;
  return h("span.avatar", { "--picture": picture, "aria-hidden": "true" });
}

export class Stage {
  #falling = false;
  #wanted;

  constructor(game, signal, pick) {
    this.signal = signal;
    this.grid = new Grid(game, pick);
    this.players = [1, 2].map(() => h("div.player"));
    this.verdict = h("h1.verdict");
    this.you = h("bdi.you", { role: "status" });
    const rules = rulesOf(game) && h("b", {}, rulesOf(game));
    const parts = [h("small.byline", {}, rules, this.you), this.verdict, this.grid.element];
    this.element = h("div.stage", {}, this.players, parts);
  }

  /** Whether the picture has yet to show a move. */
  get isBehind() {
    return this.#falling;
  }

  /** Who is at this device, or where the game is from. */
  say(words) {
    if (words !== this.you.textContent) this.you.textContent = words;
  }

  /** Whether a move may be made from here. Given the game, those that are no drop are offered. */
  open(isOpen, game) {
    this.grid.offer(isOpen && game);
    this.element.classList.toggle("open", isOpen);
    for (const column of this.grid.columns) column.ariaDisabled = !isOpen;
  }

  /** Brings the picture to the game after `count` moves. With `jump`, quietly and at once. */
  async show(game, count = game.moves.length, jump = false) {
    this.#wanted = { game, count, jump };
    if (this.#falling) return;
    this.#falling = true;
    let heard = "";
    while (this.#wanted && !this.signal.aborted) {
      ({ game, count, jump } = this.#wanted);
      const shown = this.grid.moves;
      const behind = count - shown.length;
      const follows = behind >= 0 && shown.every((move, n) => move === game.moves[n]);
      if (jump || !follows || behind > MAX_FALLING) this.grid.show(game, count);
      else if (behind) {
        this.element.classList.add("falling");
        await this.grid.advance(game);
        const player = moverOf(shown.length);
        sound(`move${player}`);
        heard = `${nameOf(game, player)} ${deed(game, shown.at(-1))}.`;
        announce(heard);
        if (this.#wanted.count > this.grid.moves.length) this.#pass(player);
        continue;
      }
      this.#wanted = null;
      const before = this.said;
      this.said = this.#dress(game, count);
      if (heard || before !== this.said) announce(this.said);
      if (heard && count === game.moves.length) this.#celebrate(game);
    }
    this.element.classList.remove("falling");
    this.#falling = false;
  }

  /** The next disc is already on its way: only the avatars have time to change. */
  #pass(mover) {
    this.players.forEach((one, n) => (one.dataset.mood = n + 1 === mover ? "waiting" : "turn"));
  }

  #dress(game, count) {
    const atEnd = count === game.moves.length;
    const status = atEnd ? game.status : "playing";
    this.players.forEach((element, index) => {
      const player = index + 1;
      const colour = game.playerColours[player];
      const isComputer = game.computer === player;
      const named = nameOf(game, player).toLowerCase() !== colourName(colour);
      const moods = {
        playing: atEnd && game.activePlayer === player ? "turn" : "waiting",
        won: game.winner === player ? "winner" : "loser",
        draw: "draw",
      };
      Object.assign(element.dataset, { colour, mood: moods[status] ?? "waiting" });
      element.replaceChildren(
        avatar(isComputer ? "robot" : (game.playerCreatures?.[player] ?? colour)),
        h("bdi.name", {}, nameOf(game, player)),
        h("small", {}, isComputer ? levelOf(game) : named ? colourName(colour) : ""),
      );
    });
    const colour = (atEnd && game.playerColours[game.activePlayer || game.winner]) || "";
    Object.assign(this.element.dataset, { status, colour });
    if (atEnd) this.grid.highlight(game.winningCells);
    const midway = ["", `Move ${count} of ${game.moves.length}`];
    const [name, rest] = atEnd ? standingParts(game) : midway;
    this.verdict.replaceChildren(h("bdi", {}, name), h("span", {}, rest));
    document.title = `${titleOf(game)}: Connect Four`;
    return this.verdict.textContent;
  }

  #celebrate(game) {
    if (game.status === "draw") sound("draw");
    if (game.status !== "won") return;
    sound("win");
    if (calm()) return;
    const scrap = (n) =>
      h("i", { "--x": Math.random(), "--delay": Math.random(), "--hue": (n * 67) % 360 });
    const confetti = h("div.confetti", { "aria-hidden": "true" }, range(70).map(scrap));
    this.element.append(confetti);
    setTimeout(() => confetti.remove(), 4500);
  }
}

/** A position, with players for a stage to show. */
export function asGame(position, computer, firstColour) {
  const playerColours = { 1: firstColour, 2: firstColour === "red" ? "yellow" : "red" };
  const name = (player) => (player === computer ? "Computer" : sentence(playerColours[player]));
  return { ...position, computer, playerColours, playerNames: { 1: name(1), 2: name(2) } };
}

export function missing(what, ...more) {
  const back = h("a.button.primary", { href: "/" }, "To the games");
  return notice("Nothing here", h("p", {}, what), ...more, back);
}

export const notice = (title, ...parts) =>
  h("section.card.stack.missing", {}, h("h1", {}, title), parts);
