// The REST calls and the live connection.

import { sentence } from "./dom.js";

const RETRY_MS = 700;

/** Throws an Error whose `name` and `message` are the server's. */
export async function call(method, path, body) {
  let response;
  try {
    response = await fetch(path, { method, body: body && JSON.stringify(body) });
  } catch {
    throw new Error("the server cannot be reached");
  }
  const answer = await response.json().catch(() => ({ detail: response.statusText }));
  if (!response.ok) throw Object.assign(new Error(answer.detail), { name: answer.error });
  return answer;
}

export const facts = await call("GET", "/static/facts.json");
export const gamePath = (id) => `/game/${encodeURIComponent(id)}`;
export const playPath = (id) => `/play/${encodeURIComponent(id)}`;

/**
 * Passes each message to the handler named for its type, and reconnects until `signal` aborts.
 * `ready` is called whenever the board is there again, and anything may have changed.
 */
export function live(query, signal, handlers) {
  let socket;
  const showAway = (why) => {
    document.getElementById("away").textContent = why ? sentence(why) + "..." : "";
    document.body.classList.toggle("away", Boolean(why));
  };
  const connect = () => {
    if (signal.aborted) return;
    socket = new WebSocket(`${location.origin.replace("http", "ws")}/live?${query}`);
    socket.onopen = () => handlers.open?.();
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      if (message.type !== "status") return handlers[message.type]?.(message);
      showAway(message.away);
      if (!message.away) handlers.ready?.(message);
    };
    socket.onclose = () => {
      showAway("looking for the server");
      setTimeout(connect, RETRY_MS);
    };
  };
  const drop = () => {
    socket.onclose = socket.onmessage = null;
    socket.close();
  };
  // A phone that wakes may hold a connection that died without a word.
  const renew = () => {
    if (document.hidden || socket.readyState !== WebSocket.OPEN) return;
    drop();
    connect();
  };
  connect();
  signal.addEventListener("abort", drop);
  document.addEventListener("visibilitychange", renew, { signal });
  return (message) => socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(message));
}
