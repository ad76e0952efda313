// One power-up of an RP2040: rp2040js, with the flash, reset and serial behaviour that it lacks.

import { flushCache } from "./flash_cache.mjs";
import { runThumb, shareState } from "./thumb.mjs";

const LONGEST_RUN = 1 << 16; // cycles
const CYCLE_NS = 8; // 125 MHz
const FLASH_AT = 0x10000000;
const SECTOR = 4096;
const PAGE = 256;
const ERASE_NS = 45e6; // a sector and a page: typical for the Pico's W25Q16JV
const PROGRAM_NS = 0.4e6;
const WATCHDOG = 0x40058;

// The boot ROM's flash routines, by their codes in its table. Each becomes `bkpt N; bx lr`.
const ROM_ROUTINES = ["RE", "RP", "IF", "EX", "FC", "CX"];
const FIRST_BREAKPOINT = 0x80;

function withFlashHooks(words) {
  const rom = Uint32Array.from(words);
  const halves = new Uint16Array(rom.buffer);
  for (let entry = halves[0x14 / 2] / 2; halves[entry]; entry += 2) {
    const index = ROM_ROUTINES.indexOf(String.fromCharCode(halves[entry] & 255, halves[entry] >> 8));
    if (index >= 0) halves.set([0xbe00 + FIRST_BREAKPOINT + index, 0x4770], halves[entry + 1] >> 1);
  }
  return rom;
}

// rp2040js sends at once and holds the transmit interrupt up for good. The chip has a queue of 32
// bytes that drains at the baud rate, and interrupts when 4 are left.
function paceTransmitter(uart, mcu, sent) {
  const [BUSY, FULL, EMPTY, TX_INTERRUPT] = [1 << 3, 1 << 5, 1 << 7, 1 << 5];
  const queue = [];
  const byteNs = () => 1e10 / uart.baudRate;
  const drain = mcu.clock.createAlarm(() => {
    sent(queue.shift());
    if (queue.length) drain.schedule(byteNs());
    if (queue.length === 4) uart.interruptStatus |= TX_INTERRUPT;
    uart.checkInterrupts();
  });
  uart.onByte = (byte) => {
    if (queue.length < 32 && queue.push(byte) === 1) drain.schedule(byteNs());
  };
  uart.checkInterrupts = () =>
    mcu.setInterrupt(uart.irq, Boolean(uart.interruptStatus & uart.interruptMask));
  const flags = () => Reflect.get(Object.getPrototypeOf(uart), "flags", uart) & ~EMPTY;
  Object.defineProperty(uart, "flags", {
    get: () => flags() | (queue.length ? BUSY : EMPTY) | (queue.length === 32 ? FULL : 0),
  });
}

export class Chip {
  // `survivors` is what a watchdog reset left; `report(kind, value)` hears of flash and UART.
  constructor(library, bootrom, flash, survivors, report) {
    const mcu = (this.mcu = new library.RP2040());
    this.report = report;
    this.flashWork = null;
    this.survivors = null; // set when the watchdog has fired, which ends this power-up
    this.paused = false;

    shareState(mcu);
    flushCache();
    mcu.loadBootrom(withFlashHooks(bootrom));
    mcu.flash.set(flash);
    mcu.core.PC = FLASH_AT;
    mcu.onBreak = (code) => this.onBreak(code);
    mcu.logger = {
      debug() {},
      warn() {},
      // rp2040js only logs SEV. On the chip it also wakes the next WFE of the same core.
      info(_, message) {
        if (message === "SEV") mcu.core.eventRegistered = true;
      },
      error(_, message) {
        throw new Error(`the processor faulted at 0x${mcu.core.PC.toString(16)}: ${message}`);
      },
    };

    const watchdog = mcu.peripherals[WATCHDOG];
    Object.assign(watchdog, survivors);
    watchdog.onWatchdogTrigger = () => {
      watchdog.alarm.enable = false; // or it would fire for ever at this same instant
      this.survivors = { scratchData: watchdog.scratchData, reason: watchdog.reason };
      this.paused = true;
    };

    paceTransmitter(mcu.uart[0], mcu, (byte) => report("uart", Buffer.of(byte).toString("hex")));

    this.usb = new library.USBCDC(mcu.usbCtrl);
    this.hostReads = true;
    this.unread = null;
    const updated = mcu.usbCtrl.DPRAMUpdated.bind(mcu.usbCtrl);
    mcu.usbCtrl.DPRAMUpdated = (offset, value) => {
      const isSerialIn = this.usb.inEndpoint > 0 && offset === 0x80 + 8 * this.usb.inEndpoint;
      if (isSerialIn && !this.hostReads) this.unread = () => updated(offset, value);
      else updated(offset, value);
    };
  }

  setHostReads(reads) {
    this.hostReads = reads;
    if (reads) {
      this.unread?.();
      this.unread = null;
    }
  }

  onBreak(code) {
    const { core, flash, clock } = this.mcu;
    const routine = ROM_ROUTINES[code - FIRST_BREAKPOINT];
    if (!routine) throw new Error(`the processor halted at 0x${core.PC.toString(16)}`);
    const [at, second, third] = core.registers;
    let work;
    if (routine === "RE") {
      const apply = (share) => flash.fill(0xff, at, at + Math.floor(second * share));
      work = { kind: "erase", ns: (second / SECTOR) * ERASE_NS, apply };
    } else if (routine === "RP") {
      const apply = (share) => {
        for (let i = 0; i < third * share; i++) flash[at + i] &= this.mcu.readUint8(second + i);
      };
      work = { kind: "program", ns: (third / PAGE) * PROGRAM_NS, apply };
    } else {
      if (routine === "FC") flushCache();
      return; // the others switch the flash chip between modes
    }
    this.flashWork = { ...work, began: clock.nanos };
    this.report(work.kind, work.ns / 1000);
    this.paused = true;
  }

  // The flash as a power cut now would leave it, with an erase or a write partly done.
  flashAfterCut(size) {
    const work = this.flashWork;
    work?.apply((this.mcu.clock.nanos - work.began) / work.ns);
    return this.mcu.flash.slice(0, size);
  }

  // Run until the chip's clock reads `endNs`, or until something sets `paused`.
  run(endNs) {
    const { core, clock } = this.mcu;
    this.paused = false;
    if (this.flashWork) {
      const doneNs = this.flashWork.began + this.flashWork.ns;
      clock.tick(Math.max(0, Math.min(endNs, doneNs) - clock.nanos));
      if (doneNs > endNs) return;
      this.flashWork.apply(1);
      this.flashWork = null;
    }
    while (clock.nanos < endNs && !this.paused) {
      if (core.waiting) {
        const left = endNs - clock.nanos;
        clock.tick(clock.nextAlarm ? Math.min(clock.nanosToNextAlarm, left) : left);
      } else {
        while (core.interruptsUpdated) core.checkForInterrupts();
        const ns = Math.min(endNs, clock.nextAlarm?.nanos ?? endNs) - clock.nanos;
        const budget = Math.max(1, Math.min(Math.ceil(ns / CYCLE_NS), LONGEST_RUN)) | 0;
        const cycles = runThumb(core, budget);
        core.cycles += cycles;
        clock.tick(cycles * CYCLE_NS);
        if (cycles < budget) clock.tick(core.executeInstruction() * CYCLE_NS);
      }
    }
  }
}
