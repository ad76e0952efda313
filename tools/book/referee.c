/* The referee of the small sizes: a plain solver. COLS, ROWS and SLOT_BITS come from the caller.
 *
 * Negamax with alpha-beta over win, draw and loss. It tries only moves that do not lose at once,
 * those that make the most threats first and then the central ones, and keeps bounds in a table
 * of exact keys. A column is 7 bits from the bottom up, the last one always clear.
 */
#include <stdint.h>

typedef uint64_t cells;

#define BOTTOM (0x40810204081ull >> 7 * (7 - COLS))
#define BOARD (BOTTOM * ((1 << ROWS) - 1))

typedef struct {
    cells mine, taken;
    uint64_t left;
    uint64_t table[1 << SLOT_BITS]; /* key << 8 | lower bound + 1 << 2 | upper bound + 1 */
} task;

static inline cells along(cells x, int step) {
    cells before = x << step & x << 2 * step, after = x >> step & x >> 2 * step;
    return (before & (x << 3 * step | x >> step)) | (after & (x >> 3 * step | x << step));
}

static cells threats(cells x, cells taken) {
    return ((x << 1 & x << 2 & x << 3) | along(x, 6) | along(x, 7) | along(x, 8)) & (BOARD ^ taken);
}

static int count(cells x) {
    int n = 0;
    for (; x; x &= x - 1) n++;
    return n;
}

/* The side to move has no win on the spot. `danger` is the other side's threats. */
static int negamax(task *t, cells mine, cells taken, cells danger, int left, int alpha, int beta) {
    static const cells columns[7] = {63ull << 21, 63ull << 14, 63ull << 28, 63ull << 7,
                                     63ull << 35, 63ull,       63ull << 42};
    cells safe = (taken + BOTTOM) & BOARD, forced = safe & danger;
    if (forced & (forced - 1)) return -1;
    if (forced) safe = forced;
    safe &= ~(danger >> 1);
    if (!safe) return -1;
    if (left <= 2) return 0;

    cells key = mine + taken + BOTTOM;
    uint32_t mixed = ((uint32_t)key + (uint32_t)(key >> 32) * 0x85EBCA6B) * 0x9E3779B1;
    uint64_t *entry = &t->table[mixed >> (32 - SLOT_BITS)];
    int lower = -1, upper = 1;
    if (*entry >> 8 == key) {
        lower = (int)(*entry >> 2 & 3) - 1, upper = (int)(*entry & 3) - 1;
        if (lower >= beta) return lower;
        if (upper <= alpha) return upper;
        if (lower > alpha) alpha = lower;
        if (upper < beta) beta = upper;
        if (alpha >= beta) return alpha;
    }

    cells cell_of[7], made_by[7];
    int order[7], n = 0; /* rank << 3 | 7 - i, the highest first */
    for (int i = 0; i < 7; i++) {
        cells cell = safe & columns[i];
        if (!cell) continue;
        cell_of[i] = cell;
        made_by[i] = threats(mine | cell, taken | cell);
        int rank = count(made_by[i]) << 3 | (7 - i), place = n++;
        for (; place && order[place - 1] < rank; place--) order[place] = order[place - 1];
        order[place] = rank;
    }
    for (int place = 0; place < n && alpha < beta; place++) {
        int i = 7 - (order[place] & 7);
        int score = -negamax(t, mine ^ taken, taken | cell_of[i], made_by[i], left - 1, -beta, -alpha);
        if (score > alpha) lower = alpha = score;
    }
    if (alpha < beta) upper = alpha;
    *entry = key << 8 | (lower + 1) << 2 | (upper + 1);
    return alpha;
}

/* 1, 0 or -1 for the side to move. The table starts as 0, and may be kept for the next call. */
int solve(task *t) {
    if (threats(t->mine, t->taken) & (t->taken + BOTTOM)) return 1;
    cells danger = threats(t->mine ^ t->taken, t->taken);
    if (negamax(t, t->mine, t->taken, danger, t->left, 0, 1) > 0) return 1;
    return negamax(t, t->mine, t->taken, danger, t->left, -1, 0) < 0 ? -1 : 0;
}
