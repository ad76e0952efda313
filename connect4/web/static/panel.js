// The 8x8 LED panel.

import { h, range } from "./dom.js";

export function ledPanel() {
  const leds = range(64).map(() => h("i"));
  const show = ({ pixels }) =>
    pixels.forEach((colour, n) => {
      leds[n].classList.toggle("lit", colour !== "000000");
      leds[n].style.color = `#${colour}`;
    });
  return { element: h("div.leds", { role: "img", "aria-label": "The LED panel" }, leds), show };
}
