// The Cortex-M33 instructions that MicroPython uses and rp2350js gets wrong.
// Each takes the instruction's two halfwords, `first` and `second`.

import { load } from "./libraries.mjs";

const { conditionPassed } = await load("rp2350js", "index.js");
const { advanceItState } = await load("rp2350js", "cortex-m33/execute-thumb16.js");

const [GPIO_IN, GPIO_OUT, GPIO_OE] = [0xd0000004, 0xd0000010, 0xd0000030];
const [PUT, XOR, SET, CLEAR] = [0, 0x18, 0x08, 0x10]; // offsets from GPIO_OUT and GPIO_OE

// The GPIO coprocessor, for the first 32 pins: MCR and MRC, and MCRR and MRRC with two registers.
function gpioInstruction(mcu, { r }, first, second) {
  const twoRegisters = !(first & 0x200);
  const operation = twoRegisters ? (second >> 4) & 15 : (first >> 5) & 7;
  const [t, t2] = [second >> 12, first & 15];
  const register = [GPIO_OUT, GPIO_OE, GPIO_IN][(second >> 2) & 3];
  const write = (kind, bits) => mcu.writeUint32(register + [PUT, XOR, SET, CLEAR][kind], bits);
  if (first & 0x10) {
    r[t] = second & 1 ? 0 : mcu.readUint32(register);
    if (twoRegisters) r[t2] = 0;
  } else if (operation < 4) {
    if (!(second & 1)) write(operation, r[t]);
  } else if (operation < 8) {
    const wanted = !twoRegisters || r[t2] & 1; // r[t] is one pin's number
    if (r[t] < 32 && operation === 4) write(wanted ? 2 : 3, 1 << r[t]);
    else if (r[t] < 32 && wanted) write(operation - 4, 1 << r[t]);
  } else if (r[t2] === 0) write(operation - 8, r[t]);
}

// ADR with a 12-bit offset, which rp2350js counts from a PC that is not rounded down to a word.
function wideAdr(mcu, { r }, first, second) {
  const offset = ((first & 0x400) << 1) | ((second >> 4) & 0x700) | (second & 255);
  r[(second >> 8) & 15] = (r[15] & ~3) + (first & 0x80 ? -offset : offset);
}

// VLDR, VSTR, VLDM, VSTM and the VMOV of two words. The compiler also moves 64-bit integers with
// these, and rp2350js moves only one word of a double register, and not bit for bit.
function floatTransfer(mcu, { r, s }, first, second) {
  const bits = new Uint32Array(s.buffer);
  const [before, up, writeBack, loads] = [0x100, 0x80, 0x20, 0x10].map((bit) => first & bit);
  const [base, isDouble] = [first & 15, second & 0x100];
  const word = (four, one) => (isDouble ? 32 * one + 2 * four : 2 * four + one);
  if (!before && !up) {
    const at = word(second & 15, (second >> 5) & 1);
    if (loads) [r[second >> 12], r[base]] = [bits[at], bits[at + 1]];
    else bits.set([r[second >> 12], r[base]], at);
    return 2;
  }
  const at = word(second >> 12, (first >> 6) & 1);
  const count = before && !writeBack ? (isDouble ? 2 : 1) : second & 255;
  const from = base === 15 ? r[15] & ~3 : r[base];
  const moved = from + (up ? 4 : -4) * (second & 255);
  for (let n = 0; n < count; n++) {
    const address = (before ? moved : from) + 4 * n;
    if (loads) bits[at + n] = mcu.readUint32(address);
    else mcu.writeUint32(address, bits[at + n]);
  }
  if (writeBack) r[base] = moved;
  return 1 + count;
}

function mended(first, second) {
  const coprocessor = (second >> 8) & 15;
  if (first < 0xef00 && coprocessor === 0) return gpioInstruction;
  if (first < 0xee00 && coprocessor >> 1 === 5 && first & 0x1c0) return floatTransfer;
  const plain = first & 0xfbff;
  if ((plain === 0xf20f || plain === 0xf2af) && second < 0x8000) return wideAdr;
}

// Executes the next instruction if it is one of these. Returns its cycles, or else 0.
export function executeMended(mcu, core) {
  const { regs } = core;
  const pc = regs.pc & ~1;
  const first = mcu.readUint16(pc);
  if (first < 0xec00) return 0;
  const second = mcu.readUint16(pc + 2);
  const instruction = mended(first, second);
  if (!instruction) return 0;
  regs.pc = pc + 4;
  const passes = !regs.itState || conditionPassed(regs, regs.itState >> 4);
  if (regs.itState) advanceItState(core);
  return (passes && instruction(mcu, regs, first, second)) || 1;
}
