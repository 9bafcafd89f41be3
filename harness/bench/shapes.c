#include "bench/shapes.h"

#include "io/count.h"

/* The grid is each of these in every dtype, both pairings, both layouts, in place and not, on one
 * thread and on two. The list was fixed before any tuning: add to it, but remove nothing. */
/* clang-format off */
const bench_shape bench_shapes[] = {
    {.name = "decode",         1, 32,  8,     1, 128, POSITIONS_CACHED},
    {.name = "decode-batch",  32, 32,  8,     1, 128, POSITIONS_PER_ROW},
    {.name = "prefill-4",      1, 40,  0,     4, 128},
    {.name = "prefill-16",     1, 40,  0,    16, 128},
    {.name = "prefill-64",     1, 40,  0,    64, 128},
    {.name = "prefill-128",    1, 40,  0,   128, 128},
    {.name = "prefill-512",    1, 40,  0,   512, 128},
    {.name = "prefill-1024",   1, 40,  0,  1024, 128},
    {.name = "prefill-4096",   1, 40,  0,  4096, 128},
    {.name = "prefill-16384",  1, 40,  0, 16384, 128},
    {.name = "head-64",        1, 32,  8,   256,  64},
    {.name = "head-80",        1, 32, 32,   256,  80},
    {.name = "head-96",        1, 32, 32,   256,  96},
    {.name = "head-256",       1, 16,  8,   256, 256},
    {.name = "partial",        1, 16, 16,   256, 128, .rotary_dim = 32},
    {.name = "multi-query",    1,  8,  1,   256, 128},
    {.name = "key-head",       1,  1,  0,  2048,  64},
    {.name = "flux",           1, 24, 24,  1280, 128, POSITIONS_FLUX},
    {.name = "mrope",          1, 28,  4,   320, 128, POSITIONS_MROPE},
    {.name = "qkv",            1, 32,  8,   256, 128, .in_qkv = true},
    {.name = "packed",         1, 32,  8,  1024, 128, POSITIONS_PACKED},
};
/* clang-format on */

const int bench_shape_count = COUNT(bench_shapes);
