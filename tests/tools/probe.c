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
            SPIN(16);
        }
        GPIO_CLEAR = 1 << 6;
    }
}

__attribute__((used)) static void serve(void) {
    REG(0x40034024) = 68; /* 115200 baud from 125 MHz */
    REG(0x40014034) = 5;  /* GP6 is an output */
    REG(0xd0000024) = 1 << 6;
    say('!');
    for (;;) {
        while (UART_FLAGS & 1 << 4) {}
        unsigned command = UART_DATA;
        void (*erase)(unsigned, unsigned) = rom('R', 'E');
        void (*program)(unsigned, const void *, unsigned) = rom('R', 'P');
        if (command == 'e') erase(SECTOR, 4096);
        if (command == 'p') program(SECTOR, (void *)0x10000000, 256);
        if (command == 'l') send_to_strip(0x12ab03);
        if (command == 'u') REG(0x4001c014) = 1 << 6 | 1 << 3; /* GP4's pull-up */
        if (command == 'b') say('0' + (GPIO_IN >> 4 & 1));
        if (command == 'x') for (int n = 0; n < 100; n++) say('x');
        if (command == 'w') REG(0x40058004) = 2 * 3000, REG(0x40058000) = 1 << 30;
    }
}

__attribute__((naked, section(".init"))) void _start(void) {
    __asm__("ldr r0, =0x20040000\n mov sp, r0\n bl serve\n .ltorg");
}
