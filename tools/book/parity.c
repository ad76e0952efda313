/* Filling a page of results: solving for the bits whose parities give each position's answer.
 * The picks are those of `digest` and `_result_in` in firmware/ai/book.py. */
#include <stdint.h>
#include <string.h>

enum { SALT = 507, BITS = 8 * SALT, WORDS = 64 };

/* An equation: the bits that it picks, and at BITS their parity. Row n has bit n as its lowest. */
static uint64_t rows[BITS][WORDS];
static uint8_t used[BITS];

static uint32_t mix(uint32_t state) {
    state = state * 0x2C9277B5 & 0x3FFFFFFF;
    return state ^ state >> 15;
}

/* Gaussian elimination, an equation at a time. 0 if it contradicts the earlier ones. */
static int add(uint64_t *row) {
    for (int at = 0; at < WORDS; at++) {
        while (row[at]) {
            int lowest = 64 * at + __builtin_ctzll(row[at]);
            if (lowest == BITS) return 0;
            if (!used[lowest]) return memcpy(rows[lowest], row, sizeof rows[0]), used[lowest] = 1;
            for (int word = at & ~3; word < WORDS; word++) row[word] ^= rows[lowest][word];
        }
    }
    return 1;
}

static int fits(const uint8_t *record, int count, int salt) {
    memset(used, 0, sizeof used);
    for (; count--; record += 10) {
        uint32_t state = salt;
        for (int index = 0; index < 8; index++) state = mix(state + record[index]);
        for (int bit = 0; record[9] >> bit; bit++) {
            uint64_t row[WORDS] = {[BITS / 64] = (uint64_t)(record[8] >> bit & 1) << BITS % 64};
            for (int turn = 0; turn < 5; turn++) {
                state = mix(state + 1);
                uint32_t pick = (state >> 13) * BITS >> 17;
                row[pick / 64] ^= 1ull << pick % 64;
            }
            if (record[9] >> bit & 1 && !add(row)) return 0;
        }
    }
    return 1;
}

/* A record is a key, its result's bits, and which of them matter. 0 if they are too many. */
int fill(uint8_t *page, const uint8_t *records, int count) {
    for (int salt = 0; salt < 256; salt++) {
        if (!fits(records, count, salt)) continue;
        uint64_t bits[WORDS] = {[BITS / 64] = 1ull << BITS % 64};
        memset(page, 0, SALT);
        for (int bit = BITS - 1; bit >= 0; bit--) {
            uint64_t sum = 0;
            for (int word = 0; used[bit] && word < WORDS; word++) sum ^= rows[bit][word] & bits[word];
            bits[bit / 64] |= (uint64_t)__builtin_parityll(sum) << bit % 64;
            page[bit / 8] |= __builtin_parityll(sum) << bit % 8;
        }
        page[SALT] = salt;
        return 1;
    }
    return 0;
}
