/* AVX-512's loads and stores of f16. Part of vec_avx512.h. */

#define narrow(x) _mm512_cvtps_ph(x, _MM_FROUND_TO_NEAREST_INT)
#define ZIP_TWO(l) WORDS(l, (l) + 32)

SPECIALISED vec load_widened(const element *p, int64_t m) {
    return _mm512_cvtph_ps(load_256(p, 2 * m));
}

SPECIALISED vec_pair load_half(const element *p, const element *q, int64_t m) {
    return (vec_pair){load_widened(p, m), load_widened(q, m)};
}

SPECIALISED void store_half(element *p, element *q, vec_pair x, int64_t m, bool stream) {
    store_256(p, narrow(x.a), 2 * m, stream);
    store_256(q, narrow(x.b), 2 * m, stream);
}

SPECIALISED vec_pair load_adjacent(const element *p, int64_t m) {
    const vec low = load_widened(p, min_index(2 * m, LANES));
    return unzip(low, m == LANES ? load_widened(p + LANES, LANES) : low);
}

SPECIALISED void store_adjacent(element *p, vec_pair x, int64_t m, bool stream) {
    const __m512i a = _mm512_castsi256_si512(narrow(x.a)), b = _mm512_castsi256_si512(narrow(x.b));
    store_512(p, _mm512_permutex2var_epi16(a, EACH_LANE(ZIP_TWO), b), 4 * m, stream);
}
