/* AVX-512 F, BW, DQ and VL. The contract is in vec.h. Partial vectors are masked. */
#include <immintrin.h>

#ifdef DTYPE_F64
#define LANES 8
#define OP(name) _mm512_##name##_pd
typedef __m512d vec;
#else
#define LANES 16
#define OP(name) _mm512_##name##_ps
typedef __m512 vec;
#endif
typedef struct {
    vec a, b;
} vec_pair;

#define vec_mul OP(mul)
#define vec_fma OP(fmadd)
#define vec_fms OP(fmsub)

/* A mask of the first m lanes, for m <= 32. */
#define FIRST(m) ((1ULL << (m)) - 1)
#define LANE_MASK(m) (FIRST(m) & FIRST(LANES))

SPECIALISED vec vec_load(const real *p, int64_t m) {
    return m == LANES ? OP(loadu)(p) : OP(maskz_loadu)(LANE_MASK(m), p);
}

SPECIALISED void vec_store(real *p, vec x, int64_t m) {
    if (m == LANES)
        OP(storeu)(p, x);
    else
        OP(mask_storeu)(p, LANE_MASK(m), x);
}

#ifndef ELEMENT_IS_NARROW

/* Indices into two vectors laid end to end, as wide as a lane. */
#ifdef DTYPE_F64
#define INDICES(f) _mm512_setr_epi64(f(0), f(1), f(2), f(3), f(4), f(5), f(6), f(7))
#else
#define INDICES(f)                                                                              \
    _mm512_setr_epi32(f(0), f(1), f(2), f(3), f(4), f(5), f(6), f(7), f(8), f(9), f(10), f(11), \
                      f(12), f(13), f(14), f(15))
#endif
#define EVEN(l) (2 * (l))
#define ODD(l) (2 * (l) + 1)
#define ZIP_LOW(l) ((l) / 2 + (l) % 2 * LANES)
#define ZIP_HIGH(l) (ZIP_LOW(l) + LANES / 2)

SPECIALISED vec_pair load_half(const element *p, const element *q, int64_t m) {
    return (vec_pair){vec_load(p, m), vec_load(q, m)};
}

SPECIALISED void store_half(element *p, element *q, vec_pair x, int64_t m) {
    vec_store(p, x.a, m);
    vec_store(q, x.b, m);
}

SPECIALISED vec_pair load_adjacent(const element *p, int64_t m) {
    const vec low = vec_load(p, min_index(2 * m, LANES));
    const vec high = 2 * m > LANES ? vec_load(p + LANES, 2 * m - LANES) : low;
    return (vec_pair){OP(permutex2var)(low, INDICES(EVEN), high),
                      OP(permutex2var)(low, INDICES(ODD), high)};
}

SPECIALISED void store_adjacent(element *p, vec_pair x, int64_t m) {
    vec_store(p, OP(permutex2var)(x.a, INDICES(ZIP_LOW), x.b), min_index(2 * m, LANES));
    if (2 * m > LANES)
        vec_store(p + LANES, OP(permutex2var)(x.a, INDICES(ZIP_HIGH), x.b), 2 * m - LANES);
}

#else

/* Indices of 16-bit words: f(l) for word 2l and g(l) for word 2l + 1. */
#define TWO_WORDS(f, g, l) (f(l) | g(l) << 16)
#define FOUR_LANES(f, g, l) \
    TWO_WORDS(f, g, l), TWO_WORDS(f, g, (l) + 1), TWO_WORDS(f, g, (l) + 2), TWO_WORDS(f, g, (l) + 3)
#define WORDS(f, g)                                                                    \
    ((__m512i)(__v16si){FOUR_LANES(f, g, 0), FOUR_LANES(f, g, 4), FOUR_LANES(f, g, 8), \
                        FOUR_LANES(f, g, 12)})
#define SAME(l) (l)

SPECIALISED __m256i load_words(const element *p, int64_t m) {
    return m == LANES ? _mm256_loadu_si256((const void *)p)
                      : _mm256_maskz_loadu_epi16(LANE_MASK(m), p);
}

SPECIALISED void store_words(element *p, __m256i words, int64_t m) {
    if (m == LANES)
        _mm256_storeu_si256((void *)p, words);
    else
        _mm256_mask_storeu_epi16(p, LANE_MASK(m), words);
}

/* An adjacent pair of 16-bit elements is moved as one 32-bit lane. */
SPECIALISED __m512i load_word_pairs(const element *p, int64_t m) {
    return _mm512_castps_si512(vec_load((const void *)p, m));
}

SPECIALISED void store_word_pairs(element *p, __m512i pairs, int64_t m) {
    vec_store((void *)p, _mm512_castsi512_ps(pairs), m);
}

#ifdef DTYPE_F16

#define narrow(x) _mm512_cvtps_ph(x, _MM_FROUND_TO_NEAREST_INT)
#define UNZIP_FIRST(l) (4 * ((l) % 8) + (l) / 8)
#define UNZIP_SECOND(l) (UNZIP_FIRST(l) + 2)
#define OF_SECOND(l) ((l) + 32)

SPECIALISED vec_pair load_half(const element *p, const element *q, int64_t m) {
    return (vec_pair){_mm512_cvtph_ps(load_words(p, m)), _mm512_cvtph_ps(load_words(q, m))};
}

SPECIALISED void store_half(element *p, element *q, vec_pair x, int64_t m) {
    store_words(p, narrow(x.a), m);
    store_words(q, narrow(x.b), m);
}

SPECIALISED vec_pair load_adjacent(const element *p, int64_t m) {
    const __m512i halves =
        _mm512_permutexvar_epi16(WORDS(UNZIP_FIRST, UNZIP_SECOND), load_word_pairs(p, m));
    return (vec_pair){_mm512_cvtph_ps(_mm512_castsi512_si256(halves)),
                      _mm512_cvtph_ps(_mm512_extracti64x4_epi64(halves, 1))};
}

SPECIALISED void store_adjacent(element *p, vec_pair x, int64_t m) {
    const __m512i a = _mm512_castsi256_si512(narrow(x.a)), b = _mm512_castsi256_si512(narrow(x.b));
    store_word_pairs(p, _mm512_permutex2var_epi16(a, WORDS(SAME, OF_SECOND), b), m);
}

#else

/* The top words of the floats: all of .a and then all of .b, or the two in turn. */
#define TOP_FIRST(l) (4 * (l) + 1)
#define TOP_SECOND(l) (4 * (l) + 3)
#define TOP_OF_A(l) (2 * (l) + 1)
#define TOP_OF_B(l) (2 * (l) + 33)

/* Rounds 32 floats at once, by their top and bottom words; vcvtneps2bf16 would flush subnormals.
 * A top goes up if its bottom is past half way, or half way with the top odd. The saturation and
 * the maximum stop the NaNs 0x7fff and 0xffff from wrapping round. */
SPECIALISED __m512i narrow(vec_pair x, __m512i tops) {
    const __m512i a = _mm512_castps_si512(x.a), b = _mm512_castps_si512(x.b);
    const __m512i one = _mm512_set1_epi16(1);
    const __m512i top = _mm512_permutex2var_epi16(a, tops, b);
    const __m512i bottom = _mm512_permutex2var_epi16(a, _mm512_sub_epi16(tops, one), b);
    const __m512i sticky = _mm512_ternarylogic_epi32(bottom, top, one, 0xf8); /* x | (y & z) */
    const __mmask32 up = _mm512_cmpgt_epu16_mask(sticky, _mm512_set1_epi16(INT16_MIN));
    return _mm512_mask_max_epu16(top, up, top, _mm512_adds_epi16(top, one));
}

SPECIALISED vec widen(__m256i words) {
    return _mm512_castsi512_ps(_mm512_maskz_permutexvar_epi16(0xaaaaaaaa, WORDS(SAME, SAME),
                                                              _mm512_castsi256_si512(words)));
}

SPECIALISED vec_pair load_half(const element *p, const element *q, int64_t m) {
    return (vec_pair){widen(load_words(p, m)), widen(load_words(q, m))};
}

SPECIALISED void store_half(element *p, element *q, vec_pair x, int64_t m) {
    const __m512i halves = narrow(x, WORDS(TOP_FIRST, TOP_SECOND));
    store_words(p, _mm512_castsi512_si256(halves), m);
    store_words(q, _mm512_extracti64x4_epi64(halves, 1), m);
}

SPECIALISED vec_pair load_adjacent(const element *p, int64_t m) {
    const __m512i pairs = load_word_pairs(p, m);
    return (vec_pair){_mm512_castsi512_ps(_mm512_slli_epi32(pairs, 16)),
                      _mm512_castsi512_ps(_mm512_and_si512(pairs, _mm512_set1_epi32(-0x10000)))};
}

SPECIALISED void store_adjacent(element *p, vec_pair x, int64_t m) {
    store_word_pairs(p, narrow(x, WORDS(TOP_OF_A, TOP_OF_B)), m);
}

#endif
#endif
