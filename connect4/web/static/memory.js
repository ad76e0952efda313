// What this browser remembers. Where site data is blocked, that lasts until the next reload.

import { place } from "./place.js";

const newId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

function attempt(job) {
  try {
    return job();
  } catch {
    return undefined;
  }
}

const spare = new Map();
export const inBrowser = {
  get: (key) => attempt(() => JSON.parse(localStorage[key])) ?? spare.get(key),
  set(key, value) {
    spare.set(key, value);
    attempt(() => (localStorage[key] = JSON.stringify(value)));
  },
};
export const forgetful = !attempt(() => localStorage);

/** The server keeps seats by it. Without site data, the tab's history carries it over a reload. */
export const deviceId = inBrowser.get("device") ?? place().deviceId ?? newId();
inBrowser.set("device", deviceId);
