// What the history says of each player, and the history as a download.

import { failure, h, refill } from "./dom.js";
import { facts } from "./facts.js";
import { forgetful } from "./memory.js";
import { call, live } from "./server.js";
import { counted } from "./words.js";

const ABOUT =
  "A move keeps the result if it turns no win into a draw or a loss, and no draw into a loss. " +
  "That is judged under the classic rules, up to 7x6.";

const percent = (share) => `${Math.round(share * 100)}%`;

export function results(signal) {
  const state = h("div.headway", { role: "status" });
  const list = h("ul.stack");
  let loading;

  async function load() {
    loading?.abort();
    const mine = (loading = new AbortController());
    refill(state, ["Reading the history..."]);
    try {
      await call("GET", "/summary", null, mine.signal, (steps) => show(steps.at(-1)));
    } catch (error) {
      if (!mine.signal.aborted) refill(state, [failure(error, load)]);
    }
  }

  function show({ reviewed, games, players }) {
    const bar = h("progress", { value: reviewed, max: games, "aria-label": "Games reviewed" });
    const whole = games ? `From the last ${counted(games, "game")}.` : "No game has ended yet.";
    refill(state, reviewed < games ? [bar, "Reviewing the games..."] : [whole]);
    refill(list, players.map(entry));
  }

  live("watch=games", signal, { ready: load, history: load });
  signal.addEventListener("abort", () => loading?.abort());
  document.title = "Results: Connect Four";
  const parts = [state, list, h("small", {}, ABOUT)];
  return h("section.card.stack.narrow.results", {}, h("h1", {}, "Results"), parts);
}

export function downloads() {
  const token = forgetful && facts.token && { token: facts.token };
  const address = (csv) => `/export?${new URLSearchParams({ csv, ...token })}`;
  const link = (label, csv) => h("a.button", { href: address(csv), download: "" }, label);
  return [link("Download games", false), link("Download CSV", true)];
}

function entry({ player, games, score, moves, kept, fault, faults, shares }) {
  const lines = [
    `${counted(games, "game")}, score ${score}`,
    kept !== null && `${percent(kept)} of ${counted(moves, "move")} kept the result`,
    fault && `Commonest fault: ${fault.replaceAll("_", " ")} (${faults[fault]})`,
  ];
  const words = lines.filter(Boolean).map((line) => h("small", {}, line));
  return h("li", {}, h("h2", {}, h("bdi", {}, player)), words, shares.length > 0 && plot(shares));
}

/** A bar for each game, oldest first. */
function plot(shares) {
  const when = ({ place, date }) => date?.slice(0, 10) ?? place;
  const said = (share) => `${percent(share.kept)} (${when(share)})`;
  const bar = (share) => h("i", { "--share": share.kept, title: `${share.place}: ${said(share)}` });
  const ends = [...new Set([shares[0], shares.at(-1)])];
  const label = `The share kept in each game: ${ends.map(said).join(" to ")}`;
  const axis = (name, texts) => h(`div.${name}`, {}, texts.map((text) => h("small", {}, text)));
  const parts = [axis("up", ["100%", "50%", "0%"]), h("div.bars", {}, shares.map(bar))];
  return h("div.plot", { role: "img", "aria-label": label }, parts, axis("along", ends.map(when)));
}
