// UART0's two queues of 32 bytes. The libraries send at once, hold the transmit interrupt up for
// good, and interrupt at every byte received.

const [DATA, LEVELS] = [0x00, 0x34];
const [BUSY, FULL, EMPTY] = [1 << 3, 1 << 5, 1 << 7];
const [RX_INTERRUPT, TX_INTERRUPT, RX_TIMEOUT] = [1 << 4, 1 << 5, 1 << 6];
const RX_LEVELS = [4, 8, 16, 24, 28];

// Drains at the baud rate, and interrupts when 4 bytes are left.
function paceTransmitter(uart, clock, report) {
  const queue = [];
  const byteNs = () => 1e10 / uart.baudRate;
  const drain = clock.createAlarm(() => {
    report("uart", Buffer.of(queue.shift()).toString("hex"));
    if (queue.length) drain.schedule(byteNs());
    if (queue.length === 4) uart.interruptStatus |= TX_INTERRUPT;
    uart.checkInterrupts();
  });
  uart.onByte = (byte) => {
    if (queue.length < 32 && queue.push(byte) === 1) drain.schedule(byteNs());
  };
  const flags = () => Reflect.get(Object.getPrototypeOf(uart), "flags", uart) & ~EMPTY;
  Object.defineProperty(uart, "flags", {
    get: () => flags() | (queue.length ? BUSY : EMPTY) | (queue.length === 32 ? FULL : 0),
  });
}

// Interrupts at the level that the program chose, or after 32 bits of silence. A byte that finds
// the queue full is lost.
function paceReceiver(uart, clock, report) {
  const queue = uart.rxFIFO;
  let levels = 0x12;
  const level = () => RX_LEVELS[(levels >> 3) & 7];
  const silence = clock.createAlarm(() => {
    if (!queue.empty) uart.interruptStatus |= RX_TIMEOUT;
    uart.checkInterrupts();
  });
  uart.feedByte = (byte) => {
    if (queue.full) report("uart_lost", 1);
    queue.push(byte);
    if (queue.itemCount >= level()) uart.interruptStatus |= RX_INTERRUPT;
    if (uart.baudDivider) silence.schedule(32e9 / uart.baudRate);
    uart.checkInterrupts();
  };
  const [read, write] = [uart.readUint32.bind(uart), uart.writeUint32.bind(uart)];
  uart.readUint32 = (offset) => {
    if (offset !== DATA) return offset === LEVELS ? levels : read(offset);
    const byte = queue.pull();
    if (queue.itemCount < level()) uart.interruptStatus &= ~RX_INTERRUPT;
    if (queue.empty) uart.interruptStatus &= ~RX_TIMEOUT;
    uart.checkInterrupts();
    return byte;
  };
  uart.writeUint32 = (offset, value) =>
    offset === LEVELS ? (levels = value) : write(offset, value);
}

export function paceUart(uart, mcu, report) {
  uart.checkInterrupts = () =>
    mcu.setInterrupt(uart.irq, Boolean(uart.interruptStatus & uart.interruptMask));
  paceTransmitter(uart, mcu.clock, report);
  paceReceiver(uart, mcu.clock, report);
}
