// Starts a game, and offers a way out when too many are active.

import { ask, h } from "./dom.js";
import { activeGames, lastPlayedFirst } from "./lists.js";
import { go } from "./place.js";
import { call, playPath, unchanged } from "./server.js";
import { details, titleOf } from "./words.js";

const OFFERED = 5;

/** Resolves to the new game, or to nothing if the person would rather not make room for it. */
export async function startGame(path, wishes) {
  const attempt = () =>
    call("POST", path, wishes).catch((error) => {
      if (error.name !== "TooManyGames") throw error;
    });
  let game = await attempt();
  for (let again = false; !game; again = true) {
    const chosen = await chooseOldGames(again);
    if (!chosen) return;
    game = await attempt(); // someone else may have made room meanwhile
    if (game) break;
    for (const old of chosen) await call("DELETE", unchanged(old)).catch(spare);
    game = await attempt();
  }
  return game;
}

export async function openNewGame(wishes) {
  const game = await startGame("/game", wishes);
  if (game) go(playPath(game.id));
}

function spare(error) {
  if (!["GameChanged", "OutOfTurn", "GameOver", "UnknownGame"].includes(error.name)) throw error;
}

async function chooseOldGames(again) {
  const games = [...(await activeGames()).values()].filter((game) => game.id !== "knob");
  const oldest = games.sort(lastPlayedFirst).slice(-OFFERED).reverse();
  const boxes = oldest.map(() => h("input", { type: "checkbox", onchange: check }));
  const problem = h("p.problem", { role: "alert" });
  function check() {
    boxes[0].setCustomValidity(boxes.some((box) => box.checked) ? "" : "Choose a game to end.");
    problem.textContent = "";
  }
  boxes[0].oninvalid = (event) => {
    event.preventDefault();
    problem.textContent = boxes[0].validationMessage;
    problem.scrollIntoView({ block: "nearest" });
  };
  check();
  const labels = oldest.map((game, n) => {
    const words = [h("bdi", {}, titleOf(game)), h("small", {}, details(game))];
    return h("label.tick", {}, boxes[n], h("span", {}, words));
  });
  const why = again
    ? "There is still no room: a game that has moved meanwhile is spared."
    : `The board holds ${games.length} games at a time.`;
  const words = h("p", {}, `${why} These have waited longest:`);
  const agreed = await ask("End an old game?", "End and start", words, problem, ...labels);
  return agreed && oldest.filter((_, n) => boxes[n].checked);
}
