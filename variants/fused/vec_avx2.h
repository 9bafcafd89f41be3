/* AVX2 with FMA and F16C. The contract is in vec.h. */
#include <immintrin.h>

#ifdef DTYPE_F64
#define LANES 4
#define OP(name) _mm256_##name##_pd
typedef __m256d vec;
#else
#define LANES 8
#define OP(name) _mm256_##name##_ps
typedef __m256 vec;
#endif
typedef struct {
    vec a, b;
} vec_pair;

#define vec_mul OP(mul)
#define vec_fma OP(fmadd)
#define vec_fms OP(fmsub)

/* Shuffles act within 128-bit halves, so the halves are exchanged first, or last. */
SPECIALISED vec_pair exchange_halves(vec x, vec y) {
    return (vec_pair){OP(permute2f128)(x, y, 0x20), OP(permute2f128)(x, y, 0x31)};
}

SPECIALISED vec_pair zip(vec a, vec b) {
    return exchange_halves(OP(unpacklo)(a, b), OP(unpackhi)(a, b));
}

SPECIALISED vec_pair unzip(vec low, vec high) {
    const vec_pair x = exchange_halves(low, high);
#ifdef DTYPE_F64
    return (vec_pair){_mm256_unpacklo_pd(x.a, x.b), _mm256_unpackhi_pd(x.a, x.b)};
#else
    return (vec_pair){_mm256_shuffle_ps(x.a, x.b, 0x88), _mm256_shuffle_ps(x.a, x.b, 0xdd)};
#endif
}

#if defined DTYPE_F16

SPECIALISED vec widen(const element *p) {
    return _mm256_cvtph_ps(_mm_loadu_si128((const void *)p));
}

SPECIALISED void narrow(element *p, vec x) {
    _mm_storeu_si128((void *)p, _mm256_cvtps_ph(x, _MM_FROUND_TO_NEAREST_INT));
}

#elif defined DTYPE_BF16

SPECIALISED vec widen(const element *p) {
    const __m256i words = _mm256_cvtepu16_epi32(_mm_loadu_si128((const void *)p));
    return _mm256_castsi256_ps(_mm256_slli_epi32(words, 16));
}

/* Adds just under half a unit, and one more if the top word is odd; nothing to a NaN. */
SPECIALISED void narrow(element *p, vec x) {
    const __m256i bits = _mm256_castps_si256(x);
    const __m256i odd = _mm256_and_si256(_mm256_srli_epi32(bits, 16), _mm256_set1_epi32(1));
    const __m256i is_number = _mm256_castps_si256(_mm256_cmp_ps(x, x, _CMP_ORD_Q));
    const __m256i nudge =
        _mm256_and_si256(_mm256_add_epi32(odd, _mm256_set1_epi32(0x7fff)), is_number);
    const __m256i tops = _mm256_srli_epi32(_mm256_add_epi32(bits, nudge), 16);
    _mm_storeu_si128((void *)p, _mm_packus_epi32(_mm256_castsi256_si128(tops),
                                                 _mm256_extracti128_si256(tops, 1)));
}

#else
#define widen OP(loadu)
#define narrow OP(storeu)
#endif

#include "fused/vec_unmasked.h"
