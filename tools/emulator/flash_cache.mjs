// The RP2040's flash cache: 16 KB, two ways, lines of 8 bytes. Only its timing is modelled.

const SETS = 1024;
// A miss reads one line at half the processor's clock, four bits at a time: 8 clocks of address
// and mode, 4 of waiting and 16 of data.
const MISS_CYCLES = 2 * (8 + 4 + 16);

const lines = new Int32Array(2 * SETS); // each set's two line numbers, the one used last first
const missCycles = Int32Array.of(MISS_CYCLES);

// With false, every read of the flash is as quick as a hit.
export function chargeMisses(charged) {
  missCycles[0] = charged ? MISS_CYCLES : 0;
}

export function flushCache() {
  lines.fill(0);
}

// The cycles that a read of this flash address waits. A miss replaces the line used longest ago.
export function cacheWait(address) {
  const line = address >> 3;
  const set = (line & (SETS - 1)) << 1;
  const newer = lines[set];
  if (newer === line) return 0;
  const older = lines[set + 1];
  lines[set] = line;
  lines[set + 1] = newer;
  return older === line ? 0 : missCycles[0];
}
