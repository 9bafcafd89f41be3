#include "call/dispatch.h"

#ifdef __aarch64__
#define EACH_ISA(X) X(scalar, ROPELAB_SCALAR) X(neon, ROPELAB_NEON)
#else
#define EACH_ISA(X) X(scalar, ROPELAB_SCALAR) X(avx2, ROPELAB_AVX2) X(avx512, ROPELAB_AVX512)
#endif

#define EACH_DTYPE(X, isa, ISA)    \
    X(isa##_f32, ISA, ROPELAB_F32) \
    X(isa##_f64, ISA, ROPELAB_F64) \
    X(isa##_f16, ISA, ROPELAB_F16) \
    X(isa##_bf16, ISA, ROPELAB_BF16)

#define DECLARE(suffix, isa, dtype)      \
    walk_function ropelab_walk_##suffix; \
    token_angles_function ropelab_token_angles_##suffix;
#define DECLARE_ISA(isa, ISA) EACH_DTYPE(DECLARE, isa, ISA)
EACH_ISA(DECLARE_ISA)

#define ENTRY(suffix, isa, dtype) \
    [isa][dtype] = {ropelab_walk_##suffix, ropelab_token_angles_##suffix},
#define ENTRIES(isa, ISA) EACH_DTYPE(ENTRY, isa, ISA)
static const kernel kernels[ROPELAB_ISAS][ROPELAB_DTYPES] = {EACH_ISA(ENTRIES)};

const kernel *ropelab_kernel_of(const ropelab_call *call) {
    return &kernels[call->isa == ROPELAB_BEST_ISA ? ropelab_best_isa() : call->isa][call->q.dtype];
}

bool ropelab_isa_runs_here(ropelab_isa isa) {
    switch (isa) {
    case ROPELAB_BEST_ISA:
    case ROPELAB_SCALAR:
#ifdef __aarch64__
    case ROPELAB_NEON:
        return true;
#else
        return true;
    case ROPELAB_AVX2: /* every CPU with both has F16C, which clang 14 cannot ask about */
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    case ROPELAB_AVX512:
        return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
               __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
#endif
    default:
        return false;
    }
}

ropelab_isa ropelab_best_isa(void) {
    return ropelab_isa_runs_here(ROPELAB_AVX512) ? ROPELAB_AVX512
           : ropelab_isa_runs_here(ROPELAB_AVX2) ? ROPELAB_AVX2
           : ropelab_isa_runs_here(ROPELAB_NEON) ? ROPELAB_NEON
                                                 : ROPELAB_SCALAR;
}

ropelab_recipe ropelab_own_recipe(ropelab_form form) {
    switch (form) {
    case ROPELAB_MATRIX:
        return ROPELAB_F64_POWER;
    case ROPELAB_SPLIT:
        return ROPELAB_F32_EXP;
    case ROPELAB_STACKED:
    case ROPELAB_BROADCAST:
        return ROPELAB_F32_POWER;
    default:
        return ROPELAB_EXACT;
    }
}
