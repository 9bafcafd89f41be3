/* AArch64 Advanced SIMD. The contract is in vec.h. Arm cores notice whole-line writes and stream
 * them unasked, so the `stream` flags do nothing. */
#include <arm_neon.h>

#ifdef DTYPE_F64
#define LANES 2
#define OP(name) name##q_f64
typedef float64x2_t vec;
#else
#define LANES 4
#define OP(name) name##q_f32
typedef float32x4_t vec;
#endif
typedef struct {
    vec a, b;
} vec_pair;

#define vec_mul OP(vmul)
#define vec_fma(x, y, z) OP(vfma)(z, x, y)
#define vec_fms(x, y, z) OP(vfma)(OP(vneg)(z), x, y)
#define stream_fence() ((void)0)

/* MOVE names the loads and stores of LANES elements, and `two_moved` is what vld2 gives. */
#if defined DTYPE_F64
typedef float64x2x2_t two_moved;
#elif defined DTYPE_F32
typedef float32x4x2_t two_moved;
#else
typedef uint16x4x2_t two_moved;
#endif

#if defined DTYPE_F16
#define MOVE(name) name##_u16
#define widen(words) vcvt_f32_f16(vreinterpret_f16_u16(words))
#define narrow(x) vreinterpret_u16_f16(vcvt_f16_f32(x))
#elif defined DTYPE_BF16
#define MOVE(name) name##_u16
#define widen(words) vreinterpretq_f32_u32(vshll_n_u16(words, 16))

/* Adds just under half a unit, and one more if the top word is odd; nothing to a NaN. */
SPECIALISED uint16x4_t narrow(vec x) {
    const uint32x4_t bits = vreinterpretq_u32_f32(x);
    const uint32x4_t odd = vandq_u32(vshrq_n_u32(bits, 16), vdupq_n_u32(1));
    return vaddhn_u32(bits, vandq_u32(vaddq_u32(odd, vdupq_n_u32(0x7fff)), vceqq_f32(x, x)));
}
#else
#define MOVE OP
#define widen(x) (x)
#define narrow(x) (x)
#endif

SPECIALISED void store_whole(real *p, vec x, bool stream) {
    (void)stream;
    OP(vst1)(p, x);
}

SPECIALISED vec_pair load_whole_half(const element *p, const element *q) {
    return (vec_pair){widen(MOVE(vld1)(p)), widen(MOVE(vld1)(q))};
}

SPECIALISED void store_whole_half(element *p, element *q, vec_pair x, bool stream) {
    (void)stream;
    MOVE(vst1)(p, narrow(x.a));
    MOVE(vst1)(q, narrow(x.b));
}

SPECIALISED vec_pair load_whole_adjacent(const element *p) {
    const two_moved x = MOVE(vld2)(p);
    return (vec_pair){widen(x.val[0]), widen(x.val[1])};
}

SPECIALISED void store_whole_adjacent(element *p, vec_pair x, bool stream) {
    (void)stream;
    const two_moved narrowed = {{narrow(x.a), narrow(x.b)}};
    MOVE(vst2)(p, narrowed);
}

#include "fused/vec_partial.h"
