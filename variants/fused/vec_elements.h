/* Three of the loads and stores of vec.h, from an ISA's load_elements and store_elements, which
 * widen and narrow m contiguous elements, and its unzip, which parts even lanes from odd ones. */

SPECIALISED vec_pair load_half(const element *p, const element *q, int64_t m) {
    return (vec_pair){load_elements(p, m), load_elements(q, m)};
}

SPECIALISED void store_half(element *p, element *q, vec_pair x, int64_t m, bool stream) {
    store_elements(p, x.a, m, stream);
    store_elements(q, x.b, m, stream);
}

SPECIALISED vec_pair load_adjacent(const element *p, int64_t m) {
    const vec low = load_elements(p, min_index(2 * m, LANES));
    return unzip(low, m == LANES ? load_elements(p + LANES, LANES) : low);
}
