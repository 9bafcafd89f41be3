/* The loads and stores of vec.h for an ISA without cheap masks, from four operations on whole
 * vectors: widen and narrow LANES elements, and unzip and zip a pair of vectors. A partial vector
 * goes through the stack. */
#include <string.h>

SPECIALISED vec vec_load(const real *p, int64_t m) {
    vec x = {0};
    memcpy(&x, p, m * sizeof(real));
    return x;
}

SPECIALISED void vec_store(real *p, vec x, int64_t m) {
    memcpy(p, &x, m * sizeof(real));
}

SPECIALISED vec load_elements(const element *p, int64_t m) {
    element whole[LANES] = {0};
    return widen(m == LANES ? p : memcpy(whole, p, m * sizeof(element)));
}

SPECIALISED void store_elements(element *p, vec x, int64_t m) {
    element whole[LANES];
    narrow(m == LANES ? p : whole, x);
    if (m != LANES)
        memcpy(p, whole, m * sizeof(element));
}

SPECIALISED vec_pair load_half(const element *p, const element *q, int64_t m) {
    return (vec_pair){load_elements(p, m), load_elements(q, m)};
}

SPECIALISED void store_half(element *p, element *q, vec_pair x, int64_t m) {
    store_elements(p, x.a, m);
    store_elements(q, x.b, m);
}

SPECIALISED vec_pair load_adjacent(const element *p, int64_t m) {
    const vec low = load_elements(p, min_index(2 * m, LANES));
    return unzip(low, 2 * m > LANES ? load_elements(p + LANES, 2 * m - LANES) : low);
}

SPECIALISED void store_adjacent(element *p, vec_pair x, int64_t m) {
    const vec_pair zipped = zip(x.a, x.b);
    store_elements(p, zipped.a, min_index(2 * m, LANES));
    if (2 * m > LANES)
        store_elements(p + LANES, zipped.b, 2 * m - LANES);
}
