/* AVX-512's loads and stores of 16-bit elements, or words. Part of vec_avx512.h. */

/* Indices for permutations of words; lane l holds those of words 2l and 2l + 1. */
#define WORDS(first, second) ((first) | (second) << 16)
#define ZIP_HALVES(l) WORDS(l, (l) + 16)

SPECIALISED __m256i load_words(const element *p, int64_t m) {
    return m == LANES ? _mm256_loadu_si256((const void *)p)
                      : _mm512_castsi512_si256(load_bytes(p, 2 * m));
}

SPECIALISED void store_words(element *p, __m256i words, int64_t m, bool stream) {
    if (m == LANES && !stream)
        _mm256_storeu_si256((void *)p, words);
    else
        store_bytes(p, _mm512_castsi256_si512(words), 2 * m, stream);
}

#ifdef DTYPE_F16

#define narrow(x) _mm512_cvtps_ph(x, _MM_FROUND_TO_NEAREST_INT)
#define UNZIP(l) WORDS(4 * ((l) % 8) + (l) / 8, 4 * ((l) % 8) + (l) / 8 + 2)
#define ZIP_TWO(l) WORDS(l, (l) + 32)

SPECIALISED vec_pair load_half(const element *p, const element *q, int64_t m) {
    return (vec_pair){_mm512_cvtph_ps(load_words(p, m)), _mm512_cvtph_ps(load_words(q, m))};
}

SPECIALISED void store_half(element *p, element *q, vec_pair x, int64_t m, bool stream) {
    store_words(p, narrow(x.a), m, stream);
    store_words(q, narrow(x.b), m, stream);
}

SPECIALISED vec_pair load_adjacent(const element *p, int64_t m) {
    const __m512i halves = _mm512_permutexvar_epi16(EACH_LANE(UNZIP), load_bytes(p, 4 * m));
    return (vec_pair){_mm512_cvtph_ps(_mm512_castsi512_si256(halves)),
                      _mm512_cvtph_ps(_mm512_extracti64x4_epi64(halves, 1))};
}

SPECIALISED void store_adjacent(element *p, vec_pair x, int64_t m, bool stream) {
    const __m512i a = _mm512_castsi256_si512(narrow(x.a)), b = _mm512_castsi256_si512(narrow(x.b));
    store_bytes(p, _mm512_permutex2var_epi16(a, EACH_LANE(ZIP_TWO), b), 4 * m, stream);
}

#else

#define TOPS(l) WORDS(4 * (l) + 1, 4 * (l) + 3)
#define TO_TOP(l) WORDS(0, l)

/* Rounds 32 floats at once, by their top and bottom words. A top goes up if its bottom is past half
 * way, or half way with the top odd. The saturation and the maximum stop the NaNs 0x7fff and 0xffff
 * from wrapping round. */
SPECIALISED __m512i narrow_by_integers(vec_pair x) {
    const __m512i a = _mm512_castps_si512(x.a), b = _mm512_castps_si512(x.b);
    const __m512i one = _mm512_set1_epi16(1);
    const __m512i top = _mm512_permutex2var_epi16(a, EACH_LANE(TOPS), b);
    const __m512i bottom = _mm512_permutex2var_epi16(a, _mm512_sub_epi16(EACH_LANE(TOPS), one), b);
    const __m512i sticky = _mm512_ternarylogic_epi32(bottom, top, one, 0xf8); /* x | (y & z) */
    const __mmask32 up = _mm512_cmpgt_epu16_mask(sticky, _mm512_set1_epi16(INT16_MIN));
    return _mm512_mask_max_epu16(top, up, top, _mm512_adds_epi16(top, one));
}

/* The words of .a, then those of .b. vcvtne2ps2bf16 flushes subnormals, so its result is kept only
 * if none of the m lanes has a zero exponent. It is written in assembly so that the compiler is not
 * told that the CPU has it. */
SPECIALISED __m512i narrow(vec_pair x, int64_t m) {
    if (__builtin_expect(__builtin_cpu_supports("avx512bf16") != 0, 1)) {
        __m512i words;
        __asm__ volatile("vcvtne2ps2bf16 %1, %2, %0" : "=v"(words) : "v"(x.a), "v"(x.b));
        const __mmask32 lanes = (__mmask32)(FIRST(m) << LANES | FIRST(m));
        const __mmask32 tiny =
            _mm512_mask_testn_epi16_mask(lanes, words, _mm512_set1_epi16(0x7f80));
        if (__builtin_expect(_kortestz_mask32_u8(tiny, tiny), 1))
            return words;
    }
    return narrow_by_integers(x);
}

SPECIALISED vec widen(__m256i words) {
    return _mm512_castsi512_ps(_mm512_maskz_permutexvar_epi16(0xaaaaaaaa, EACH_LANE(TO_TOP),
                                                              _mm512_castsi256_si512(words)));
}

SPECIALISED vec_pair load_half(const element *p, const element *q, int64_t m) {
    return (vec_pair){widen(load_words(p, m)), widen(load_words(q, m))};
}

SPECIALISED void store_half(element *p, element *q, vec_pair x, int64_t m, bool stream) {
    const __m512i halves = narrow(x, m);
    store_words(p, _mm512_castsi512_si256(halves), m, stream);
    store_words(q, _mm512_extracti64x4_epi64(halves, 1), m, stream);
}

SPECIALISED vec_pair load_adjacent(const element *p, int64_t m) {
    const __m512i pairs = load_bytes(p, 4 * m);
    return (vec_pair){_mm512_castsi512_ps(_mm512_slli_epi32(pairs, 16)),
                      _mm512_castsi512_ps(_mm512_and_si512(pairs, _mm512_set1_epi32(-0x10000)))};
}

SPECIALISED void store_adjacent(element *p, vec_pair x, int64_t m, bool stream) {
    store_bytes(p, _mm512_permutexvar_epi16(EACH_LANE(ZIP_HALVES), narrow(x, m)), 4 * m, stream);
}

#endif
