// The LED line, read from its pulses alone, whatever drives the pin. The panel judges the timing.

export const HIGH = 1; // the libraries' GPIOPinState.High
const LATCH_NS = 50e3; // a WS2812B shows its data after this much silence
const DISTINCT_NS = 150; // pulses that differ by less are all zeros or all ones

// The width above which a pulse is a 1.
function threshold(highs, lows) {
  const shortest = highs.reduce((a, b) => Math.min(a, b));
  const longest = highs.reduce((a, b) => Math.max(a, b));
  if (longest - shortest > DISTINCT_NS) return (shortest + longest) / 2;
  return 0.42 * (highs[0] + (lows[0] ?? LATCH_NS)); // in any usual timing a 0 is under a third
}

// Calls `shown(timing, bytes, ns)` after each write. The timing is in neopixel's order, and is the
// write's worst: a 0's longest high and low time, then a 1's shortest high and longest low time.
export function watchStrip(pin, clock, shown) {
  let timing = [350, 900, 800, 450]; // a write without zeros, or without ones, keeps their last
  let [highs, lows] = [[], []];
  let [roseNs, fellNs] = [0, 0];
  const latch = clock.createAlarm(() => {
    if (clock.nanos - roseNs < LATCH_NS) return latch.schedule(LATCH_NS);
    const bytes = Buffer.alloc(highs.length >> 3);
    const oneNs = threshold(highs, lows);
    const worst = [];
    highs.forEach((ns, index) => {
      const bit = ns > oneNs ? 1 : 0;
      bytes[index >> 3] |= bit << (7 - (index & 7));
      worst[2 * bit] = (bit ? Math.min : Math.max)(worst[2 * bit] ?? ns, ns);
      if (index < lows.length) worst[2 * bit + 1] = Math.max(worst[2 * bit + 1] ?? 0, lows[index]);
    });
    timing = timing.map((last, index) => Math.round(worst[index] ?? last));
    [highs, lows] = [[], []];
    shown(timing, bytes, fellNs + LATCH_NS);
  });
  pin.addListener((state, before) => {
    if (state === HIGH) {
      roseNs = clock.nanos;
      if (highs.length) lows.push(roseNs - fellNs);
    } else if (before === HIGH) {
      fellNs = clock.nanos;
      if (highs.push(fellNs - roseNs) === 1) latch.schedule(LATCH_NS);
    }
  });
}
