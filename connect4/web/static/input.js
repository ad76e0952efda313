// Keys for a whole view, and the slips of the hand that must do nothing.

// Where a second click, or a key that is held, means more of the same.
const REPEATS = "input, select, label, summary, .arrow, .cap";
const TYPING = "input:not([type=radio], [type=checkbox], [type=range]), dialog";
const CONTROLS = "a, button, input, select, summary";

let pointed = false; // the focus is where a pointer left it, not where Tab took it
let spent = false; // Enter or Space has worked a control, and no other input has come since

export function watchInput() {
  const swallow = (event) => {
    event.preventDefault();
    event.stopPropagation();
  };
  const click = (event) => event.detail > 1 && !event.target.closest(REPEATS) && swallow(event);
  const key = (event) => {
    if (event.key === "Tab") pointed = false;
    spent = presses(event.key) && (spent || event.target.matches(CONTROLS));
    const plays = event.key.length === 1 && !event.target.matches("input");
    if (event.repeat && (plays || event.key === "Enter")) swallow(event);
  };
  addEventListener("click", click, true);
  addEventListener("keydown", key, true);
  addEventListener("pointerdown", () => ([pointed, spent] = [true, false]), true);
}

/** Whether the focused control has a use for this key. One that was only clicked has none. */
function claims(target, key) {
  if (target.closest(TYPING)) return true;
  if (pointed) return false;
  if (target.matches("select")) return true;
  if (key.startsWith("Arrow")) return target.matches("input");
  return [" ", "Enter"].includes(key) && target.matches(CONTROLS) && !target.matches(".cap");
}

/** `handle` gets each key that no control claims, and returns whether it used it. */
export function shortcuts(signal, handle) {
  const listener = (event) => {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || claims(target, key)) return;
    // That control has gone with its view, and a second press is not meant for this one.
    if (spent && !target.matches(CONTROLS)) return event.preventDefault();
    if (!handle(key)) return;
    spent = false;
    event.preventDefault();
    if (pointed && target === document.activeElement && !target.matches(".column")) target.blur();
  };
  addEventListener("keydown", listener, { signal });
}

export const arrowStep = (key) => ({ ArrowLeft: -1, ArrowRight: 1 })[key];
export const presses = (key) => key === " " || key === "Enter";
