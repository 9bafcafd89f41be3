/* Puts your RoPE kernel into `ropelab check --plugin` and `ropelab bench --plugin`.
 *
 * Define `ropelab_plugin` and build a shared library; there is nothing to link against:
 *
 *     cc -O2 -shared -fPIC plugin.c -o plugin.so -lm
 *
 * Pair i of a token at position p turns through p·frequencies[i], and is scaled by the gain m:
 *
 *     (a, b) -> m·(a·cos - b·sin, a·sin + b·cos)
 */
#ifndef ROPELAB_PLUGIN_H
#define ROPELAB_PLUGIN_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ROPELAB_PLUGIN_VERSION 1

enum {
    ROPELAB_PLUGIN_F32 = 1 << 0,
    ROPELAB_PLUGIN_F64 = 1 << 1,
    ROPELAB_PLUGIN_F16 = 1 << 2,
    ROPELAB_PLUGIN_BF16 = 1 << 3
};

enum {
    ROPELAB_PLUGIN_ADJACENT = 1 << 1,        /* channels (2i, 2i+1) */
    ROPELAB_PLUGIN_HALF = 1 << 2,            /* channels (i, i+n), for n pairs */
    ROPELAB_PLUGIN_ADJACENT_TO_HALF = 1 << 3 /* reads adjacent, writes half */
};

/* Every kernel gets plain RoPE of whole heads, out of place, in dense tensors, at whole positions
 * from 0 up that run consecutively and are the same in each batch row. These ask for more. */
enum {
    ROPELAB_PLUGIN_STRIDES = 1 << 0,        /* any batch, head and token strides */
    ROPELAB_PLUGIN_IN_PLACE = 1 << 1,       /* an output may be its input */
    ROPELAB_PLUGIN_ONLY_IN_PLACE = 1 << 2,  /* it always is */
    ROPELAB_PLUGIN_Q_AND_K = 1 << 3,        /* k as well, perhaps with fewer heads */
    ROPELAB_PLUGIN_BACKWARD = 1 << 4,       /* the transpose */
    ROPELAB_PLUGIN_PARTIAL = 1 << 5,        /* rotary_dim below the head's width */
    ROPELAB_PLUGIN_ROTARY_START = 1 << 6,   /* rotary_start above 0 */
    ROPELAB_PLUGIN_ROW_POSITIONS = 1 << 7,  /* other positions in each batch row */
    ROPELAB_PLUGIN_ANY_ORDER = 1 << 8,      /* positions that jump, as in packed sequences */
    ROPELAB_PLUGIN_REAL_POSITIONS = 1 << 9, /* negative and fractional ones, in any order */
    ROPELAB_PLUGIN_SCHEDULES = 1 << 10,     /* any `frequencies` and `gain`, not only theta's */
    ROPELAB_PLUGIN_AXES = 1 << 11           /* several position axes, in any order */
};

/* Axes are listed as batch, head, token, channel. Strides count elements; the last is 1. */
typedef struct {
    void *data;
    int64_t shape[4], stride[4];
} ropelab_plugin_tensor;

typedef struct {
    uint32_t dtype, pairing;                  /* one flag of each */
    ropelab_plugin_tensor q, q_out, k, k_out; /* k.data is NULL when there is no k */
    int64_t rotary_start, rotary_dim;         /* the other channels are copied */
    double theta; /* plain RoPE: frequencies[i] = theta^(-2i/rotary_dim) */
    double gain;
    const double *frequencies; /* radians per position, one per pair */
    const double *positions;   /* dense [axes][batch][token] */
    const uint8_t *axis;       /* the position axis of each pair */
    int32_t axes;
    int32_t backward; /* negate the sines; adjacent-to-half reads half and writes adjacent */
    int32_t threads;  /* use at most this many */
} ropelab_plugin_call;

enum { ROPELAB_PLUGIN_DONE, ROPELAB_PLUGIN_SKIPPED };

typedef struct {
    uint32_t version; /* ROPELAB_PLUGIN_VERSION */
    const char *name;
    /* Returns DONE, or SKIPPED for a call that the kernel does not take. Anything else fails. */
    int (*rotate)(const ropelab_plugin_call *call);
    uint32_t dtypes, pairings, features; /* flags, joined with | */
    const char *layout;                  /* of dense tensors: "bthd" (NULL), "bhtd" or "tbhd" */
    double max_position;                 /* 0 means 131071 */
} ropelab_plugin_info;

extern __attribute__((visibility("default"))) const ropelab_plugin_info ropelab_plugin;

#ifdef __cplusplus
}
#endif

#endif
