// The RP2040: rp2040js, with a flash cache, a quicker interpreter and a PIO that keeps time.

import { Chip, ROM_TABLE, hookRoutine } from "./chip.mjs";
import { flushCache } from "./flash_cache.mjs";
import { load } from "./libraries.mjs";
import { runThumb, shareState } from "./thumb.mjs";

const { RP2040, USBCDC } = await load("rp2040js", "index.js");
const { bootromB1 } = await load("rp2350js", "bootroms/bootrom-rp2040-b1.js");

const CYCLE_NS = 8; // 125 MHz
const LONGEST_RUN = 1 << 16; // cycles
const FLASH_AT = 0x10000000;
const WATCHDOG = 0x40058;
const JOIN_TX = 1 << 30;

function hookedRom() {
  const words = Uint32Array.from(bootromB1);
  const rom = new Uint16Array(words.buffer);
  for (let at = rom[ROM_TABLE] / 2; rom[at]; at += 2) hookRoutine(rom, rom[at], rom[at + 1]);
  return words;
}

// Steps a state machine by its clock divider and its delays. Returns what to call after a write
// to the PIO's registers.
function paceMachine(machine, pio, clock) {
  let running = false; // its next step is scheduled, or under way
  const after = (cycles) => {
    pio.checkChangedPins();
    running = machine.enabled && !machine.waiting;
    const divider = (machine.clockDivInt || 65536) + machine.clockDivFrac / 256;
    if (running) alarm.schedule(cycles * divider * CYCLE_NS);
  };
  const alarm = clock.createAlarm(() => {
    const before = machine.cycles;
    if (machine.enabled) machine.step();
    after(machine.cycles - before);
  });
  const checkWait = machine.checkWait.bind(machine);
  machine.checkWait = () => {
    const before = machine.cycles;
    checkWait();
    if (!running) after(1 + machine.cycles - before);
  };
  return () => {
    const depth = machine.shiftCtrl & JOIN_TX ? 8 : 4;
    if (machine.txFIFO.size !== depth) machine.txFIFO = new machine.txFIFO.constructor(depth);
    if (!running) after(1);
  };
}

// rp2040js runs its PIO by the host's clock, and ignores dividers, delays and joined queues.
function pacePio(pio, clock) {
  pio.run = () => {};
  const updates = pio.machines.map((machine) => paceMachine(machine, pio, clock));
  const write = pio.writeUint32.bind(pio);
  pio.writeUint32 = (offset, value) => {
    write(offset, value);
    for (const update of updates) update();
  };
}

export default class extends Chip {
  constructor(flash, survivors, report) {
    const mcu = new RP2040();
    const { core } = mcu;
    shareState(mcu);
    flushCache();
    mcu.loadBootrom(hookedRom());
    mcu.flash.set(flash);
    core.PC = FLASH_AT;
    const [watchdog, usb] = [mcu.peripherals[WATCHDOG], new USBCDC(mcu.usbCtrl)];
    super({ mcu, core, registers: core.registers, watchdog, usb }, survivors, report);
    mcu.onBreak = (code) => this.onBreak(code);
    // rp2040js only logs SEV. On the chip it also wakes the next WFE of the same core.
    mcu.logger.info = (_, message) => {
      if (message === "SEV") core.eventRegistered = true;
    };
    for (const pio of mcu.pio) pacePio(pio, mcu.clock);
  }

  flushCache() {
    flushCache();
  }

  execute(untilNs) {
    const { core, clock } = this.mcu;
    while (core.interruptsUpdated) core.checkForInterrupts();
    const left = Math.ceil((untilNs - clock.nanos) / CYCLE_NS);
    const budget = Math.max(1, Math.min(left, LONGEST_RUN)) | 0;
    const cycles = runThumb(core, budget);
    clock.tick(cycles * CYCLE_NS);
    if (cycles < budget) clock.tick(core.executeInstruction() * CYCLE_NS);
  }
}
