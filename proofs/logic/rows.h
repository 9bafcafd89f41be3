/* A run of rows, as kernel/run.h describes it. */
#ifndef ROPELAB_LOGIC_ROWS_H
#define ROPELAB_LOGIC_ROWS_H

#include "kernel/run.h"
#include "logic/row.h"
#include "logic/strides.h"

/*@ predicate usable_hints(traffic hints) = modest(hints.in_ahead) && modest(hints.out_ahead);

    predicate usable_rows(rows run) =
        \let from = -run.before;
        \let to = 2 * run.pairs + run.after;
        1 <= run.pairs <= ROW_PAIRS && usable_hints(run.hints) &&
        0 <= run.before <= ROPELAB_MAX_HEAD_DIM && 0 <= run.after <= ROPELAB_MAX_HEAD_DIM &&
        spans(run.count, run.out_stride) && spans(run.count, run.in_stride) &&
        \valid(run.out + (low(run.count, run.out_stride) + from ..
                          high(run.count, run.out_stride) + to - 1)) &&
        \valid_read(run.in + (low(run.count, run.in_stride) + from ..
                              high(run.count, run.in_stride) + to - 1)) &&
        readable_angles(run.cos, run.sin, run.angle_stride, run.count, run.pairs);

    predicate rows_apart(rows run) =
        \forall integer r; 0 <= r < run.count ==>
            apart(run.out + reach(r, run.out_stride), run.in + reach(r, run.in_stride),
                  run.cos + reach(r, run.angle_stride), run.sin + reach(r, run.angle_stride),
                  run.pairs, -run.before, 2 * run.pairs + run.after);

    predicate is_run(rows run, integer n, bool half) =
        usable_rows(run) && rows_apart(run) && n == run.pairs && half == run.half;

    // p is in one of the output's rows, or among the channels that are copied beside it.
    predicate in_rows(element *p, rows run) =
        in_grid(p, run.out, run.out_stride, 0, run.count, 1, -run.before, 2 * run.pairs + run.after);
*/

#endif
