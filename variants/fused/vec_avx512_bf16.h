/* AVX-512 for bf16. Part of vec_avx512.h. A vector is two registers, since one instruction narrows
 * two, and its result is then a whole line of the output. */

#define LANES 32
typedef struct {
    __m512 low, high; /* lanes 0 to 15, and 16 to 31 */
} vec;
typedef struct {
    vec a, b;
} vec_pair;

SPECIALISED vec vec_mul(vec x, vec y) {
    return (vec){_mm512_mul_ps(x.low, y.low), _mm512_mul_ps(x.high, y.high)};
}

SPECIALISED vec vec_fma(vec x, vec y, vec z) {
    return (vec){_mm512_fmadd_ps(x.low, y.low, z.low), _mm512_fmadd_ps(x.high, y.high, z.high)};
}

SPECIALISED vec vec_fms(vec x, vec y, vec z) {
    return (vec){_mm512_fmsub_ps(x.low, y.low, z.low), _mm512_fmsub_ps(x.high, y.high, z.high)};
}

SPECIALISED vec vec_load(const real *p, int64_t m) {
    const __m512 low = (__m512)load_512(p, min_index(4 * m, 64));
    return (vec){low, m == LANES ? _mm512_loadu_ps(p + 16) : low};
}

SPECIALISED void vec_store(real *p, vec x, int64_t m, bool stream) {
    store_512(p, (__m512i)x.low, min_index(4 * m, 64), stream);
    if (m == LANES)
        store_512(p + 16, (__m512i)x.high, 64, stream);
}

#define TOPS(l) WORDS(4 * (l) + 1, 4 * (l) + 3)
#define TO_TOP(l) WORDS(0, l)
#define ZIP_HALVES(l) WORDS(l, (l) + 16)

/* Rounds 32 floats at once, by their top and bottom words. A top goes up if its bottom is past half
 * way, or half way with the top odd. The saturation and the maximum stop the NaNs 0x7fff and 0xffff
 * from wrapping round. */
SPECIALISED __m512i narrow_by_integers(__m512 x, __m512 y) {
    const __m512i a = _mm512_castps_si512(x), b = _mm512_castps_si512(y);
    const __m512i one = _mm512_set1_epi16(1);
    const __m512i top = _mm512_permutex2var_epi16(a, EACH_LANE(TOPS), b);
    const __m512i bottom = _mm512_permutex2var_epi16(a, _mm512_sub_epi16(EACH_LANE(TOPS), one), b);
    const __m512i sticky = _mm512_ternarylogic_epi32(bottom, top, one, 0xf8); /* x | (y & z) */
    const __mmask32 up = _mm512_cmpgt_epu16_mask(sticky, _mm512_set1_epi16(INT16_MIN));
    return _mm512_mask_max_epu16(top, up, top, _mm512_adds_epi16(top, one));
}

/* The words of x, then those of y. vcvtne2ps2bf16 flushes subnormals, so its result is kept only if
 * none of the first m of each has a zero exponent. It is written in assembly so that the compiler
 * is not told that the CPU has it. */
SPECIALISED __m512i narrow(__m512 x, __m512 y, int64_t m) {
    if (__builtin_expect(__builtin_cpu_supports("avx512bf16") != 0, 1)) {
        __m512i words;
        __asm__ volatile("vcvtne2ps2bf16 %1, %2, %0" : "=v"(words) : "v"(x), "v"(y));
        const __mmask32 lanes = ((1U << m) - 1) * 0x10001;
        const __mmask32 tiny =
            _mm512_mask_testn_epi16_mask(lanes, words, _mm512_set1_epi16(0x7f80));
        if (__builtin_expect(_kortestz_mask32_u8(tiny, tiny), 1))
            return words;
    }
    return narrow_by_integers(x, y);
}

SPECIALISED __m512 widen(__m256i words) {
    return _mm512_castsi512_ps(_mm512_maskz_permutexvar_epi16(0xaaaaaaaa, EACH_LANE(TO_TOP),
                                                              _mm512_castsi256_si512(words)));
}

SPECIALISED vec load_widened(const element *p, int64_t m) {
    const __m512 low = widen(load_256(p, min_index(2 * m, 32)));
    return (vec){low, m == LANES ? widen(load_256(p + 16, 32)) : low};
}

SPECIALISED vec_pair load_half(const element *p, const element *q, int64_t m) {
    return (vec_pair){load_widened(p, m), load_widened(q, m)};
}

SPECIALISED void store_half(element *p, element *q, vec_pair x, int64_t m, bool stream) {
    if (m == LANES) {
        store_512(p, narrow(x.a.low, x.a.high, 16), 64, stream);
        store_512(q, narrow(x.b.low, x.b.high, 16), 64, stream);
        return;
    }
    const __m512i halves = narrow(x.a.low, x.b.low, m);
    store_256(p, _mm512_castsi512_si256(halves), 2 * m, stream);
    store_256(q, _mm512_extracti64x4_epi64(halves, 1), 2 * m, stream);
}

/* An adjacent pair fills the bits of one float. */
SPECIALISED vec_pair load_adjacent(const element *p, int64_t m) {
    const vec pairs = vec_load((const void *)p, m);
    const __m512i low = _mm512_castps_si512(pairs.low), high = _mm512_castps_si512(pairs.high);
    const __m512i top = _mm512_set1_epi32(-0x10000);
    return (vec_pair){{(__m512)_mm512_slli_epi32(low, 16), (__m512)_mm512_slli_epi32(high, 16)},
                      {(__m512)_mm512_and_si512(low, top), (__m512)_mm512_and_si512(high, top)}};
}

SPECIALISED void store_pairs(element *p, __m512 a, __m512 b, int64_t m, bool stream) {
    store_512(p, _mm512_permutexvar_epi16(EACH_LANE(ZIP_HALVES), narrow(a, b, m)), 4 * m, stream);
}

SPECIALISED void store_adjacent(element *p, vec_pair x, int64_t m, bool stream) {
    store_pairs(p, x.a.low, x.b.low, min_index(m, 16), stream);
    if (m == LANES)
        store_pairs(p + 32, x.a.high, x.b.high, 16, stream);
}
