// Executes each 16-bit pattern from a random state, in thumb.mjs and in rp2040js.
// Prints how many thumb.mjs took on, and those on which the two disagree.

import { chargeMisses } from "../../../tools/emulator/flash_cache.mjs";
import { load } from "../../../tools/emulator/libraries.mjs";
import { runThumb, shareState } from "../../../tools/emulator/thumb.mjs";

const { RP2040 } = await load("rp2040js", "index.js");
const [RAM, FLASH, SPAN] = [0x20000000, 0x10000000, 4096];
const EDGES = [0, 1, 2, 4, 31, 32, 33, 255, 256, 0x7fffffff, 0x80000000, 0xffffffff];

let seed = 1;
function random() {
  seed ^= seed << 13;
  seed ^= seed >>> 17;
  return (seed ^= seed << 5) >>> 0;
}

const values = [
  random,
  () => EDGES[random() % EDGES.length],
  () => RAM + 4 * (random() % 256),
  () => RAM + (random() % 1024),
  () => FLASH + 4 * (random() % 256),
];

const [ours, theirs] = [new RP2040(), new RP2040()];
shareState(ours);
chargeMisses(false);
const memory = Uint8Array.from({ length: SPAN }, random);
for (const mcu of [ours, theirs]) {
  mcu.flash.fill(0).set(memory);
  mcu.sram.set(memory);
}

const state = ({ core, sram }, cycles) =>
  [cycles, core.APSR, core.registers.join(), Buffer.from(sram.buffer, sram.byteOffset, SPAN)];
let taken = 0;
const wrong = [];
for (let round = 0; round < 2 << 16 && wrong.length < 10; round++) {
  const op = round & 0xffff;
  const registers = Array.from({ length: 16 }, () => values[random() % values.length]());
  registers[13] = RAM + 1024 + 4 * (random() % 64);
  registers[15] = RAM + 2048 + 2 * (random() % 8);
  const [flags, second] = [random(), random()];
  for (const mcu of [ours, theirs]) {
    mcu.core.registers.set(registers);
    mcu.core.APSR = flags;
    mcu.writeUint16(registers[15], op);
    mcu.writeUint16(registers[15] + 2, second & 0xffff);
  }
  const cycles = runThumb(ours.core, 1);
  // CMP of the PC is unpredictable on the chip.
  if ((op & 0xff87) === 0x4587 || (op & 0xff78) === 0x4578) continue;
  // BX and BLX of the PC are too, and of LR rp2040js overwrites the target before it is read.
  if ((op & 0xff78) === 0x4778 || (op & 0xfff8) === 0x47f0) continue;
  if (op >> 8 === 0x47 && op & 7) continue; // no instruction of this processor
  if (cycles) taken++;
  const got = state(ours, cycles);
  const wanted = state(theirs, cycles && theirs.core.executeInstruction());
  if (!got.pop().equals(wanted.pop()) || got.join() !== wanted.join()) wrong.push(op.toString(16));
}
console.log(JSON.stringify({ taken, wrong }));
