/* Stands in for MicroPython on the emulated chip. Each byte on UART0 is a command. */

#define REG(address) (*(volatile unsigned *)(address))
#define GPIO_IN REG(0xd0000004)
#define GPIO_SET REG(0xd0000014)
#define GPIO_CLEAR REG(0xd0000018)
#define UART_DATA REG(0x40034000)
#define UART_FLAGS REG(0x40034018)
#define SECTOR 0x100000
/* 24 ns for each turn. */
#define SPIN(turns) __asm__ volatile("mov r3, #" #turns "\n 1: sub r3, #1\n bne 1b" ::: "r3", "cc")

static void *rom(char first, char second) {
    void *(*look_up)(unsigned, unsigned) = (void *)(unsigned)*(unsigned short *)0x18;
    return look_up(*(unsigned short *)0x14, first | second << 8);
}

static void say(unsigned byte) {
    while (UART_FLAGS & 1 << 5) {}
    UART_DATA = byte;
}

static void send_to_strip(unsigned bits) {
    for (int n = 23; n >= 0; n--) {
        if (bits >> n & 1) {
            GPIO_SET = 1 << 6;
            SPIN(33);
        } else {
            GPIO_SET = 1 << 6;
            SPIN(13);
        }
        GPIO_CLEAR = 1 << 6;
    }
}

/* The microseconds that it takes to read so much of the flash, 8 bytes apart. */
static unsigned time_reads(unsigned bytes) {
    unsigned began = REG(0x40054028);
    for (unsigned at = 0; at < bytes; at += 8) (void)REG(0x10080000 + at);
    return REG(0x40054028) - began;
}

static void time_twice(unsigned bytes) {
    unsigned us[2] = {time_reads(bytes), time_reads(bytes)};
    for (int n = 0; n < 4; n++) say(((unsigned char *)us)[n + (n & 2)]);
}

/* A bit takes ten steps at 8 MHz. It is high for three of them, or for seven. */
static void start_pio(void) {
    REG(0x50200048) = 0x6221;                     /* out x, 1   side 0 [2] */
    REG(0x5020004c) = 0x1223;                     /* jmp !x, 3  side 1 [2] */
    REG(0x50200050) = 0x1300;                     /* jmp 0      side 1 [3] */
    REG(0x50200054) = 0x0300;                     /* jmp 0      side 0 [3] */
    REG(0x502000c8) = 15 << 16 | 160 << 8;        /* 125 MHz / 15.625 */
    REG(0x502000d0) = 8 << 25 | 1 << 17;          /* pulls 8 bits at a time, by itself */
    REG(0x502000dc) = 1 << 29 | 1 << 26 | 6 << 10 | 6 << 5;
    REG(0x502000d8) = 0xe081;                     /* set pindirs, 1 */
    REG(0x40014034) = 6;                          /* GP6 is the PIO's */
    REG(0x50200000) = 0x11;
}

static void feed_pio(const unsigned char *bytes) {
    for (int n = 0; n < 1024; n++) {
        while (REG(0x50200004) & 1 << 16) {}
        REG(0x50200010) = bytes[n] << 24;
    }
}

static void feed_pio_by_dma(const unsigned char *bytes) {
    REG(0x50000000) = (unsigned)bytes;
    REG(0x50000004) = 0x50200010;
    REG(0x50000008) = 1024;
    REG(0x5000000c) = 1 << 4 | 1;
}

__attribute__((used)) static void serve(void) {
    REG(0x40034024) = 68; /* 115200 baud from 125 MHz */
    REG(0x40014034) = 5;  /* GP6 is an output */
    REG(0xd0000024) = 1 << 6;
    void (*erase)(unsigned, unsigned) = rom('R', 'E');
    void (*program)(unsigned, const void *, unsigned) = rom('R', 'P');
    void (*flush_cache)(void) = rom('F', 'C');
    say('!');
    for (;;) {
        while (UART_FLAGS & 1 << 4) {}
        unsigned command = UART_DATA;
        if (command == 'e') erase(SECTOR, 4096);
        if (command == 'p') program(SECTOR, (void *)0x10000000, 256);
        if (command == 'l') send_to_strip(0x12ab03);
        if (command == 'f') flush_cache();
        if (command == 'c') time_twice(8 << 10);
        if (command == 'C') time_twice(32 << 10);
        if (command == 'o') start_pio(), feed_pio((void *)0x10000000);
        if (command == 'd') start_pio(), feed_pio_by_dma((void *)0x10000000);
        if (command == 'u') REG(0x4001c014) = 1 << 6 | 1 << 3; /* GP4's pull-up */
        if (command == 'b') say('0' + (GPIO_IN >> 4 & 1));
        if (command == 'x') for (int n = 0; n < 100; n++) say('x');
        if (command == 'w') REG(0x40058004) = 2 * 3000, REG(0x40058000) = 1 << 30;
    }
}

__attribute__((naked, section(".init"))) void _start(void) {
    __asm__("ldr r0, =0x20040000\n mov sp, r0\n bl serve\n .ltorg");
}
