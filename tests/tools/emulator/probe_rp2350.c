/* Uses what the rig mends in rp2350js, and tells each result on UART0 as one byte. */

#define REG(address) (*(volatile unsigned *)(address))
#define SECTOR 0x100000

static void *rom(char first, char second) {
    void *(*look_up)(unsigned, unsigned) = (void *)(unsigned)*(unsigned short *)0x16;
    return look_up(first | second << 8, 4);
}

static void say(unsigned byte) { REG(0x40070000) = byte; }

static void drive_gp6(unsigned level, unsigned cycles) {
    REG(0xe000e018) = 0;
    __asm__ volatile("mcrr p0, #4, %0, %1, c0" : : "r"(6), "r"(level));
    while (0xffffff - REG(0xe000e018) < cycles) {}
}

static void start(void) {
    REG(0xe000ed88) |= 0xf00003; /* the GPIO coprocessor and the FPU are on */
    REG(0x40070024) = 26;        /* 115200 baud from 48 MHz */

    static const unsigned words[2] = {0xffffffff, 0x7f800001};
    volatile unsigned copy[2] = {0, 0};
    __asm__ volatile("vldr d8, [%0]\n vstr d8, [%1]" : : "r"(words), "r"(copy) : "memory");
    say(copy[0] == words[0] && copy[1] == words[1]);

    unsigned wide, narrow;
    __asm__ volatile(".balign 4\n adr.n %1, 1f\n adr.w %0, 1f\n nop\n 1:"
                     : "=l"(wide), "=l"(narrow));
    say(wide == narrow);

    REG(0x40038014) = 1 << 6 | 1 << 3; /* GP4's pull-up makes a rising edge, */
    REG(0x40028248) = 8 << 16;         /* which may interrupt, */
    say(REG(0x40028278) == 8 << 16);   /* and does */

    while (REG(0xd0000050) & 1) (void)REG(0xd0000058);
    REG(0x40018004) = 1 << 24; /* the second core is restarted, and answers */
    REG(0x40018004) = 0;
    say(REG(0xd0000050) & 1);

    REG(0x40028034) = 5; /* GP6 is an output */
    __asm__ volatile("mcr p0, #6, %0, c0, c4" : : "r"(6));
    REG(0xe000e014) = 0xffffff;
    REG(0xe000e010) = 5;
    for (int n = 7; n >= 0; n--) {
        drive_gp6(1, 0xc5 >> n & 1 ? 120 : 45);
        drive_gp6(0, 60);
    }

    ((void (*)(unsigned, unsigned))rom('R', 'E'))(SECTOR, 4096);
    REG(0x400d8004) = 3000; /* the watchdog has 3 ms */
    REG(0x400d8000) = 1 << 30;
    for (;;) __asm__("wfi");
}

/* The vector table, and the block by which the boot ROM knows a secure ARM program. */
__attribute__((used, section(".init"))) const unsigned _start[] = {
    0x20080000, (unsigned)start, 0xffffded3, 0x10210142, 0x1ff, 0, 0xab123579,
};
