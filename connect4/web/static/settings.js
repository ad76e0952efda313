// The board's settings. The firmware checks each value, and says what it takes.

import { h, sentence, toast } from "./dom.js";
import { call } from "./server.js";

// The rest are about the wiring.
const FOR_PLAYERS = {
  level: "Computer's level",
  starter: "Who starts",
  cols: "Columns",
  rows: "Rows",
  brightness: "Brightness, %",
  palette: "Colours",
  sound: "Buzzer",
  music: "Buzzer music",
  demo_after_s: "Demo after, s",
  dark_after_min: "Dark after, min",
};

export function settingsCard() {
  const inputs = new Map();
  const [play, wiring] = [h("div.settings"), h("div.settings")];
  const problems = h("ul.problems");

  function show({ settings, problems: faults }, changed) {
    for (const [key, option] of Object.entries(settings)) {
      if (!inputs.has(key)) add(key, option);
      const input = inputs.get(key);
      if (input.type === "checkbox") input.checked = option.value;
      else if (key === changed || input !== document.activeElement) {
        input.value = option.value || option.off;
      }
    }
    problems.replaceChildren(...faults.map((fault) => h("li", {}, fault)));
  }

  function add(key, option) {
    const input = inputFor(option);
    input.onchange = async () => {
      try {
        const value = input.type === "checkbox" ? input.checked : input.value;
        show(await call("PATCH", "/settings", { [key]: value }), key);
        if (option.needsRestart) toast("this counts from the board's next power-up");
      } catch (error) {
        toast(error.message);
        await load(key);
      }
    };
    inputs.set(key, input);
    const label = FOR_PLAYERS[key] ?? sentence(key.replaceAll("_", " "));
    (key in FOR_PLAYERS ? play : wiring).append(h("label", {}, label, input));
  }

  const load = (changed) =>
    call("GET", "/settings").then((answer) => show(answer, changed), console.warn);
  const more = h("details", {}, h("summary", {}, "Wiring and power"), wiring);
  const element = h("section.card.stack", {}, h("h2", {}, "Settings"), problems, play, more);
  return { element, load: () => load() };
}

function inputFor({ value, choices, minimum, maximum, off }) {
  if (typeof value === "boolean") return h("input", { type: "checkbox" });
  if (choices) {
    const option = (choice) => h("option", { value: choice }, choice.replaceAll("_", " "));
    return h("select", {}, choices.map(option));
  }
  if (minimum !== null && !off) return h("input", { type: "number", min: minimum, max: maximum });
  return h("input", { title: off && `A number, or ${off}`, autocapitalize: "off" });
}
