/* Seeded test data that is the same on every machine. */
#ifndef ROPELAB_TESTS_RANDOM_H
#define ROPELAB_TESTS_RANDOM_H

#include <stdint.h>

/* A 64-bit linear congruential generator with Knuth's constants; the top half of its state. */
static inline uint32_t draw(uint64_t *state) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)(*state >> 32);
}

static inline int64_t draw_below(uint64_t *state, int64_t limit) {
    return draw(state) % limit;
}

/* In [-1, 1), with all 53 bits in use. */
static inline double draw_signed(uint64_t *state) {
    const double high = draw(state) * 0x1p-31;
    return high + draw(state) * 0x1p-63 - 1;
}

#endif
