// What this browser remembers. Where site data is blocked, that lasts until the next reload.

function attempt(job) {
  try {
    return job();
  } catch {
    return undefined;
  }
}

function memory(storage) {
  const spare = new Map();
  return {
    get: (key) => attempt(() => JSON.parse(window[storage][key])) ?? spare.get(key),
    set(key, value) {
      spare.set(key, value);
      attempt(() => (window[storage][key] = JSON.stringify(value)));
    },
  };
}

export const inBrowser = memory("localStorage");
export const inTab = memory("sessionStorage");
export const forgetful = !attempt(() => localStorage);
