#include "check/trial.h"

#include "check/catalogue.h"
#include "io/count.h"
#include "io/implied.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Elements before, between and after the tensors: a multiple of every vector's width. */
enum { GUARD = 256, ALIGNMENT = 64 };

/* ---- Laying out the buffer ---- */

/* A tensor whose first element is `start` elements into the buffer. */
typedef struct {
    ropelab_tensor view;
    int64_t start;
} placed;

static int axis_named(char letter) {
    static const char letters[] = "bhtd";
    return (int)(strchr(letters, letter) - letters);
}

/* Puts a tensor at *end, and moves *end past it and its guard. Padding follows each row. */
static placed place(const scenario *s, int64_t heads, storage_kind storage, int64_t padding,
                    int64_t *end) {
    const char *order = s->layout ? s->layout : "bthd";
    if (storage == STORED_TRANSPOSED)
        order = strcmp(order, "bthd") == 0 ? "bhtd" : "bthd";
    placed p = {{NULL, s->dtype, {s->batches, heads, s->tokens, s->head_dim}, {0}}, *end + padding};
    int64_t span = storage == STORED_SPREAD ? 2 : 1;
    for (int n = ROPELAB_RANK - 1; n >= 0; n--) {
        const int axis = axis_named(order[n]);
        const bool reversed = storage == STORED_REVERSED && axis != ROPELAB_CHANNEL;
        p.view.stride[axis] = reversed ? -span : span;
        p.start += reversed ? span * (p.view.shape[axis] - 1) : 0;
        span = span * p.view.shape[axis] + padding;
    }
    *end += (padding + span + 2 * GUARD - 1) / GUARD * GUARD;
    return p;
}

/* q, k, q_out and k_out. */
static int64_t place_all(const scenario *s, placed *p) {
    int64_t end = GUARD;
    const bool padded = s->storage == STORED_PADDED;
    if (s->storage == STORED_FUSED) {
        scenario projection = *s;
        projection.layout = NULL;
        p[0] = p[1] = place(&projection, s->heads + s->k_heads + 1, STORED_DENSE, 0, &end);
        p[0].view.shape[ROPELAB_HEAD] = s->heads;
        p[1].view.shape[ROPELAB_HEAD] = s->k_heads;
        p[1].start += s->heads * s->head_dim;
    } else {
        p[0] = place(s, s->heads, s->storage, padded ? 3 : 0, &end);
        p[1] = place(s, s->k_heads, s->storage, padded ? 5 : 0, &end);
    }
    for (int i = 0; i < 2; i++) {
        const storage_kind storage = s->storage == STORED_TRANSPOSED ? STORED_DENSE : s->storage;
        p[2 + i] =
            s->in_place ? p[i] : place(s, p[i].view.shape[ROPELAB_HEAD], storage, padded, &end);
        if (s->storage == STORED_REPEATED && !s->in_place)
            p[i].view.stride[ROPELAB_HEAD] = 0;
    }
    return end;
}

static bool make_buffer(trial *t, reason *why) {
    placed p[4];
    const int size = ropelab_dtype_size(t->is.dtype);
    t->elements = place_all(&t->is, p);
    t->bytes = t->elements * size;
    t->buffer = aligned_alloc(ALIGNMENT, t->bytes);
    t->pristine = malloc(t->bytes);
    t->owned.scratch = malloc(t->bytes);
    if (!t->buffer || !t->pristine || !t->owned.scratch)
        return refuse(why, "out of memory");
    ropelab_tensor *views[] = {&t->call.q, &t->call.k, &t->call.q_out, &t->call.k_out};
    for (int i = 0; i < 4; i += t->is.k_heads ? 1 : 2) {
        *views[i] = p[i].view;
        views[i]->data = t->buffer + p[i].start * size;
    }
    trial_fill_values(t);
    memcpy(t->pristine, t->buffer, t->bytes);
    return true;
}

/* ---- The description, the positions and the tables ---- */

static bool describe(trial *t, const ropelab_spec *described, reason *why) {
    const scenario *s = &t->is;
    t->owned.lists = malloc(s->head_dim * sizeof(double));
    t->owned.of_pair = malloc(s->head_dim);
    if (!t->owned.lists || !t->owned.of_pair)
        return refuse(why, "out of memory");
    t->spec = described ? *described : catalogue_spec(s, t->owned.lists, t->owned.of_pair);
    ropelab_schedule *schedule = &t->spec.schedule;
    const bool by_length = schedule->kind == ROPELAB_DYNAMIC || schedule->kind == ROPELAB_LONGROPE;
    const double shortest = s->positions <= AT_ROW_RUNS ? (double)s->tokens : 1;
    if (by_length && schedule->sequence_length == 0)
        schedule->sequence_length = fmax(s->reach + 1, shortest);
    return succeeded(ropelab_plan_create(&t->spec, &t->owned.plan), why) &&
           ladder_create(&t->spec, &t->rungs, why);
}

static bool make_angles(trial *t, reason *why) {
    const scenario *s = &t->is;
    t->owned.positions = malloc((t->rungs.axes * s->batches * s->tokens + 1) * sizeof(double));
    t->owned.row_offsets = malloc((s->batches + 1) * sizeof(double));
    if (s->tables) {
        const int64_t rows = s->batches * ((int64_t)s->reach + s->tokens);
        t->owned.tables = malloc(2 * rows * s->head_dim * sizeof(double));
    }
    if (!t->owned.positions || !t->owned.row_offsets || (s->tables && !t->owned.tables))
        return refuse(why, "out of memory");
    trial_fill_positions(t);
    if (s->tables)
        trial_fill_tables(t);
    return true;
}

bool trial_create(trial *t, const scenario *s, const ropelab_spec *described, reason *why) {
    *t = (trial){.is = *s, .call = {.backward = s->backward, .threads = s->threaded ? 3 : 1}};
    if (describe(t, described, why) && make_angles(t, why) && make_buffer(t, why)) {
        t->call.plan = t->owned.plan;
        return true;
    }
    trial_destroy(t);
    return false;
}

void trial_destroy(trial *t) {
    void *blocks[] = {t->buffer,        t->pristine,      t->owned.positions, t->owned.row_offsets,
                      t->owned.lists,   t->owned.of_pair, t->owned.tables,    t->owned.scratch,
                      t->owned.prepared};
    for (int i = 0; i < COUNT(blocks); i++)
        free(blocks[i]);
    ropelab_plan_destroy(t->owned.plan);
    ladder_destroy(&t->rungs);
    *t = (trial){0};
}

void trial_reset(trial *t) {
    memcpy(t->buffer, t->pristine, t->bytes);
}

ropelab_tensor trial_original(const trial *t, ropelab_tensor input) {
    if (input.data)
        input.data = t->pristine + ((char *)input.data - t->buffer);
    return input;
}

bool trial_prepare(trial *t, ropelab_tables *tables, reason *why) {
    const scenario *s = &t->is;
    const size_t bytes = (s->batches * s->tokens * t->rungs.pairs + 1) * sizeof(double);
    char *memory = t->owned.prepared = malloc(2 * bytes);
    if (!memory)
        return refuse(why, "out of memory");
    *tables =
        (ropelab_tables){.cos = memory, .sin = memory + bytes, .dtype = working_dtype(s->dtype)};
    const int64_t batches = s->positions == AT_RUN && s->batches ? 1 : s->batches;
    return succeeded(ropelab_prepare(t->call.plan, &t->call.positions, batches, s->tokens,
                                     ROPELAB_EXACT, tables),
                     why);
}
