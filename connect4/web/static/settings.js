// The board's settings. The firmware checks each value, and says what it takes.

import { button, h, sentence, toast, unreachable } from "./dom.js";
import { facts } from "./facts.js";
import { call } from "./server.js";

// Each group's labels. The first group is always open; the last takes any other setting.
const GROUPS = {
  Play: {
    level: "Computer's level",
    rules: "Rules",
    starter: "Who starts",
    cols: "Columns",
    rows: "Rows",
    brightness: "Brightness, %",
    palette: "Colours",
    sound: "Buzzer",
    music: "Buzzer music",
    demo_after_s: "Demo after, s",
    dark_after_min: "Dark after, min",
  },
  "Panel and power": {
    max_ma: "Current limit, mA",
    panel_width: "LEDs across",
    panel_height: "LEDs down",
    panel_chain: "Chain of 8x8 panels",
    led_map: "LED map",
    first_led: "First LED",
    led_lines: "LEDs run in",
    snake: "Every other line runs back",
    colour_order: "Colour order",
    led_timing: "LED timing",
  },
  "Knob or buttons": {
    input: "Played with",
    button_type: "Button's switch",
    knob_reverse: "Swap left and right",
    knob_half_step: "Clicks every half step",
    knob_quarter_step: "Clicks every quarter step",
    knob_invert: "Rests with contacts closed",
  },
  Pins: {
    pin_a: "Pin A",
    pin_b: "Pin B",
    pin_button: "Button's pin",
    pin_leds: "LEDs' pin",
    pin_buzzer: "Buzzer's pin",
  },
};
const LABELS = Object.assign({}, ...Object.values(GROUPS));
const CHOICES = {
  ...Object.fromEntries(Object.entries(facts.rules).map(([name, { title }]) => [name, title])),
  alternate: "take turns",
  encoder: "a knob",
  buttons: "three buttons",
  normally_open: "push closes",
  normally_closed: "push opens",
};
const TIPS = {
  led_map: "Each place's LED, row by row, such as 0-6 13-7; -1 for no LED",
  button_type: "A real board with another switch takes it as held, and skips the game at power-up",
};

const labelOf = (key) => LABELS[key] ?? sentence(key.replaceAll("_", " "));

export function settingsCard() {
  const inputs = new Map();
  const wanted = new Map(); // changes that have not been sent yet
  const groups = Object.entries(GROUPS).map(([title, labels]) => ({
    title,
    labels,
    list: h("div.settings"),
  }));
  const problems = h("div.problems.stack");
  const cap = h("small");
  let known = {}; // the board's own options
  let [busy, stale] = [false, false];

  /** One request at a time, so that no late answer overwrites a newer one. */
  async function sync() {
    stale = true;
    if (busy) return;
    busy = true;
    while (wanted.size || stale) {
      const [change] = wanted;
      if (change) await send(...change);
      else await fetchAll();
    }
    busy = false;
  }

  async function fetchAll() {
    stale = false;
    await call("GET", "/settings").then(show, () => problems.replaceChildren(unreachable(sync)));
  }

  async function send(key, value) {
    wanted.delete(key);
    try {
      show(await call("PATCH", "/settings", { [key]: value }));
      if (known[key].needsRestart) toast("this counts from the board's next power-up");
    } catch (error) {
      toast(withLabels(error.message));
    }
    fill(key);
  }

  /** A key stands first in a message, or else has an underscore. In quotes, it is the file's. */
  const withLabels = (message) =>
    message.replace(/^\w+|"?\w+_\w+/g, (word) => (word in known ? `"${labelOf(word)}"` : word));

  function show({ settings, problems: faults, maxBrightness }) {
    const before = known;
    known = settings;
    for (const [key, option] of Object.entries(settings)) {
      if (!inputs.has(key)) add(key, option);
      if (option.value !== before[key]?.value) fill(key);
    }
    const capped = maxBrightness && maxBrightness < 100;
    cap.textContent = capped ? `The current limit caps it at ${maxBrightness}%.` : "";
    problems.replaceChildren(...faults.map(problem));
  }

  function fill(key) {
    const [input, { value, off }] = [inputs.get(key), known[key]];
    if (wanted.has(key)) return;
    if (input.type === "checkbox") input.checked = value;
    else input.value = value || off;
  }

  function want(key) {
    const input = inputs.get(key);
    wanted.set(key, input.type === "checkbox" ? input.checked : input.value);
    return sync();
  }

  /** The field of a value that was ignored shows the default, which could not be chosen anew. */
  function problem(fault) {
    const key = /"(\w+)" must/.exec(fault)?.[1];
    const mend = inputs.has(key) && button(`Use ${known[key].value}`, () => want(key));
    return h("p", {}, withLabels(fault), " ", mend);
  }

  function add(key, option) {
    const input = inputFor(option);
    input.onchange = () => want(key);
    inputs.set(key, input);
    const { list } = groups.find(({ labels }) => key in labels) ?? groups.at(-1);
    list.append(h("label", {}, labelOf(key), input));
    if (key === "brightness") list.append(cap);
    if (key in TIPS) list.append(h("small", {}, TIPS[key]));
  }

  const fold = ({ title, list }, n) => (n ? h("details", {}, h("summary", {}, title), list) : list);
  const element = h("section.card.stack", {}, h("h2", {}, "Settings"), problems, groups.map(fold));
  return { element, load: sync };
}

function inputFor({ value, choices, minimum, maximum, off }) {
  if (typeof value === "boolean") return h("input", { type: "checkbox" });
  if (choices) {
    const words = (choice) => CHOICES[choice] ?? choice.replaceAll("_", " ");
    const option = (choice) => h("option", { value: choice }, words(choice));
    return h("select", {}, choices.map(option));
  }
  if (minimum !== null && !off) return h("input", { type: "number", min: minimum, max: maximum });
  return h("input", { placeholder: off, autocapitalize: "off" });
}
