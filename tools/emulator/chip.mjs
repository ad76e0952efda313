// One power-up of a chip: the flash, reset and serial behaviour that both libraries lack.

import { paceUart } from "./uart.mjs";

const SECTOR = 4096;
const PAGE = 256;
const ERASE_NS = 45e6; // a sector and a page: typical for the Pico's W25Q16JV
const PROGRAM_NS = 0.4e6;

// The boot ROM's routines for the flash, and each chip's way into BOOTSEL, by their codes in its
// table. Each becomes `bkpt N; bx lr`.
const ROM_ROUTINES = ["RE", "RP", "IF", "EX", "FC", "CX", "UB", "RB"];
const REBOOT_TO_BOOTSEL = 2;
const FIRST_BREAKPOINT = 0x80;
export const ROM_TABLE = 0x14 / 2; // the halfword that points to the table

// `rom` is in halfwords. Does nothing where `code` is not one of those.
export function hookRoutine(rom, code, address) {
  const index = ROM_ROUTINES.indexOf(String.fromCharCode(code & 255, code >> 8));
  if (index >= 0) rom.set([0xbe00 + FIRST_BREAKPOINT + index, 0x4770], address >> 1);
}

// A subclass adds `execute(untilNs)`, which may return early, and `flushCache()`.
export class Chip {
  // `survivors` is what a watchdog reset left; `report(kind, value)` hears of flash and UART.
  constructor({ mcu, core, registers, watchdog, usb }, survivors, report) {
    Object.assign(this, { mcu, core, registers, usb, report });
    this.flashWork = null;
    this.survivors = null; // set when the watchdog has fired, which ends this power-up
    this.paused = false;
    this.inBootRom = false;

    mcu.logger = {
      debug() {},
      warn() {},
      info() {},
      error(_, message) {
        throw new Error(`the processor faulted at 0x${core.PC.toString(16)}: ${message}`);
      },
    };

    Object.assign(watchdog, survivors);
    watchdog.onWatchdogTrigger = () => {
      watchdog.alarm.enable = false; // or it would fire for ever at this same instant
      this.survivors = { scratchData: watchdog.scratchData, reason: watchdog.reason };
      this.paused = true;
    };

    paceUart(mcu.uart[0], mcu, report);

    this.hostReads = true;
    this.unread = null;
    const updated = mcu.usbCtrl.DPRAMUpdated.bind(mcu.usbCtrl);
    mcu.usbCtrl.DPRAMUpdated = (offset, value) => {
      const isSerialIn = usb.inEndpoint > 0 && offset === 0x80 + 8 * usb.inEndpoint;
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
    const { flash, clock } = this.mcu;
    const routine = ROM_ROUTINES[code - FIRST_BREAKPOINT];
    if (!routine) throw new Error(`the processor halted at 0x${this.core.PC.toString(16)}`);
    const [at, second, third] = this.registers;
    if (routine === "UB" || routine === "RB") {
      if (routine === "RB" && (at & 15) !== REBOOT_TO_BOOTSEL) throw new Error("an unknown reboot");
      this.report("reset", "boot ROM");
      this.inBootRom = this.paused = true;
      return;
    }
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
      if (routine === "FC") this.flushCache();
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
    const { clock } = this.mcu;
    this.paused = false;
    if (this.inBootRom) return clock.tick(Math.max(0, endNs - clock.nanos));
    if (this.flashWork) {
      const doneNs = this.flashWork.began + this.flashWork.ns;
      clock.tick(Math.max(0, Math.min(endNs, doneNs) - clock.nanos));
      if (doneNs > endNs) return;
      this.flashWork.apply(1);
      this.flashWork = null;
    }
    while (clock.nanos < endNs && !this.paused) {
      const untilNs = Math.min(endNs, clock.nextAlarm?.nanos ?? endNs);
      if (this.core.waiting) clock.tick(untilNs - clock.nanos);
      else this.execute(untilNs);
    }
  }
}
