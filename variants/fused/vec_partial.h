/* The loads and stores of vec.h, from an ISA's versions for whole vectors. A partial vector
 * goes through the stack. */
#include <string.h>

SPECIALISED vec vec_load(const real *p, int64_t m) {
    vec x = {0};
    memcpy(&x, p, m * sizeof(real));
    return x;
}

SPECIALISED void vec_store(real *p, vec x, int64_t m, bool stream) {
    if (m == LANES)
        store_whole(p, x, stream);
    else
        memcpy(p, &x, m * sizeof(real));
}

SPECIALISED vec_pair load_half(const element *p, const element *q, int64_t m) {
    if (m == LANES)
        return load_whole_half(p, q);
    element a[LANES] = {0}, b[LANES] = {0};
    return load_whole_half(memcpy(a, p, m * sizeof *p), memcpy(b, q, m * sizeof *q));
}

SPECIALISED vec_pair load_adjacent(const element *p, int64_t m) {
    if (m == LANES)
        return load_whole_adjacent(p);
    element pairs[2 * LANES] = {0};
    return load_whole_adjacent(memcpy(pairs, p, 2 * m * sizeof *p));
}

SPECIALISED void store_half(element *p, element *q, vec_pair x, int64_t m, bool stream) {
    if (m == LANES) {
        store_whole_half(p, q, x, stream);
        return;
    }
    element a[LANES], b[LANES];
    store_whole_half(a, b, x, false);
    memcpy(p, a, m * sizeof *p);
    memcpy(q, b, m * sizeof *q);
}

SPECIALISED void store_adjacent(element *p, vec_pair x, int64_t m, bool stream) {
    if (m == LANES) {
        store_whole_adjacent(p, x, stream);
        return;
    }
    element pairs[2 * LANES];
    store_whole_adjacent(pairs, x, false);
    memcpy(p, pairs, 2 * m * sizeof *p);
}
