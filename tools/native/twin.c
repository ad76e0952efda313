/* The kernel of firmware/ai in C: the yardstick of its speed, on ARM and on this computer.
 *
 * It works on the same stack and table, and the tests hold it to the same node counts. The
 * explanations are in the original, kernel.py.
 */
#include <stdint.h>

typedef uint32_t word;
typedef struct { word odd, even; } cells;

typedef struct {
    cells mine, theirs, free, my_threats, their_threats;
    word left, horizon, alpha, beta, move;
    cells key;
    word ranks, slot, tried, moves[8];
    cells made[7];
    word best;
} frame;

typedef struct {
    word ranks[2][56], worth[56], ply, slot_bits;
    frame parent, frames[41];
} stack;

enum { DRAW = 128, WIN = 192, LOWER = 256, COLUMN = 0x010101, PASS = 24 };

const int stack_words = sizeof(stack) / sizeof(word);

static word along_row(word x) {
    word apart = x & (x >> 2 | x << 2);
    return (apart & x >> 1) >> 1 | (apart & x << 1) << 1;
}

static cells along_diagonal(word odd, word even, int step) {
    word a = odd & (odd >> step | odd << step), b = even & (even >> step | even << step);
    return (cells){(b & odd >> step) | (b & odd) << step, (a & even << step) | (a & even) >> step};
}

static cells threats(cells c, cells free) {
    cells rising = along_diagonal(c.odd << 1, c.even, 10);
    cells falling = along_diagonal(c.odd, c.even << 1, 6);
    word pairs = (c.odd & c.even) << 8;
    return (cells){
        free.odd & (along_row(c.odd) | (pairs & c.even << 16) | rising.odd >> 1 | falling.odd),
        free.even & (along_row(c.even) | (pairs & c.odd) | rising.even | falling.even >> 1),
    };
}

static int has_four(word odd, word even) {
    word a = odd & odd >> 1, b = even & even >> 1;
    return 0 != ((a & a >> 2) | (b & b >> 2) |
                 (even & even >> 10 & odd >> 9 & (odd << 1 | odd >> 19)) |
                 (even & even >> 6 & odd >> 7 & (odd >> 1 | odd >> 13)) |
                 (even & even >> 8 & odd >> 8 & (odd | odd >> 16)));
}

static cells playable(cells free) {
    return (cells){free.odd & ~(free.even << 8), free.even & ~free.odd};
}

static word *ranks_of(frame *f) { return (word *)((char *)f - f->ranks); }

static word follow_up(const frame *f, cells free, word odd_threat, word even_ones) {
    word under = odd_threat >> 8 | odd_threat >> 16;
    word denied = even_ones << 8 | even_ones << 16 | under | odd_threat | odd_threat << 8;
    word odd = free.odd & ~(denied & free.even << 8), even = free.even & (under | ~free.odd);
    if (has_four(f->theirs.odd | odd, f->theirs.even | even)) return 0;
    odd ^= f->mine.odd | f->free.odd;
    even ^= f->mine.even | f->free.even;
    return has_four(odd, even) ? WIN : DRAW;
}

static void list_moves(frame *f, word safe) {
    f->moves[0] = 0;
    for (int col = 0; col < 7; col++) {
        word bit = safe & COLUMN << col;
        if (!bit) continue;
        int cell = col + (bit >> 16 ? 16 : bit >> 8 ? 8 : 0), even_rows_mine = f->left & 1;
        cells mine = f->mine, free = f->free;
        word spoiled, sure = 0;
        if (bit & free.odd) {
            mine.odd |= bit, free.odd ^= bit, spoiled = bit & f->my_threats.even;
        } else {
            mine.even |= bit, free.even ^= bit, spoiled = bit & f->my_threats.odd >> 8;
            cell += 32;
        }
        cells made = f->made[col] = threats(mine, free);
        cells later = {made.odd & free.even << 8, made.even & free.odd};
        cells now = {made.odd ^ later.odd, made.even ^ later.even};
        word any = now.odd | now.even;
        int bonus = spoiled ? -220 : 0;
        if (any & (any - 1) || now.odd & later.even || now.even << 8 & later.odd) {
            sure = WIN + f->left - 2;
        } else {
            if (any) bonus += 120;
            if (later.odd & ~(f->my_threats.odd | f->their_threats.even << 8))
                bonus += even_rows_mine ? 40 : 100;
            if (later.even & ~(f->my_threats.even | f->their_threats.odd))
                bonus += even_rows_mine ? 100 : 40;
            if (even_rows_mine || later.odd)
                sure = follow_up(f, free, even_rows_mine ? 0 : later.odd & -later.odd, later.even);
        }
        if (sure > f->alpha) {
            f->alpha = sure;
            if (sure >= f->beta) return;
            bonus += sure << 3;
        }
        word move = ranks_of(f)[cell] + bonus * 64, *place = f->moves;
        for (; move; place++) {
            word other = *place;
            if (move > other) *place = move, move = other;
        }
        *place = 0;
    }
    f->move = f->moves[0];
}

static void examine(const frame *p, frame *f) {
    word bit = 1u << (p->move & 31), odd = p->move & 32 ? 0 : bit, even = bit ^ odd;
    cells danger = f->their_threats = p->made[p->move & 7];
    f->mine = p->theirs;
    f->theirs = (cells){p->mine.odd ^ odd, p->mine.even ^ even};
    f->free = (cells){p->free.odd ^ odd, p->free.even ^ even};
    f->my_threats = p->their_threats;
    f->left = p->left - 1;
    f->horizon = p->horizon;
    f->move = 0;
    cells next = playable(f->free);
    word safe = (next.odd & danger.odd) | (next.even & danger.even);
    safe = safe & (safe - 1) ? 0 : safe ? safe : next.odd | next.even;
    safe &= ~((next.odd & danger.even) | (next.even & danger.odd >> 8));
    if (!safe) {
        f->alpha = f->left ? 256 - (WIN + f->left - 1) : DRAW;
    } else if (f->left <= 2) {
        f->alpha = DRAW;
    } else if (safe & (safe - 1) && f->left <= f->horizon) {
        f->alpha = 0;
    } else {
        f->key.odd = f->mine.odd | next.odd | (~f->free.even & 0x7F0000) << 8;
        f->key.even = f->mine.even | next.even;
        list_moves(f, safe);
    }
}

static int count(word bits) { return __builtin_popcount(bits); }

static word estimate(const stack *s, const frame *f) {
    int lead = 0, odd = f->left & 1 ? 6 : 14, even = 20 - odd;
    for (const frame *p = s->frames; p < f; p++) lead = 72 - lead - (int)s->worth[p->move & 63];
    lead += odd * count(f->my_threats.odd & f->free.odd) - even * count(f->their_threats.odd);
    lead += even * count(f->my_threats.even & f->free.even) - odd * count(f->their_threats.even);
    return DRAW + (lead > 63 ? 63 : lead < -63 ? -63 : lead);
}

int advance(stack *s, word *table, int quota, word stamp) {
    frame *f = s->frames + s->ply;
    while (quota--) {
        frame *child = f + 1;
        child->alpha = 256 - f->beta;
        child->beta = 256 - f->alpha;
        examine(f, child);
        word score = child->alpha;
        if (child->move) {
            f = child;
            f->tried = 0;
            if (!f->moves[1]) continue;
            word mixed = (f->key.odd + (f->key.even >> 12) * 40503) * 0x2C9277B5;
            f->slot = ((mixed >> (32 - s->slot_bits) ^ f->key.even) & ((1 << s->slot_bits) - 1)) << 1;
            f->key.even = f->key.even >> 9 | stamp << 14;
            word entry = table[f->slot + 1], bound = entry & 255;
            if (table[f->slot] != f->key.odd || entry >> 9 != f->key.even) continue;
            if (entry & LOWER ? bound < f->beta : bound > score) continue;
            if (entry & LOWER) score = bound;
            f--;
        } else if (!score) {
            score = f->alpha < WIN && f->beta > 256 - WIN ? estimate(s, child) : DRAW;
        }
        for (;; f--) {
            word entry;
            score = 256 - score;
            if (score > f->alpha) f->alpha = score, f->best = f->move;
            if (score < f->beta) {
                if (f->moves[++f->tried]) {
                    f->move = f->moves[f->tried];
                    break;
                }
                entry = score = f->alpha;
            } else {
                score = f->beta;
                entry = score | LOWER;
                if (f->tried) ranks_of(f)[f->move & 63] += 64, ranks_of(f)[f->moves[0] & 63] -= 64;
            }
            if (f == s->frames) return quota;
            if (f->moves[1]) table[f->slot] = f->key.odd, table[f->slot + 1] = f->key.even << 9 | entry;
        }
    }
    s->ply = f - s->frames;
    return -1;
}

void wipe(word *table, int words) {
    for (int at = 1; at < words; at += 2) table[at] = 0;
}

static word columns_of(cells a, cells b) {
    word bits = (a.odd & b.odd) | (a.even & b.even);
    return (bits | bits >> 8 | bits >> 16) & 0x7F;
}

int load(stack *s, const uint8_t *moves, int played, int cols, int rows) {
    frame *f = &s->parent;
    word board = ((1 << cols) - 1) * COLUMN;
    cells free = {rows == 6 ? board : board & 0x7F7F00, rows >= 5 ? board : board & 0x7F7F00};
    f->mine = f->theirs = (cells){0, 0};
    for (int index = 0; index < played; index++) {
        cells next = playable(free), *side = (played - index) & 1 ? &f->mine : &f->theirs;
        word odd = next.odd & COLUMN << moves[index], even = next.even & COLUMN << moves[index];
        free.odd ^= odd, free.even ^= even, side->odd |= odd, side->even |= even;
    }
    f->made[0] = threats(f->mine, free);
    f->their_threats = threats(f->theirs, free);
    f->move = PASS;
    f->mine.odd |= 1 << PASS;
    f->free = (cells){free.odd | 1 << PASS, free.even};
    f->left = cols * rows - played + 3;
    f->horizon = 0;
    cells next = playable(free);
    return free.even >> 16 | columns_of(next, f->their_threats) << 8 |
           columns_of(next, f->made[0]) << 16;
}

static int least(int a, int b) { return a < b ? a : b; }
static int lines_in(int reach) { return reach > 2 ? reach - 2 : 0; }

void rank_cells(stack *s, int cols, int rows, int noise, word seed) {
    for (int ply = 0; ply < 41; ply++)
        s->frames[ply].ranks = (char *)&s->frames[ply] - (char *)s->ranks[ply & 1];
    for (int row = 6 - rows; row < 6; row++) {
        for (int col = 0; col < cols; col++) {
            int down = least(row - (6 - rows), 3), up = least(5 - row, 3);
            int left = least(col, 3), right = least(cols - 1 - col, 3);
            int lines = lines_in(left + right) + lines_in(down + up) +
                        lines_in(least(left, down) + least(right, up)) +
                        lines_in(least(left, up) + least(right, down));
            int cell = (row & 1) << 5 | row >> 1 << 3 | col;
            s->ranks[0][cell] = s->ranks[1][cell] = ((3 << 21) + 8 * lines) << 6 | cell;
            seed = (seed * 1664525 + 1013904223) & 0x3FFFFFFF;
            s->worth[cell] = 64 + lines - noise + ((seed >> 14) * (2 * noise + 1) >> 16);
        }
    }
}

int set_question(stack *s, word alpha, word beta, word horizon, word columns) {
    frame *f = s->frames;
    word kept = 0, *place = f->moves;
    f->alpha = 1, f->beta = 255;
    examine(&s->parent, f);
    for (word *move = f->moves; f->move && *move; move++)
        if (columns >> (*move & 7) & 1) kept |= 1 << (*move & 7), *place++ = *move;
    *place = 0;
    f->move = f->best = f->moves[0];
    f->left -= 2;
    f->horizon = horizon, f->alpha = alpha, f->beta = beta;
    f->tried = s->ply = 0;
    return kept;
}
