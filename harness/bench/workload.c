#include "bench/workload.h"

#include "element.h"
#include "io/implied.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

enum { HUGE_PAGE = 2 << 20, BEYOND_ANY_CACHE = 256 << 20, CACHE_LINE = 64 };

static int64_t input_bytes(const bench_shape *shape, ropelab_dtype dtype) {
    const int64_t v = shape->batches * shape->key_heads * shape->tokens * shape->head_dim;
    return (shape_elements(shape) + (shape->in_qkv ? v : 0)) * ropelab_dtype_size(dtype);
}

static size_t span(const selection *s, const bench_row *row) {
    const size_t bytes = input_bytes(selection_shape(s, row), row->at[AXIS_DTYPE]);
    return (bytes + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
}

static size_t room_needed(const selection *s) {
    size_t largest = 0;
    for (size_t i = 0; i < s->count; i++)
        largest = MAX(largest, span(s, &s->rows[i]));
    return MAX(largest, MIN(ROUNDS * largest, BEYOND_ANY_CACHE));
}

arena *arena_create(const selection *s, reason *why) {
    const size_t size = room_needed(s), installed = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    arena *memory = 2 * size <= installed / 2 ? malloc(sizeof *memory) : NULL;
    char *pages = memory ? aligned_alloc(HUGE_PAGE, 2 * size) : NULL;
    if (!pages) {
        free(memory);
        reason_format(why, "the largest shape needs %zu MiB: more than is free, or half the memory",
                      2 * size >> 20);
        return NULL;
    }
    madvise(pages, 2 * size, MADV_HUGEPAGE);
    memset(pages, 0, 2 * size);
    *memory = (arena){.input = pages, .output = pages + size, .size = size};
    unsigned short state[3] = {0x330e, BENCH_SEED, 0};
    for (int i = 0; i < TILE_VALUES; i++) {
        const double value = 2 * erand48(state) - 1;
        for (int dtype = 0; dtype < ROPELAB_DTYPES; dtype++)
            element_set(memory->tile[dtype], dtype, i, value);
    }
    return memory;
}

void arena_destroy(arena *memory) {
    if (memory)
        free(memory->input);
    free(memory);
}

void workload_fill(const workload *w) {
    const ropelab_dtype dtype = w->call.q.dtype;
    const int64_t tile = TILE_VALUES * ropelab_dtype_size(dtype), size = w->input_bytes;
    for (int64_t at = 0; at < size; at += tile)
        memcpy(w->input + at, w->memory->tile[dtype], MIN(size - at, tile));
}

void workload_copy(const workload *w) {
    const int threads = w->call.threads;
    if (threads == 1) {
        memcpy(w->output, w->input, w->bytes);
        return;
    }
    const int64_t share = w->bytes / threads / CACHE_LINE * CACHE_LINE;
#pragma omp parallel for num_threads(threads) schedule(static)
    for (int i = 0; i < threads; i++)
        memcpy(w->output + i * share, w->input + i * share,
               i + 1 < threads ? share : w->bytes - i * share);
}

/* q, then k. */
static void view_dense(ropelab_tensor *q, ropelab_tensor *k, char *data, const bench_shape *s,
                       const bench_row *row) {
    const ropelab_dtype dtype = row->at[AXIS_DTYPE];
    const char *layout = axis_word(AXIS_LAYOUT, row->at[AXIS_LAYOUT]);
    *q = ropelab_dense(data, dtype, layout, s->batches, s->heads, s->tokens, s->head_dim);
    data += s->batches * s->heads * s->tokens * s->head_dim * ropelab_dtype_size(dtype);
    if (s->key_heads)
        *k = ropelab_dense(data, dtype, layout, s->batches, s->key_heads, s->tokens, s->head_dim);
}

static void view_qkv(ropelab_tensor *q, ropelab_tensor *k, char *data, const bench_shape *s,
                     ropelab_dtype dtype) {
    *q = *k = ropelab_dense(data, dtype, "bthd", s->batches, s->heads + 2 * s->key_heads, s->tokens,
                            s->head_dim);
    q->shape[ROPELAB_HEAD] = s->heads;
    k->shape[ROPELAB_HEAD] = s->key_heads;
    k->data = data + s->heads * s->head_dim * ropelab_dtype_size(dtype);
}

static void view_tensors(workload *w, const bench_shape *shape, const bench_row *row) {
    ropelab_call *call = &w->call;
    if (shape->in_qkv)
        view_qkv(&call->q, &call->k, w->input, shape, row->at[AXIS_DTYPE]);
    else
        view_dense(&call->q, &call->k, w->input, shape, row);
    call->q_out = call->q;
    call->k_out = call->k;
    if (row->at[AXIS_PLACE] == PLACE_OUT)
        view_dense(&call->q_out, &call->k_out, w->output, shape, row);
}

static bool prepare_angles(workload *w, const bench_shape *shape, reason *why) {
    ropelab_tables *tables = &w->call.tables;
    const int64_t batches = w->positions.row_offsets ? shape->batches : 1;
    tables->dtype = working_dtype(w->call.q.dtype);
    const size_t size =
        batches * shape->tokens * ropelab_plan_pairs(w->plan) * ropelab_dtype_size(tables->dtype);
    if (posix_memalign(&tables->cos, CACHE_LINE, 2 * size))
        return refuse(why, "out of memory");
    tables->sin = (char *)tables->cos + size;
    w->call.positions = (ropelab_positions){0};
    return succeeded(
        ropelab_prepare(w->plan, &w->positions, batches, shape->tokens, ROPELAB_EXACT, tables),
        why);
}

bool workload_open(workload *w, arena *memory, const selection *s, const bench_row *row, int round,
                   reason *why) {
    const bench_shape *shape = selection_shape(s, row);
    const int form = row->at[AXIS_FORM];
    const size_t start = round % (memory->size / span(s, row)) * span(s, row);
    *w = (workload){.memory = memory,
                    .input = memory->input + start,
                    .output = memory->output + start,
                    .spec = shape_spec(shape, row->at[AXIS_PAIRING]),
                    .bytes = shape_elements(shape) * ropelab_dtype_size(row->at[AXIS_DTYPE]),
                    .input_bytes = input_bytes(shape, row->at[AXIS_DTYPE]),
                    .position_room = calloc(shape_position_count(shape), sizeof(double))};
    if (!w->position_room)
        return refuse(why, "out of memory");
    if (!succeeded(ropelab_plan_create(&w->spec, &w->plan), why))
        return false;
    w->positions = shape_positions(shape, w->position_room);
    w->call = (ropelab_call){.plan = w->plan,
                             .positions = w->positions,
                             .form = form < FIRST_PLUGIN ? form : ROPELAB_FUSED,
                             .isa = row->at[AXIS_ISA],
                             .recipe = row_recipe(row),
                             .threads = row->at[AXIS_THREADS]};
    view_tensors(w, shape, row);
    workload_fill(w);
    return row->at[AXIS_ANGLES] != ANGLES_PREPARED || prepare_angles(w, shape, why);
}

void workload_close(workload *w) {
    free(w->call.tables.cos);
    free(w->position_room);
    ropelab_plan_destroy(w->plan);
}
