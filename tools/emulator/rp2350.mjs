// The RP2350 in its ARM mode: rp2350js, with the gaps filled that MicroPython falls into.

import { Chip, ROM_TABLE, hookRoutine } from "./chip.mjs";
import { executeMended } from "./cortex_m33.mjs";
import { load } from "./libraries.mjs";

const { RP2350, USBCDC } = await load("rp2350js", "index.js");

const SYSTEM_HZ = 150e6;
const PERIPHERAL_HZ = 48e6; // MicroPython runs the UART from the USB clock
const CYCLE_NS = 1e9 / SYSTEM_HZ;
const HARD_FAULT = 3;
const [POWER_STATES, IO_BANK] = [0x40018, 0x40028];
const LONGEST_WAKE = 10_000; // instructions of the second core, which stays in the boot ROM

// An entry is a code, flags, and a halfword for each flag. Flag 4 is the routine for secure ARM.
function hookRom(rom) {
  const count = (flags) => flags.toString(2).replaceAll("0", "").length;
  for (let at = rom[ROM_TABLE] / 2; rom[at]; at += 2 + count(rom[at + 1])) {
    if (rom[at + 1] & 4) hookRoutine(rom, rom[at], rom[at + 2 + count(rom[at + 1] & 3)]);
  }
}

// rp2350js decodes these at wrong offsets: four banks of six registers, with four bits a pin.
function mendGpioInterrupts(mcu) {
  const [FIRST, BANK] = [0x230, 0x18];
  const io = mcu.peripherals[IO_BANK];
  const [read, write] = [io.readUint32.bind(io), io.writeUint32.bind(io)];
  const bank = (offset) => Math.floor((offset - FIRST) / BANK);
  const pins = (offset) => mcu.gpio.slice(((offset - FIRST) % BANK) * 2).slice(0, 8);
  const fields = [
    (pin) => pin.irqStatus,
    (pin) => pin.irqEnableMask,
    (pin) => pin.irqForceMask,
    (pin) => (pin.irqStatus & pin.irqEnableMask) | pin.irqForceMask,
  ];
  io.readUint32 = (offset) => {
    const field = fields[bank(offset)];
    if (!field) return read(offset);
    return pins(offset).reduce((all, pin, n) => all | (field(pin) << (4 * n)), 0) >>> 0;
  };
  io.writeUint32 = (offset, value) => {
    if (!fields[bank(offset)]) return write(offset, value);
    pins(offset).forEach((pin, n) => {
      if (bank(offset) === 0) pin.updateIRQValue((io.rawWriteValue >> (4 * n)) & 15);
      if (bank(offset) === 1) pin.irqEnableMask = (value >> (4 * n)) & 15;
      if (bank(offset) === 2) pin.irqForceMask = (value >> (4 * n)) & 15;
    });
    mcu.updateIOInterrupt();
  };
}

// rp2350js has SysTick's registers 16 bytes too high. MicroPython times the LED line by them.
function mendSysTick(ppb) {
  const moved = (offset) => (offset >> 4 === 0xe01 ? offset + 16 : offset);
  const [read, write] = [ppb.readUint32ViaCore.bind(ppb), ppb.writeUint32ViaCore.bind(ppb)];
  ppb.readUint32ViaCore = (offset, core) => read(moved(offset), core);
  ppb.writeUint32ViaCore = (offset, value, core) => write(moved(offset), value, core);
}

// A soft reset switches the second core off and on, and waits for its answer. rp2350js has no
// such switch.
function addSecondCoreSwitch(mcu) {
  const [FORCE_OFF, SECOND_CORE] = [4, 1 << 24];
  const states = mcu.peripherals[POWER_STATES];
  const write = states.writeUint32.bind(states);
  states.writeUint32 = (offset, value) => {
    if (offset !== FORCE_OFF) return write(offset, value);
    if (states.frceOff & ~value & SECOND_CORE) mcu.core[1].reset();
    states.frceOff = value;
  };
}

// rp2350js steps its PIO at every cycle. This does so only while a state machine is not stalled.
function pacePio(pio, clock) {
  let running = false;
  const resume = () => {
    running = pio.machines.some((machine) => machine.enabled && !machine.waiting);
    if (running) alarm.schedule(CYCLE_NS);
  };
  const alarm = clock.createAlarm(() => {
    pio.step();
    resume();
  });
  const causes = [[pio, "writeUint32"], ...pio.machines.map((machine) => [machine, "checkWait"])];
  for (const [part, method] of causes) {
    const original = part[method].bind(part);
    part[method] = (offset, value) => {
      original(offset, value);
      if (running) return;
      pio.checkChangedPins();
      resume();
    };
  }
}

export default class extends Chip {
  constructor(flash, survivors, report) {
    const mcu = new RP2350({ coreArch: "arm" });
    const [core, other] = mcu.core;
    const { watchdog } = mcu;
    const usb = new USBCDC(mcu.usbCtrl);
    super({ mcu, core, registers: core.regs.r, watchdog, usb }, survivors, report);
    hookRom(new Uint16Array(mcu.bootrom.buffer));
    mcu.flash.set(flash);
    core.onBreak = (code) => this.onBreak(code);
    core.fireSEV = () => {
      core.eventRegistered = true; // as on the chip, where SEV also reaches its own core
      other.waiting = false;
    };

    mcu.clkSys = mcu.ppb.coreState[0].systickTimer.frequency = SYSTEM_HZ;
    mcu.clkPeri = PERIPHERAL_HZ;
    for (const { timer } of mcu.pwm.channels) timer.frequency = SYSTEM_HZ;
    watchdog.timer.frequency = 1e6; // only the RP2040's counts twice a microsecond
    mendGpioInterrupts(mcu);
    mendSysTick(mcu.ppb);
    addSecondCoreSwitch(mcu);
    for (const pio of mcu.pio) pacePio(pio, mcu.clock);
  }

  flushCache() {} // its cache is not modelled

  execute() {
    const { mcu, core } = this;
    mcu.clock.tick((executeMended(mcu, core) || core.executeInstruction()) * CYCLE_NS);
    const other = mcu.core[1];
    mcu.currentCore = 1;
    for (let n = 0; n < LONGEST_WAKE && !other.waiting; n++) other.executeInstruction();
    mcu.currentCore = 0;
    if (core.regs.ipsr === HARD_FAULT) {
      throw new Error(`the processor faulted at 0x${core.currentInstrAddr.toString(16)}`);
    }
  }
}
