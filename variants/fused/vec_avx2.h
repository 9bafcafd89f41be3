/* AVX2 with FMA and F16C. The contract is in vec.h. */
#include "fused/bytes_x86.h"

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

SPECIALISED vec vec_load(const real *p, int64_t m) {
    return (vec)load_256(p, m * (int64_t)sizeof(real));
}

SPECIALISED void vec_store(real *p, vec x, int64_t m, bool stream) {
    store_256(p, (__m256i)x, m * (int64_t)sizeof(real), stream);
}

#ifdef DTYPE_BF16
#include "fused/vec_avx2_bf16.h"
#else

/* Shuffles act within 128-bit halves, so the halves are exchanged first, or last. */
SPECIALISED vec_pair exchange_halves(vec x, vec y) {
    return (vec_pair){OP(permute2f128)(x, y, 0x20), OP(permute2f128)(x, y, 0x31)};
}

SPECIALISED vec_pair unzip(vec low, vec high) {
    const vec_pair x = exchange_halves(low, high);
#ifdef DTYPE_F64
    return (vec_pair){_mm256_unpacklo_pd(x.a, x.b), _mm256_unpackhi_pd(x.a, x.b)};
#else
    return (vec_pair){_mm256_shuffle_ps(x.a, x.b, 0x88), _mm256_shuffle_ps(x.a, x.b, 0xdd)};
#endif
}

#ifdef DTYPE_F16
#define narrow(x) _mm256_cvtps_ph(x, _MM_FROUND_TO_NEAREST_INT)
#define load_elements(p, m) _mm256_cvtph_ps(load_128(p, 2 * (m)))
#define store_elements(p, x, m, stream) store_128(p, narrow(x), 2 * (m), stream)

SPECIALISED void store_adjacent(element *p, vec_pair x, int64_t m, bool stream) {
    const __m128i a = narrow(x.a), b = narrow(x.b);
    store_128(p, _mm_unpacklo_epi16(a, b), min_index(4 * m, 16), stream);
    if (m == LANES)
        store_128(p + LANES, _mm_unpackhi_epi16(a, b), 16, stream);
}
#else
#define load_elements vec_load
#define store_elements vec_store

SPECIALISED void store_adjacent(element *p, vec_pair x, int64_t m, bool stream) {
    const vec_pair zipped = exchange_halves(OP(unpacklo)(x.a, x.b), OP(unpackhi)(x.a, x.b));
    vec_store(p, zipped.a, min_index(2 * m, LANES), stream);
    if (m == LANES)
        vec_store(p + LANES, zipped.b, LANES, stream);
}
#endif

#include "fused/vec_elements.h"
#endif
