/* The memory and the call of one row. */
#ifndef ROPELAB_BENCH_WORKLOAD_H
#define ROPELAB_BENCH_WORKLOAD_H

#include "bench/selection.h"

enum { BENCH_SEED = 1, TILE_VALUES = 4099 }; /* a prime, so that no two nearby heads are alike */

/* Each round takes one sample of every row, so that a row's samples span the whole run. */
enum { ROUNDS = 15 };

/* Shared by all rows. Which lines collide in a cache depends on the physical pages, and can change a
 * time by a third, so each round works on other pages as far as there is room. */
typedef struct {
    char *input, *output;
    size_t size;                              /* of each */
    double tile[ROPELAB_DTYPES][TILE_VALUES]; /* room for the input's repeating values */
} arena;

/* Room for every row of the selection. NULL with a reason if that is too much. */
arena *arena_create(const selection *s, reason *why);
void arena_destroy(arena *memory);

typedef struct {
    arena *memory;
    char *input, *output;
    ropelab_spec spec;
    ropelab_call call;
    ropelab_positions positions; /* the call's, unless it has prepared angles */
    int64_t bytes;               /* of q and k */
    int64_t input_bytes;         /* those, and v's if it lies between them */
    ropelab_plan *plan;
    double *position_room;
} workload;

/* Also fills the input. Close it whether or not this succeeds. */
bool workload_open(workload *w, arena *memory, const selection *s, const bench_row *row, int round,
                   reason *why);
void workload_close(workload *w);

/* Writes the input afresh: values uniform in (-1, 1). */
void workload_fill(const workload *w);

/* The yardstick: memcpy of w->bytes from input to output, split among the call's threads. */
void workload_copy(const workload *w);

#endif
