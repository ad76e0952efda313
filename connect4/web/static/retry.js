// A second try at a move that was a mistake, and whether the new move is better.

import { inBrowser } from "./memory.js";
import { go } from "./place.js";
import { call, playPath, positionQuery } from "./server.js";
import { startGame } from "./start.js";

const RANKS = { loss: 0, draw: 1, win: 2 };
const DOES = { loss: "loses", draw: "holds the draw", win: "wins" };

/** Opens a game from `wishes.moves`, after which the column `mistake` had been played. */
export async function openRetry({ wishes, mistake }) {
  const game = await startGame("/game", wishes);
  if (!game) return;
  inBrowser.set("retry", { id: game.id, wishes, mistake });
  go(playPath(game.id));
}

/** What `openRetry` was given, if it opened this game. */
export function retryOf(game) {
  const latest = inBrowser.get("retry");
  return latest?.id === game.id ? latest : null;
}

/** Gives a function from a game to the words on its second try. `onNews` says they have changed. */
export function retryVerdict(signal, onNews) {
  let asked, found;

  async function analyse(position) {
    asked = true;
    const path = `/analysis?${positionQuery(position)}`;
    found = await call("GET", path, null, signal).catch(() => ({ columns: [] }));
    if (!signal.aborted) onNews();
  }

  return (game) => {
    if (!retryOf(game)) return "";
    const { wishes, mistake } = retryOf(game);
    const { moves } = wishes;
    if (moves.some((column, n) => column !== game.moves[n])) return "";
    if (!asked) analyse({ ...game, moves });
    const [tried, ...later] = game.moves.slice(moves.length);
    if (tried === undefined) {
      return game.isGameOver ? "" : `Column ${mistake + 1} was the mistake. Try a better move.`;
    }
    if (later.length > 1) return "";
    if (!found) return "Checking that move...";
    return compare(found, tried, mistake, game.isGameOver ? "" : " Undo, and try another.");
  };
}

/** `again` follows a verdict that leaves something better to find. */
function compare({ result, columns, plies }, tried, mistake, again) {
  if (tried === mistake) return `That is the same move again.${again}`;
  const name = `column ${tried + 1}`;
  const [now, before] = [columns[tried], columns[mistake]];
  if (!(now in RANKS && before in RANKS)) return `Whether ${name} is better is not known.`;
  if (RANKS[now] > RANKS[before]) {
    const more = result === "win" && now !== "win" ? " Another column even wins." : "";
    return `Better: ${name} ${DOES[now]}.${more}`;
  }
  if (RANKS[now] < RANKS[before]) return `Worse: ${name} ${DOES[now]}.${again}`;
  const longer = plies[tried] && plies[mistake] ? plies[tried] - plies[mistake] : 0;
  if (now === "win" && longer < 0) return `Better: ${name} wins sooner.`;
  if (now === "loss" && longer > 0) {
    if (result === "loss") return `Better: ${name} lasts longer, though every move loses.`;
    return `A little better: ${name} lasts longer, but still loses.${again}`;
  }
  return `No better: ${name} ${DOES[now]} too.${again}`;
}
