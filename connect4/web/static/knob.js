// The knob: drag its rim, roll the wheel over it, push its cap, or use the keys.

import { h } from "./dom.js";
import { arrowStep, presses, shortcuts } from "./input.js";

const DETENT_DEGREES = 30;
const WHEEL_PIXELS = 50;
const RENEW_MS = 300; // the board lets go of a button that it stops hearing about
const LONG_PRESS_MS = 2400;

/** `send` takes an action, and with a release how many milliseconds the button was held. */
export function knob(signal, send) {
  let degrees = 0;
  let renewing, releasing, pushedAt, grabbedAt;
  let rolled = 0;

  function turn(step) {
    degrees += step * DETENT_DEGREES;
    rim.style.rotate = `${degrees}deg`;
    send(step > 0 ? "right" : "left");
  }
  function push() {
    if (renewing) return;
    pushedAt = performance.now();
    send("down");
    renewing = setInterval(send, RENEW_MS, "held");
    cap.classList.add("down");
  }
  function release(action = "up") {
    if (!renewing) return;
    clearInterval(renewing);
    clearTimeout(releasing);
    renewing = null;
    cap.classList.remove("down");
    send(action, Math.round(performance.now() - pushedAt));
  }
  function longPress() {
    if (renewing) return;
    push();
    releasing = setTimeout(release, LONG_PRESS_MS);
  }
  function bearing({ clientX, clientY }) {
    const { x, y, width, height } = dial.getBoundingClientRect();
    return (Math.atan2(clientY - y - height / 2, clientX - x - width / 2) * 180) / Math.PI;
  }

  const rim = h("div.rim", {
    onpointerdown(event) {
      rim.setPointerCapture(event.pointerId);
      grabbedAt = bearing(event);
    },
    onpointermove(event) {
      if (!rim.hasPointerCapture(event.pointerId)) return;
      const moved = ((bearing(event) - grabbedAt + 900) % 360) - 180;
      const detents = Math.trunc(moved / DETENT_DEGREES);
      if (detents) grabbedAt = bearing(event) - (moved % DETENT_DEGREES);
      for (let n = Math.abs(detents); n; n--) turn(Math.sign(detents));
    },
  });
  const cap = h(
    "button.cap",
    {
      "aria-label": "Press the knob",
      onpointerdown(event) {
        if (event.button) return;
        cap.setPointerCapture(event.pointerId);
        push();
      },
      onpointerup: () => release(),
      onpointercancel: () => release("cancel"),
      oncontextmenu: (event) => event.preventDefault(),
      onclick(event) {
        if (event.detail) return; // else it comes from a screen reader, with no pointer
        push();
        release();
      },
    },
    "PUSH",
  );
  const roll = (event) => {
    event.preventDefault();
    rolled += event.deltaMode ? Math.sign(event.deltaY) * WHEEL_PIXELS : event.deltaY;
    if (Math.abs(rolled) < WHEEL_PIXELS) return;
    turn(Math.sign(rolled));
    rolled = 0;
  };
  const dial = h("div.dial", { onwheel: roll }, rim, cap);

  shortcuts(signal, (key) => {
    if (arrowStep(key)) turn(arrowStep(key));
    else if (presses(key)) push();
    return arrowStep(key) || presses(key);
  });
  addEventListener("keyup", ({ key }) => presses(key) && release(), { signal });
  addEventListener("blur", () => release("cancel"), { signal });
  signal.addEventListener("abort", () => release("cancel"));

  return h(
    "div.knob",
    {},
    h("button.arrow.back", { "aria-label": "Turn left", onclick: () => turn(-1) }),
    dial,
    h("button.arrow", { "aria-label": "Turn right", onclick: () => turn(1) }),
    h("button.long", { onclick: longPress }, "Long press"),
  );
}
