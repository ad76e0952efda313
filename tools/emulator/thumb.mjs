// A quick interpreter for the Cortex-M0+ instructions that touch only registers and memory.
// It stops before any other, which rp2040js then executes. Both count the same cycles.

import { cacheWait } from "./flash_cache.mjs";

const FLASH_AT = 0x10000000;
const RAM_AT = 0x20000000;
const ROM_BYTES = 16 << 10;
const FLASH_BYTES = 2 << 20;
const RAM_BYTES = 264 << 10;
// Where each lies in `bytes`; the ROM is at 0.
const FLASH = ROM_BYTES;
const RAM = FLASH + FLASH_BYTES;

// Constants of the module, which V8 reaches fastest. So a process has one chip at a time.
const bytes = new Uint8Array(RAM + RAM_BYTES);
const halves = new Uint16Array(bytes.buffer);
const words = new Int32Array(bytes.buffer);
const r = new Int32Array(16);

// Has rp2040js keep its memory and registers in ours.
export function shareState(mcu) {
  const { buffer } = bytes.fill(0);
  mcu.bootrom = new Uint32Array(buffer, 0, ROM_BYTES / 4);
  mcu.flash = new Uint8Array(buffer, FLASH, FLASH_BYTES);
  mcu.flashView = new DataView(buffer, FLASH, FLASH_BYTES);
  mcu.sram = new Uint8Array(buffer, RAM, RAM_BYTES);
  mcu.sramView = new DataView(buffer, RAM, RAM_BYTES);
  mcu.core.registers = new Uint32Array(r.fill(0).buffer);
}

const inRam = (address, size) => address >= RAM_AT && address <= RAM_AT + RAM_BYTES - size;
const inFlash = (address) => (address & -FLASH_BYTES) === FLASH_AT;
const inRom = (address) => (address & -ROM_BYTES) === 0;

// The bytes that a list of up to nine registers takes.
const LIST_BYTES = Uint8Array.from({ length: 512 }, (_, list) =>
  [...list.toString(2)].reduce((sum, bit) => sum + 4 * bit, 0),
);

// Executes instructions until `budget` cycles are spent, and returns the cycles spent.
// Fewer than `budget` means that the next instruction is one for rp2040js.
export function runThumb(core, budget) {
  // N and V are the signs of n and v, Z is z === 0, and C is c.
  let n = core.N ? -1 : 0;
  let z = core.Z ? 0 : 1;
  let c = core.C ? 1 : 0;
  let v = core.V ? -1 : 0;
  let pc = r[15] & ~1;
  let cycles = 0;
  let line = -1; // the 8 bytes that the last instruction came from
  let codeOffset = 0;

  run: while (cycles < budget) {
    if (pc >> 3 !== line) {
      line = pc >> 3;
      if (inFlash(pc)) {
        codeOffset = FLASH - FLASH_AT;
        cycles = (cycles + cacheWait(pc)) | 0;
        if (cycles >= budget) break;
      } else if (inRam(pc, 2)) codeOffset = RAM - RAM_AT;
      else if (inRom(pc)) codeOffset = 0;
      else break;
    }
    const op = halves[(pc + codeOffset) >> 1];
    const low = op & 7;
    const middle = (op >> 3) & 7;
    let next = (pc + 2) | 0;
    let target = low;
    let a = 0;
    let b = 0;
    let address = 0;
    let access = 0; // numbered as in the register-offset forms: see the end of the loop

    // A case ends by leaving the block for the work that remains: a sum, a transfer, or none.
    done: {
      transfer: {
        sum: {
          switch (op >> 11) {
            case 0: // LSLS #
              a = r[middle];
              b = (op >> 6) & 31;
              if (b) c = (a >>> (32 - b)) & 1;
              r[low] = n = z = a << b;
              break done;
            case 1: // LSRS #
              a = (r[middle] >>> (((op >> 6) - 1) & 31)) | 0;
              c = a & 1;
              r[low] = n = z = a >>> 1;
              break done;
            case 2: // ASRS #
              a = r[middle] >> (((op >> 6) - 1) & 31);
              c = a & 1;
              r[low] = n = z = a >> 1;
              break done;
            case 3: // ADDS and SUBS, of a register or three bits
              a = r[middle];
              b = op & 0x400 ? (op >> 6) & 7 : r[(op >> 6) & 7];
              c = (op >> 9) & 1;
              b ^= 0 - c;
              break sum;
            case 4: // MOVS #
              r[(op >> 8) & 7] = n = z = op & 255;
              break done;
            case 5: // CMP #
              a = r[(op >> 8) & 7];
              b = ~(op & 255);
              c = 1;
              target = 15;
              break sum;
            case 6: // ADDS #
              a = r[(target = (op >> 8) & 7)];
              b = op & 255;
              c = 0;
              break sum;
            case 7: // SUBS #
              a = r[(target = (op >> 8) & 7)];
              b = ~(op & 255);
              c = 1;
              break sum;
            case 8:
              if (op & 0x400) {
                // Any register, the PC among them
                r[15] = pc + 4;
                target = ((op >> 4) & 8) | low;
                b = r[(op >> 3) & 15];
                const kind = (op >> 8) & 3;
                if (kind === 1) {
                  a = r[target]; // CMP
                  b = ~b;
                  c = 1;
                  target = 15;
                  break sum;
                }
                if (kind === 3) {
                  if (b < 0) break run; // BX from an exception
                  if (op & 0x80) r[14] = next | 1; // BLX
                  target = 15;
                } else if (kind === 0) b = (b + r[target]) | 0; // ADD, and otherwise MOV
                if (target === 15) {
                  next = b & ~1;
                  cycles = (cycles + 1) | 0;
                } else r[target] = target === 13 ? b & ~3 : b;
                break done;
              }
              a = r[low];
              b = r[middle];
              switch ((op >> 6) & 15) {
                case 0: // ANDS
                  a &= b;
                  break;
                case 1: // EORS
                  a ^= b;
                  break;
                case 2: // LSLS
                  if (!(b &= 255)) break;
                  a = b > 32 ? 0 : a << (b - 1);
                  c = a >>> 31;
                  a <<= 1;
                  break;
                case 3: // LSRS
                  if (!(b &= 255)) break;
                  a = b > 32 ? 0 : (a >>> (b - 1)) | 0;
                  c = a & 1;
                  a >>>= 1;
                  break;
                case 4: // ASRS
                  if (!(b &= 255)) break;
                  a >>= b > 32 ? 31 : b - 1;
                  c = a & 1;
                  a >>= 1;
                  break;
                case 5: // ADCS
                  break sum;
                case 6: // SBCS
                  b = ~b;
                  break sum;
                case 7: // RORS
                  if (!(b &= 255)) break;
                  a = (a >>> b) | (a << (32 - b));
                  c = a >>> 31;
                  break;
                case 8: // TST
                  n = z = a & b;
                  break done;
                case 9: // RSBS
                  a = 0;
                  b = ~b;
                  c = 1;
                  break sum;
                case 10: // CMP
                  b = ~b;
                  c = 1;
                  target = 15;
                  break sum;
                case 11: // CMN
                  c = 0;
                  target = 15;
                  break sum;
                case 12: // ORRS
                  a |= b;
                  break;
                case 13: // MULS
                  a = Math.imul(a, b);
                  break;
                case 14: // BICS
                  a &= ~b;
                  break;
                default: // MVNS
                  a = ~b;
              }
              r[low] = n = z = a;
              break done;
            case 9: // LDR of a literal
              target = (op >> 8) & 7;
              address = (((pc + 4) & ~3) + ((op & 255) << 2)) | 0;
              access = 4;
              break transfer;
            case 10: // Loads and stores at a register's offset
            case 11:
              address = (r[middle] + r[(op >> 6) & 7]) | 0;
              access = (op >> 9) & 7;
              break transfer;
            case 12: // STR and LDR
            case 13:
              address = (r[middle] + ((op >> 4) & 0x7c)) | 0;
              access = (op >> 9) & 4;
              break transfer;
            case 14: // STRB and LDRB
            case 15:
              address = (r[middle] + ((op >> 6) & 31)) | 0;
              access = ((op >> 9) & 4) | 2;
              break transfer;
            case 16: // STRH and LDRH
            case 17:
              address = (r[middle] + ((op >> 5) & 0x3e)) | 0;
              access = ((op >> 9) & 4) | 1;
              break transfer;
            case 18: // STR and LDR on the stack
            case 19:
              target = (op >> 8) & 7;
              address = (r[13] + ((op & 255) << 2)) | 0;
              access = (op >> 9) & 4;
              break transfer;
            case 20: // ADR
              r[(op >> 8) & 7] = ((pc + 4) & ~3) + ((op & 255) << 2);
              break done;
            case 21: // ADD from SP
              r[(op >> 8) & 7] = r[13] + ((op & 255) << 2);
              break done;
            case 22:
              if ((op & 0x700) === 0) {
                r[13] += op & 0x80 ? 0 - ((op & 127) << 2) : (op & 127) << 2; // SUB and ADD to SP
              } else if ((op & 0x700) === 0x200) {
                a = op & 0x40 ? 24 : 16; // UXTB, UXTH, SXTB and SXTH
                r[low] = op & 0x80 ? r[middle] & (-1 >>> a) : (r[middle] << a) >> a;
              } else if ((op & 0x600) === 0x400) {
                b = LIST_BYTES[op & 511]; // PUSH
                address = (r[13] - b) | 0;
                if (!inRam(address, b)) break run;
                r[13] = address;
                a = (address - RAM_AT + RAM) >> 2;
                for (b = op & 255; b; b &= b - 1) words[a++] = r[31 - Math.clz32(b & (0 - b))];
                if (op & 256) words[a] = r[14];
                cycles = (cycles + (LIST_BYTES[op & 255] >> 2)) | 0;
              } else break run;
              break done;
            case 23: // POP
              b = LIST_BYTES[op & 511];
              address = r[13];
              if ((op & 0x600) !== 0x400 || !inRam(address, b)) break run;
              a = (address - RAM_AT + RAM) >> 2;
              if (op & 256) {
                next = words[a + (b >> 2) - 1] & ~1;
                if (next < 0) break run; // from an exception
                cycles = (cycles + 1) | 0;
              }
              r[13] = address + b;
              cycles = (cycles + (b >> 2)) | 0;
              for (b = op & 255; b; b &= b - 1) r[31 - Math.clz32(b & (0 - b))] = words[a++];
              break done;
            case 24: // STMIA and LDMIA
            case 25:
              address = r[(target = (op >> 8) & 7)];
              b = LIST_BYTES[op & 255];
              if (address & 3) break run;
              if (inRam(address, b)) a = (address - RAM_AT + RAM) >> 2;
              else if (op & 0x800 && inFlash(address) && inFlash((address + b) | 0)) {
                for (a = 0; a < b; a += 4) cycles = (cycles + cacheWait(address + a)) | 0;
                line = -1;
                a = (address - FLASH_AT + FLASH) >> 2;
              } else break run;
              if (!((op >> target) & 1)) r[target] = address + b;
              cycles = (cycles + (b >> 2)) | 0;
              for (b = op & 255; b; b &= b - 1) {
                if (op & 0x800) r[31 - Math.clz32(b & (0 - b))] = words[a++];
                else words[a++] = r[31 - Math.clz32(b & (0 - b))];
              }
              break done;
            case 26: // B on a condition, which an odd number negates
            case 27:
              switch ((op >> 9) & 7) {
                case 0: // EQ
                  a = z === 0 ? 1 : 0;
                  break;
                case 1: // CS
                  a = c;
                  break;
                case 2: // MI
                  a = n >>> 31;
                  break;
                case 3: // VS
                  a = v >>> 31;
                  break;
                case 4: // HI
                  a = z === 0 ? 0 : c;
                  break;
                case 5: // GE
                  a = ~(n ^ v) >>> 31;
                  break;
                case 6: // GT
                  a = z === 0 ? 0 : ~(n ^ v) >>> 31;
                  break;
                default:
                  break run;
              }
              if (a !== ((op >> 8) & 1)) {
                next = (pc + 4 + ((op << 24) >> 23)) | 0;
                cycles = (cycles + 1) | 0;
              }
              break done;
            case 28: // B
              next = (pc + 4 + ((op << 21) >> 20)) | 0;
              cycles = (cycles + 1) | 0;
              break done;
            case 30: // BL
              b = halves[(next + codeOffset) >> 1];
              if ((b & 0xf800) !== 0xf800) break run; // not BL, or one that goes over 4 MB
              if (next >> 3 !== line && inFlash(next)) cycles = (cycles + cacheWait(next)) | 0;
              r[14] = (pc + 4) | 1;
              next = (pc + 4 + ((op << 21) >> 9) + ((b & 0x7ff) << 1)) | 0;
              cycles = (cycles + 2) | 0;
              break done;
            default:
              break run;
          }
        }
        // a + b + c. A comparison's target is 15, which `pc` stands in for meanwhile.
        r[target] = n = z = (a + b + c) | 0;
        c = ((a & b) | ((a | b) & ~n)) >>> 31;
        v = (a ^ n) & (b ^ n);
        break done;
      }
      if (inRam(address, 4)) a = (address - RAM_AT + RAM) | 0;
      else if (access < 3) break run;
      else if (inFlash(address)) {
        cycles = (cycles + cacheWait(address)) | 0;
        line = -1;
        a = (address - FLASH_AT + FLASH) | 0;
      } else if (inRom(address)) a = address;
      else break run;
      if (a & (0x10130013 >> (access << 2)) & 3) break run; // not aligned to its size
      switch (access) {
        case 0: // STR
          words[a >> 2] = r[target];
          break;
        case 1: // STRH
          halves[a >> 1] = r[target];
          break;
        case 2: // STRB
          bytes[a] = r[target];
          break;
        case 3: // LDRSB
          r[target] = (bytes[a] << 24) >> 24;
          break;
        case 4: // LDR
          r[target] = words[a >> 2];
          break;
        case 5: // LDRH
          r[target] = halves[a >> 1];
          break;
        case 6: // LDRB
          r[target] = bytes[a];
          break;
        default: // LDRSH
          r[target] = (halves[a >> 1] << 16) >> 16;
      }
      cycles = (cycles + 1) | 0;
    }
    pc = next;
    cycles = (cycles + 1) | 0;
  }

  r[15] = pc;
  core.N = n < 0;
  core.Z = z === 0;
  core.C = c !== 0;
  core.V = v < 0;
  return cycles;
}
