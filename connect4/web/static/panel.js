// The LED panel, in its real shape.

import { h, range } from "./dom.js";

export function ledPanel() {
  const element = h("div.leds", { role: "img", "aria-label": "The LED panel" });
  function show(frame) {
    const { width, pixels } = frame.panel ?? { width: 8, pixels: frame.pixels };
    if (element.children.length !== pixels.length) {
      element.replaceChildren(...pixels.map(() => h("i")));
    }
    element.style.setProperty("--across", width);
    element.style.setProperty("--down", pixels.length / width);
    pixels.forEach((colour, n) => {
      element.children[n].classList.toggle("lit", colour !== "000000");
      element.children[n].style.color = `#${colour}`;
    });
  }
  show({ pixels: range(64).map(() => "000000") });
  return { element, show };
}
