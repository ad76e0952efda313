/* Counts Cortex-M0+ cycles, as a hook that unicorn calls for each block of code it runs.
 *
 * Memory has no wait states and a multiplication takes one cycle, as for the RP2040's RAM.
 */
#include <stdint.h>

enum { CODE_BYTES = 0x10000 };

typedef struct {
    uint64_t cycles;
    uint32_t untaken;                 /* where the last block went on if it did not branch, or 0 */
    uint16_t code[CODE_BYTES / 2];
    uint16_t extra[CODE_BYTES / 2];   /* charged to a block that starts here */
} counter;

static int cycles_of(uint16_t op) {
    if (op >= 0xF000) return 3;                                               /* bl */
    if (op >= 0xE000) return 2;                                               /* b */
    if (op >= 0xD000) return 1;                                               /* b<cond>, not taken */
    if (op >= 0xC000) return 1 + __builtin_popcount(op & 0xFF);               /* ldm, stm */
    if ((op & 0xFF00) == 0xBD00) return 3 + __builtin_popcount(op & 0xFF);    /* pop with pc */
    if ((op & 0xF600) == 0xB400) return 1 + __builtin_popcount(op & 0x1FF);   /* push, pop */
    if (op >= 0x4700 && op < 0xA000) return 2;                                /* bx, blx, ldr, str */
    if ((op & 0xFD87) == 0x4487) return 2;                                    /* add or mov to pc */
    return 1;
}

void count_block(void *unicorn, uint64_t address, uint32_t size, counter *c) {
    (void)unicorn;
    uint32_t at = address % CODE_BYTES / 2, end = at + size / 2;
    uint16_t op = 0;
    c->cycles += c->extra[at] + (c->untaken && c->untaken != at);
    for (; at < end; at += op >= 0xF000 ? 2 : 1) {
        op = c->code[at];
        c->cycles += cycles_of(op);
    }
    c->untaken = op >> 12 == 0xD ? end : 0;
}
