/* The files in forms/, fused/ and kernel/, and angles/exact.c and fill.c, are compiled once per ISA
 * and dtype, with -DINSTANCE_SUFFIX=<isa>_<dtype> and -DDTYPE_<DTYPE>. These are an instance's
 * types and sizes. */
#ifndef ROPELAB_KERNEL_INSTANCE_H
#define ROPELAB_KERNEL_INSTANCE_H

#include "ropelab.h"

#include <math.h>

/* An `element` is what a tensor stores, and a `real` is what the arithmetic uses. */
#if defined DTYPE_F64
typedef double element, real;
#define REAL_DTYPE ROPELAB_F64
#define real_fma fma
#else
typedef float real;
#define REAL_DTYPE ROPELAB_F32
#define real_fma fmaf
#if defined DTYPE_F32
typedef float element;
#else
typedef uint16_t element;
#define ELEMENT_IS_NARROW
#endif
#endif

/* Gives a function's symbol the instance's suffix. */
#define INSTANCE(name) INSTANCE_EXPAND(name, INSTANCE_SUFFIX)
#define INSTANCE_EXPAND(name, suffix) INSTANCE_PASTE(name, suffix)
#define INSTANCE_PASTE(name, suffix) ropelab_##name##_##suffix

/* For a body that is specialised by its callers' constant arguments. Instrumenting every copy
 * would take a sanitizer minutes, so there the copies share one body. */
#ifdef ROPELAB_SANITIZED
#define SPECIALISED static inline
#else
#define SPECIALISED static inline __attribute__((always_inline))
#endif

/* Elements in a cache line. */
#define LINE (64 / (int)sizeof(element))

/* A row holds at most ROW_PAIRS pairs; wider heads are rotated in pieces. */
#define ROW_PAIRS 256

/* A tile of one head takes 8 KiB, so that its input, output and angles fit a first-level cache. */
#define TILE_ANGLES (4096 / (int)sizeof(element))

/*@ assigns \nothing;
    ensures \result == (a < b ? a : b); */
static inline int64_t min_index(int64_t a, int64_t b) {
    return a < b ? a : b;
}

#endif
