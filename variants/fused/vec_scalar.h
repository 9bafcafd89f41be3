/* One lane. The contract is in vec.h. */
#include "element.h"

#define LANES 1
typedef real vec;
typedef struct {
    vec a, b;
} vec_pair;

#if defined DTYPE_F16
#define widen f16_widen
#define narrow f16_narrow
#elif defined DTYPE_BF16
#define widen bf16_widen
#define narrow bf16_narrow
#else
#define widen(x) (x)
#define narrow(x) (x)
#endif

#define stream_fence() ((void)0)
#define vec_fma real_fma
#define vec_mul(x, y) ((x) * (y))
#define vec_fms(x, y, z) real_fma(x, y, -(z))

static inline vec vec_load(const real *p, int64_t m) {
    (void)m;
    vec x;
    memcpy(&x, p, sizeof x);
    return x;
}

static inline void vec_store(real *p, vec x, int64_t m, bool stream) {
    (void)m, (void)stream;
    memcpy(p, &x, sizeof x);
}

static inline vec_pair load_half(const element *p, const element *q, int64_t m) {
    (void)m;
    return (vec_pair){widen(*p), widen(*q)};
}

static inline void store_half(element *p, element *q, vec_pair x, int64_t m, bool stream) {
    (void)m, (void)stream;
    *p = narrow(x.a);
    *q = narrow(x.b);
}

static inline vec_pair load_adjacent(const element *p, int64_t m) {
    return load_half(p, p + 1, m);
}

static inline void store_adjacent(element *p, vec_pair x, int64_t m, bool stream) {
    store_half(p, p + 1, x, m, stream);
}
