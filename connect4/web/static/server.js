// The REST calls and the live connection.

import { sentence, sleep } from "./dom.js";
import { facts } from "./facts.js";
import { deviceId } from "./memory.js";
import { palette, setPalette } from "./palette.js";

const RETRY_MS = 700;
const SILENCE_MS = 4000; // the server sends a beat every second
const ANSWER_MS = 15000;
const DEFAULTS = ["level", "rules", "cols", "rows"];
const UNREACHABLE = "the server cannot be reached";

/** The board's last status, `level`, `rules`, `cols`, `rows` and `hasBot`. */
export const board = {};
export const gamePath = (id) => `/game/${encodeURIComponent(id)}`;
export const playPath = (id) => `/play/${encodeURIComponent(id)}`;
export function positionQuery({ moves, cols, rows }) {
  const typed = moves.map((column) => column + 1).join(cols > 9 ? "," : "");
  return new URLSearchParams({ moves: typed, cols, rows });
}
export const analysisPath = (game) =>
  `/analyse?${positionQuery(game)}${game.playerColours[1] === "red" ? "&first=red" : ""}`;

const requests = new Set();
let lost = false;
// By the server's clock, the moment at which this page gives up on it. The server does nothing
// that reaches it later, so a tap is never played after the page has said that it failed.
let deadline;

/**
 * Throws an Error whose `name` and `message` are the server's.
 * Given a `signal`, it waits until that aborts, however long the work or its queue takes.
 * Given `onSteps`, the answer is lines of JSON: that gets them as they come, some at a time.
 * A `body` is sent as JSON, unless it is a file.
 */
export async function call(method, path, body, signal, onSteps) {
  const changes = method !== "GET";
  if (changes && lost) throw new Error(UNREACHABLE);
  const headers = {
    Device: deviceId,
    ...(facts.token && { Authorization: `Bearer ${facts.token}` }),
    ...(changes && deadline && { Deadline: deadline }),
  };
  const request = new AbortController();
  const abort = () => request.abort();
  const timer = signal ? signal.addEventListener("abort", abort) : setTimeout(abort, ANSWER_MS);
  let response, answer;
  try {
    requests.add(request);
    const sent = body instanceof Blob ? body : body && JSON.stringify(body);
    response = await fetch(path, { method, headers, body: sent, signal: request.signal });
    answer = await (onSteps && response.ok ? readSteps(response, onSteps) : response.json());
  } catch {
    throw new Error(UNREACHABLE);
  } finally {
    requests.delete(request);
    clearTimeout(timer);
  }
  if (answer.error === "Busy" && signal) {
    await sleep(RETRY_MS);
    signal.throwIfAborted();
    return call(method, path, body, signal, onSteps);
  }
  if (response.ok && !answer.error) return answer;
  throw Object.assign(new Error(answer.detail), { name: answer.error });
}

async function readSteps(response, onSteps) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let step;
  let unfinished = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    const lines = (unfinished + part.value).split("\n");
    unfinished = lines.pop();
    const steps = lines.map((line) => JSON.parse(line));
    step = steps.at(-1) ?? step;
    if (step?.error) steps.pop();
    if (steps.length) onSteps(steps);
  }
  return step;
}

/** The path of a change that is meant only for the game as this record has it. */
export const unchanged = (game, rest = "") =>
  `${gamePath(game.id)}${rest}?unchangedSince=${game.lastUpdate ?? 0}`;

function showNotice() {
  const away = lost ? "looking for the server" : board.away;
  const unsaved = board.unsaved ? `Not saved: ${board.unsaved}` : "";
  document.getElementById("away").textContent = away ? `${sentence(away)}...` : unsaved;
  document.body.classList.toggle("away", Boolean(away));
}

/**
 * Passes each message to the handler named for its type, and reconnects until `signal` aborts.
 * `ready` is called whenever the board is there again, and anything may have changed.
 * `recolour` is called when the board's palette has changed, and `defaults` when its level,
 * rules or size have.
 * The function that it returns sends a message, and says whether it could.
 */
export function live(query, signal, handlers) {
  const address = new URL(`/live?${query}&watch=beat&watch=settings`, location.origin);
  address.searchParams.set("device", deviceId);
  if (facts.token) address.searchParams.set("token", facts.token);
  let socket, timer;

  function connect() {
    socket = new WebSocket(address.href.replace("http", "ws"));
    socket.onopen = () => handlers.open?.();
    socket.onmessage = ({ data }) => take(JSON.parse(data));
    socket.onclose = giveUp;
    after(SILENCE_MS, giveUp);
  }
  function after(ms, job) {
    clearTimeout(timer);
    timer = setTimeout(job, ms);
  }
  function drop() {
    clearTimeout(timer);
    socket.onclose = socket.onmessage = null;
    socket.close();
  }
  function giveUp() {
    drop();
    lost = true;
    for (const request of requests) request.abort();
    showNotice();
    after(RETRY_MS, connect);
  }
  function take(message) {
    if (message.type === "beat") {
      deadline = message.time + SILENCE_MS;
      after(SILENCE_MS, giveUp);
    } else if (message.type === "status") {
      Object.assign(board, message);
      lost = false;
      showNotice();
      if (!board.away) handlers.ready?.(message);
    } else handlers[message.type]?.(message);
    if (["status", "settings"].includes(message.type) && !board.away) {
      followSettings().catch(console.warn);
    }
  }
  async function followSettings() {
    const { settings, hasBot } = await call("GET", "/settings");
    if (signal.aborted) return;
    const changed = DEFAULTS.filter((key) => settings[key].value !== board[key]);
    for (const key of changed) board[key] = settings[key].value;
    const hadBot = board.hasBot;
    board.hasBot = hasBot;
    if (changed.length || hasBot !== hadBot) handlers.defaults?.();
    if (settings.palette.value === palette) return;
    setPalette(settings.palette.value);
    handlers.recolour?.();
  }
  // A phone that wakes may hold a connection that died without a word.
  function renew() {
    if (document.hidden) return;
    drop();
    connect();
  }

  connect();
  signal.addEventListener("abort", drop);
  document.addEventListener("visibilitychange", renew, { signal });
  return function send(message) {
    const open = socket.readyState === WebSocket.OPEN;
    if (open) socket.send(JSON.stringify({ ...message, deadline }));
    return open;
  };
}
