// What is wired to the chip: contacts to ground, an LED strip, a buzzer and two serial lines.
// tools/emulator/pico.py sends one JSON request a line, and each is answered on one line.

import { createInterface } from "node:readline";
import { chargeMisses } from "./flash_cache.mjs";
import { HIGH, watchStrip } from "./strip.mjs";

const { default: Chip } = await import(`./${process.argv[3]}.mjs`);
console.warn = () => {}; // rp2040js has no second core, and says so at each soft reset

const UART_BYTE_NS = 1e10 / 115200;
const USB_RETRY_NS = 100e3;
const SILENCE_NS = 25e6;

let config, chip;
let poweredNs = 0; // when this power-up began; time goes on across resets and cuts
let events = [];
let stopAt = [];
const closed = new Set();
let edges = []; // [ns, pin, closed], in order
const typed = { usb: [], uart: [] };
let uartDueNs = 0; // when the next byte typed on the UART has come in

const nowNs = () => poweredNs + chip.mcu.clock.nanos;

function report(kind, value, ns = nowNs()) {
  const last = events.at(-1);
  if (last?.[0] === kind && ["usb", "uart", "uart_lost"].includes(kind)) last[2] += value;
  else events.push([kind, ns / 1000, value]);
  if (stopAt.includes(kind)) chip.paused = true;
}

// An open contact reads high only through the pull-up that the firmware must turn on.
function settle(pin) {
  const level = (pin.pullupEnabled || config.driven.includes(pin.index)) && !closed.has(pin.index);
  if (level !== pin.rawInputValue) pin.setInputValue(level);
}

// Reports each change of pitch in Hz, from the time between rising edges; 0 is silence.
function watchBuzzer({ clock, gpio }) {
  let roseNs = null;
  let hz = 0;
  const silence = clock.createAlarm(() => {
    if (hz) report("tone", 0, poweredNs + roseNs);
    [roseNs, hz] = [null, 0];
  });
  gpio[config.buzzer_pin].addListener((state) => {
    if (state !== HIGH) return;
    const heard = roseNs === null ? 0 : Math.round(1e9 / (clock.nanos - roseNs));
    if (Math.abs(heard - hz) > hz / 100) report("tone", (hz = heard));
    roseNs = clock.nanos;
    silence.schedule(SILENCE_NS);
  });
}

function powerOn(flash, survivors) {
  if (chip) poweredNs = nowNs();
  chip = new Chip(flash, survivors, report);
  typed.usb = [];
  typed.uart = [];
  const { mcu } = chip;
  for (const pin of mcu.gpio) pin.addListener(() => settle(pin));
  watchStrip(mcu.gpio[config.led_pin], mcu.clock, (timing, bytes, ns) =>
    report("frame", [timing, bytes.toString("hex")], poweredNs + ns),
  );
  if (config.buzzer_pin !== null) watchBuzzer(mcu);
  chip.usb.onSerialData = (data) => report("usb", Buffer.from(data).toString("hex"));
}

function feedSerial() {
  const { usb, mcu } = chip;
  // Straight into the queue, so that the bytes travel as whole packets and not one by one.
  while (typed.usb.length > 1 && usb.initialized && usb.txFIFO.itemCount < 448) {
    usb.txFIFO.push(typed.usb.shift());
  }
  if (typed.usb.length && usb.initialized && !usb.txFIFO.full) {
    usb.sendSerialByte(typed.usb.shift());
  }
  while (typed.uart.length && uartDueNs <= nowNs()) {
    mcu.uart[0].feedByte(typed.uart.shift());
    uartDueNs += UART_BYTE_NS;
  }
}

function run(endNs) {
  while (nowNs() < endNs && !events.some(([kind]) => stopAt.includes(kind))) {
    while (edges.length && edges[0][0] <= nowNs()) {
      const [, pin, isClosed] = edges.shift();
      closed[isClosed ? "add" : "delete"](pin);
      settle(chip.mcu.gpio[pin]);
    }
    feedSerial();
    const usbNs = typed.usb.length ? nowNs() + USB_RETRY_NS : Infinity;
    const feedNs = Math.min(usbNs, typed.uart.length ? uartDueNs : Infinity);
    chip.run(Math.ceil(Math.min(endNs, feedNs, edges[0]?.[0] ?? Infinity) - poweredNs));
    if (chip.survivors) {
      report("reset", chip.survivors.reason & 1 ? "watchdog" : "requested");
      powerOn(chip.flashAfterCut(config.flash_bytes), chip.survivors);
    }
  }
}

const requests = {
  start(given) {
    config = given;
    chargeMisses(given.flash_cache);
    powerOn(Buffer.from(given.flash, "base64"));
  },
  run({ until_us, stop_at }) {
    stopAt = stop_at;
    run(Math.round(until_us * 1000));
  },
  contacts({ changes }) {
    const added = changes.map(([us, pin, isClosed]) => [Math.round(us * 1000), pin, isClosed]);
    edges = edges.concat(added).sort((a, b) => a[0] - b[0]);
  },
  type({ line, data }) {
    if (line === "uart" && !typed.uart.length) uartDueNs = nowNs() + UART_BYTE_NS;
    typed[line] = typed[line].concat([...Buffer.from(data, "hex")]);
  },
  host_reads: ({ reads }) => chip.setHostReads(reads),
  cut: ({ flash }) =>
    powerOn(flash ? Buffer.from(flash, "base64") : chip.flashAfterCut(config.flash_bytes)),
  flash: () => Buffer.from(chip.mcu.flash.subarray(0, config.flash_bytes)).toString("base64"),
};

for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  events = [];
  let answer;
  try {
    answer = { result: requests[request.do](request), now_us: nowNs() / 1000, events };
  } catch (error) {
    answer = { error: error.message };
  }
  process.stdout.write(JSON.stringify(answer) + "\n");
}
