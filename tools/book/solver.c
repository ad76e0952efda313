/* The solver that builds the book: the board's search, rearranged for a desktop.
 *
 * It has the board's bit layout, move ranks and follow-up rule (firmware/ai/kernel.py). It treats
 * all columns at once, one in each lane of a vector, and keeps a very large table for all the
 * positions of one size. Its results are exact, so they do not depend on what the table holds.
 */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

typedef uint32_t word;
typedef word lanes __attribute__((vector_size(32)));
typedef struct { word odd, even; } cells;
typedef struct { cells mine, theirs, free, my_threats, their_threats; int left; } position;

/* An entry is, from the top: a key (56 bits), the log of its work (4), and these four facts. */
enum { DRAWS = 1, WINS = 2, NO_DRAW = 4, NO_WIN = 8 };
enum { COLUMN = 0x010101, WAYS = 8, LATE_BITS = 16 };
enum { LATE = 22 };  /* with no more cells than this left, a wait for the large table does not pay */
enum { EARLY = 25 }; /* with more than this, it pays to look all the children up first */
enum { STEADY = 48 }; /* how much more slowly than on the board the ranks drift, in these long runs */

static uint64_t *table, late_table[1 << LATE_BITS];
static int table_bits, cols, rows, ranks[2][64];
uint64_t nodes;

#define SOME(x) ((lanes)((x) != 0))
#define ALONG_ROW(x) (((x) & ((x) >> 2 | (x) << 2) & (x) >> 1) >> 1 | ((x) & ((x) >> 2 | (x) << 2) & (x) << 1) << 1)

static inline void threats(lanes odd, lanes even, lanes *in_odd, lanes *in_even) {
    lanes pairs = (odd & even) << 8, o = odd << 1, e = even << 1;
    lanes a = o & (o >> 10 | o << 10), b = even & (even >> 10 | even << 10);
    lanes c = odd & (odd >> 6 | odd << 6), d = e & (e >> 6 | e << 6);
    *in_odd = ALONG_ROW(odd) | (pairs & even << 16) | ((b & o >> 10) | (b & o) << 10) >> 1 |
              (d & odd >> 6) | (d & odd) << 6;
    *in_even = ALONG_ROW(even) | (pairs & odd) | (a & even << 10) | (a & even) >> 10 |
               ((c & e << 6) | (c & e) >> 6) >> 1;
}

#define FOURS(odd, even)                                                                  \
    ((odd & odd >> 1 & odd >> 2 & odd >> 3) | (even & even >> 1 & even >> 2 & even >> 3) | \
     (even & even >> 10 & odd >> 9 & (odd << 1 | odd >> 19)) |                             \
     (even & even >> 6 & odd >> 7 & (odd >> 1 | odd >> 13)) |                              \
     (even & even >> 8 & odd >> 8 & (odd | odd >> 16)))

#define MIRROR(x)                                           \
    (x = (x & 0x0F0F0F0F) << 4 | (x >> 4 & 0x0F0F0F0F),     \
     x = (x & 0x33333333) << 2 | (x >> 2 & 0x33333333),     \
     x = ((x & 0x55555555) << 1 | (x >> 1 & 0x55555555)) >> (8 - cols))

static inline uint64_t *bucket_of(uint64_t key, int left) {
    uint64_t mixed = (key ^ key >> 29) * 0x9E3779B97F4A7C15u;
    if (left <= LATE) return late_table + (mixed >> (64 - LATE_BITS));
    return table + (mixed >> (64 - table_bits) & -WAYS);
}

static inline int facts(uint64_t key, int left) {
    uint64_t *bucket = bucket_of(key, left), found = 0;
    if (left <= LATE) return *bucket >> 8 == key ? *bucket & 15 : 0;
    for (int way = 0; way < WAYS; way++) found |= bucket[way] >> 8 == key ? bucket[way] : 0;
    return found & 15;
}

static inline void note(uint64_t key, int left, int fact, uint64_t work) {
    uint64_t *bucket = bucket_of(key, left), *entry = bucket;
    for (int way = 0; left > LATE && way < WAYS; way++) {
        if (bucket[way] >> 8 == key) {
            entry = bucket + way;
            break;
        }
        if ((bucket[way] & 0xF0) < (*entry & 0xF0)) entry = bucket + way;
    }
    int log = 64 - __builtin_clzll(work | 1), old = *entry >> 8 == key ? *entry & 255 : 0;
    if (log > 15) log = 15;
    *entry = key << 8 | (log > old >> 4 ? log : old >> 4) << 4 | (old & 15) | fact;
}

/* Whether the side to move, which has no win on the spot, gets `goal`: DRAWS or WINS.
 * A `key` of 0 keeps the position out of the table. */
static int reaches(const position *p, int goal, uint64_t key) {
    uint64_t before = nodes++;
    cells next = {p->free.odd & ~(p->free.even << 8), p->free.even & ~p->free.odd};
    word safe = (next.odd & p->their_threats.odd) | (next.even & p->their_threats.even);
    safe = safe & (safe - 1) ? 0 : safe ? safe : next.odd | next.even;
    safe &= ~((next.odd & p->their_threats.even) | (next.even & p->their_threats.odd >> 8));
    if (!safe) return !p->left && goal == DRAWS;
    if (p->left <= 2) return goal == DRAWS;

    lanes bit = safe & COLUMN << (lanes){0, 1, 2, 3, 4, 5, 6, 7};
    lanes bit_odd = bit & p->free.odd, bit_even = bit ^ bit_odd, made_odd, made_even;
    lanes odd = p->mine.odd | bit_odd, even = p->mine.even | bit_even;
    lanes free_odd = p->free.odd ^ bit_odd, free_even = p->free.even ^ bit_even;
    threats(odd, even, &made_odd, &made_even);
    made_odd &= free_odd, made_even &= free_even;
    lanes later_odd = made_odd & free_even << 8, later_even = made_even & free_odd;
    lanes now_odd = made_odd ^ later_odd, now_even = made_even ^ later_even, now = now_odd | now_even;
    lanes sure = SOME((now & (now - 1)) | (now_odd & later_even) | (now_even << 8 & later_odd));

    int even_rows_mine = p->left & 1;
    lanes threat = even_rows_mine ? (lanes){0} : later_odd & -later_odd;
    lanes under = threat >> 8 | threat >> 16;
    lanes denied = later_even << 8 | later_even << 16 | under | threat | threat << 8;
    lanes lost_odd = free_odd & ~(denied & free_even << 8), lost_even = free_even & (under | ~free_odd);
    lanes a = p->theirs.odd | lost_odd, b = p->theirs.even | lost_even;
    lanes held = ~SOME(FOURS(a, b)) & (even_rows_mine ? SOME(bit) : SOME(threat));
    a = (odd | free_odd) ^ lost_odd, b = (even | free_even) ^ lost_even;
    sure = (sure | (goal == WINS ? held & SOME(FOURS(a, b)) : held)) & bit;
    if (sure[0] | sure[1] | sure[2] | sure[3] | sure[4] | sure[5] | sure[6] | sure[7]) return 1;

    int known = key ? facts(key, p->left) : 0;
    if (known & (goal | goal << 2)) return !!(known & goal);

    word board = ((1 << cols) - 1) << 16;
    lanes key_odd = p->theirs.odd | (free_odd & ~(free_even << 8)) | (~free_even & board) << 8;
    lanes key_even = p->theirs.even | (free_even & ~free_odd);
    if (p->left - 1 > LATE) {
        a = key_odd, b = key_even, MIRROR(a), MIRROR(b);
        lanes swap = (lanes)((a < key_odd) | ((a == key_odd) & (b < key_even)));
        key_odd ^= swap & (key_odd ^ a), key_even ^= swap & (key_even ^ b);
    }
    lanes new_odd = later_odd & ~(p->my_threats.odd | p->their_threats.even << 8);
    lanes new_even = later_even & ~(p->my_threats.even | p->their_threats.odd);
    lanes bonus = (SOME(now) & 120) + (SOME(new_odd) & (even_rows_mine ? 40 : 100)) +
                  (SOME(new_even) & (even_rows_mine ? 100 : 40)) -
                  (SOME((bit_odd & p->my_threats.even) | (bit_even & p->my_threats.odd >> 8)) & 220);

    int *rank = ranks[even_rows_mine], order[8], count = 0, theirs = goal ^ (DRAWS | WINS);
    uint64_t keys[8];
    for (; safe; safe &= safe - 1) {
        int cell = __builtin_ctz(safe), col = cell & 7;
        cell |= bit_even[col] ? 32 : 0;
        keys[col] = (uint64_t)key_even[col] << 32 | key_odd[col];
        if (p->left > EARLY) __builtin_prefetch(bucket_of(keys[col], p->left - 1));
        int move = (rank[cell] + (int)bonus[col] * STEADY) * 64 + cell, place = count++;
        for (; place && order[place - 1] < move; place--) order[place] = order[place - 1];
        order[place] = move;
    }
    if (p->left <= EARLY) __builtin_prefetch(bucket_of(keys[order[0] & 7], p->left - 1));
    int reached = 0;
    for (int place = 0; p->left > EARLY && place < count; place++)
        reached |= !!(facts(keys[order[place] & 7], p->left - 1) & theirs << 2);
    for (int place = 0; place < count && !reached; place++) {
        int col = order[place] & 7;
        if (place + 1 < count) __builtin_prefetch(bucket_of(keys[order[place + 1] & 7], p->left - 1));
        position child = {p->theirs, {odd[col], even[col]}, {free_odd[col], free_even[col]},
                          p->their_threats, {made_odd[col], made_even[col]}, p->left - 1};
        reached = !reaches(&child, theirs, keys[col]);
        if (reached && place) rank[order[place] & 63]++, rank[order[0] & 63]--;
    }
    int fact = reached ? goal | DRAWS : goal << 2 | NO_WIN;
    if (key) note(key, p->left, fact, nodes - before);
    return reached;
}

static int least(int a, int b) { return a < b ? a : b; }
static int lines_in(int reach) { return reach > 2 ? reach - 2 : 0; }

static void rank_cells(void) {
    for (int row = 6 - rows; row < 6; row++) {
        for (int col = 0; col < cols; col++) {
            int down = least(row - (6 - rows), 3), up = least(5 - row, 3);
            int left = least(col, 3), right = least(cols - 1 - col, 3);
            int lines = lines_in(left + right) + lines_in(down + up) +
                        lines_in(least(left, down) + least(right, up)) +
                        lines_in(least(left, up) + least(right, down));
            int cell = (row & 1) << 5 | row >> 1 << 3 | col;
            ranks[0][cell] = ranks[1][cell] = 8 * STEADY * lines;
        }
    }
}

/* Start on a size, with an empty table of 2 to the `bits` entries. 0 if there is no memory. */
int begin(int new_cols, int new_rows, int bits) {
    if (table) munmap(table, sizeof *table << table_bits);
    cols = new_cols, rows = new_rows, table_bits = bits;
    memset(late_table, 0, sizeof late_table);
    table = mmap(0, sizeof *table << bits, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (table == MAP_FAILED) return table = 0, 0;
#ifdef MADV_HUGEPAGE
    madvise(table, sizeof *table << bits, MADV_HUGEPAGE);
#endif
    return 1;
}

static cells threats_of(cells discs, cells free) {
    lanes odd, even;
    threats(discs.odd + (lanes){0}, discs.even + (lanes){0}, &odd, &even);
    return (cells){odd[0] & free.odd, even[0] & free.even};
}

/* 1, 0 or -1 for the side to move after `count` moves, the last of which may have ended the game.
 * Without `search`, only a line that is there or that the next disc makes counts, and 0 is neither. */
int solve(const uint8_t *moves, int count, int search) {
    word board = ((1 << cols) - 1) * COLUMN;
    position p = {.free = {rows == 6 ? board : board & ~0xFF, rows >= 5 ? board : board & ~0xFF}};
    cells next;
    for (int index = 0;; index++) {
        next = (cells){p.free.odd & ~(p.free.even << 8), p.free.even & ~p.free.odd};
        if (index == count) break;
        word odd = next.odd & COLUMN << moves[index], even = next.even & COLUMN << moves[index];
        cells moved = {p.mine.odd | odd, p.mine.even | even};
        p.mine = p.theirs, p.theirs = moved, p.free.odd ^= odd, p.free.even ^= even;
    }
    if (FOURS(p.theirs.odd, p.theirs.even)) return -1;
    p.left = cols * rows - count;
    p.my_threats = threats_of(p.mine, p.free), p.their_threats = threats_of(p.theirs, p.free);
    if ((next.odd & p.my_threats.odd) | (next.even & p.my_threats.even)) return 1;
    if (!search) return 0;
    rank_cells();
    return reaches(&p, WINS, 0) ? 1 : reaches(&p, DRAWS, 0) - 1;
}
