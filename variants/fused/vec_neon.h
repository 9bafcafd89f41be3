/* AArch64 Advanced SIMD. The contract is in vec.h. */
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

SPECIALISED vec_pair zip(vec a, vec b) {
    return (vec_pair){OP(vzip1)(a, b), OP(vzip2)(a, b)};
}

SPECIALISED vec_pair unzip(vec low, vec high) {
    return (vec_pair){OP(vuzp1)(low, high), OP(vuzp2)(low, high)};
}

#if defined DTYPE_F16

SPECIALISED vec widen(const element *p) {
    return vcvt_f32_f16(vreinterpret_f16_u16(vld1_u16(p)));
}

SPECIALISED void narrow(element *p, vec x) {
    vst1_u16(p, vreinterpret_u16_f16(vcvt_f16_f32(x)));
}

#elif defined DTYPE_BF16

SPECIALISED vec widen(const element *p) {
    return vreinterpretq_f32_u32(vshll_n_u16(vld1_u16(p), 16));
}

/* Adds just under half a unit, and one more if the top word is odd; nothing to a NaN. */
SPECIALISED void narrow(element *p, vec x) {
    const uint32x4_t bits = vreinterpretq_u32_f32(x);
    const uint32x4_t odd = vandq_u32(vshrq_n_u32(bits, 16), vdupq_n_u32(1));
    const uint32x4_t nudge = vandq_u32(vaddq_u32(odd, vdupq_n_u32(0x7fff)), vceqq_f32(x, x));
    vst1_u16(p, vaddhn_u32(bits, nudge));
}

#else
#define widen OP(vld1)
#define narrow OP(vst1)
#endif

#include "fused/vec_unmasked.h"
