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

#ifdef ELEMENT_IS_NARROW
#include "fused/vec_avx2_narrow.h"
#else

SPECIALISED vec_pair load_half(const element *p, const element *q, int64_t m) {
    return (vec_pair){vec_load(p, m), vec_load(q, m)};
}

SPECIALISED void store_half(element *p, element *q, vec_pair x, int64_t m, bool stream) {
    vec_store(p, x.a, m, stream);
    vec_store(q, x.b, m, stream);
}

/* Shuffles act within 128-bit halves, so the halves are exchanged first, or last. */
SPECIALISED vec_pair exchange_halves(vec x, vec y) {
    return (vec_pair){OP(permute2f128)(x, y, 0x20), OP(permute2f128)(x, y, 0x31)};
}

SPECIALISED vec_pair load_adjacent(const element *p, int64_t m) {
    const vec low = vec_load(p, min_index(2 * m, LANES));
    const vec_pair x = exchange_halves(low, m == LANES ? vec_load(p + LANES, LANES) : low);
#ifdef DTYPE_F64
    return (vec_pair){_mm256_unpacklo_pd(x.a, x.b), _mm256_unpackhi_pd(x.a, x.b)};
#else
    return (vec_pair){_mm256_shuffle_ps(x.a, x.b, 0x88), _mm256_shuffle_ps(x.a, x.b, 0xdd)};
#endif
}

SPECIALISED void store_adjacent(element *p, vec_pair x, int64_t m, bool stream) {
    const vec_pair zipped = exchange_halves(OP(unpacklo)(x.a, x.b), OP(unpackhi)(x.a, x.b));
    vec_store(p, zipped.a, min_index(2 * m, LANES), stream);
    if (m == LANES)
        vec_store(p + LANES, zipped.b, LANES, stream);
}

#endif
