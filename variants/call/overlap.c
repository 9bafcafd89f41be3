#include "call/overlap.h"

#include <stdlib.h>

/* The multiples 0, stride, ..., last·stride. */
typedef struct {
    int64_t stride, last;
} term;

/* Adds a tensor's moving axes to terms kept in order of falling stride. Returns their new count. */
static inline int add_axes(term *terms, int count, const ropelab_tensor *x) {
    for (int axis = 0; axis < ROPELAB_RANK; axis++) {
        const term added = {llabs(x->stride[axis]), x->shape[axis] - 1};
        if (added.last == 0)
            continue;
        int place = count++;
        for (; place > 0 && terms[place - 1].stride < added.stride; place--)
            terms[place] = terms[place - 1];
        terms[place] = added;
    }
    return count;
}

bool ropelab_overlaps_itself(const ropelab_tensor *x) {
    term terms[ROPELAB_RANK];
    int64_t reach = 0;
    for (int i = add_axes(terms, 0, x) - 1; i >= 0; i--) {
        if (terms[i].stride <= reach)
            return true;
        reach += terms[i].stride * terms[i].last;
    }
    return false;
}

/* Can one multiple from each term add up to the target? `reach` is the largest such sum. */
static bool can_sum_to(int64_t target, const term *terms, int count, int64_t reach,
                       int64_t *steps_left) {
    if (count == 0 || terms->stride == 0)
        return target == 0;
    term coarsest = {terms->stride, 0};
    for (; count > 0 && terms->stride == coarsest.stride; terms++, count--)
        coarsest.last += terms->last;
    reach -= coarsest.stride * coarsest.last;
    const int64_t most = target / coarsest.stride;
    for (int64_t i = most < coarsest.last ? most : coarsest.last;
         i >= 0 && target - i * coarsest.stride <= reach; i--)
        if (--*steps_left < 0 ||
            can_sum_to(target - i * coarsest.stride, terms, count, reach, steps_left))
            return true;
    return false;
}

/* Count x up from its first element and y down from its last. They meet if and only if the steps
 * of both add up to the distance between those two. */
bool ropelab_share_an_element(const ropelab_tensor *x, span x_span, const ropelab_tensor *y,
                              span y_span) {
    if (!spans_meet(x_span, y_span))
        return false;
    const int64_t size = dtype_size(x->dtype);
    const int64_t distance = (int64_t)(y_span.end - x_span.begin) / size - 1;
    const int64_t reach =
        (int64_t)(x_span.end - x_span.begin + y_span.end - y_span.begin) / size - 2;
    term terms[2 * ROPELAB_RANK];
    int64_t steps_left = 1 << 20;
    return can_sum_to(distance, terms, add_axes(terms, add_axes(terms, 0, x), y), reach,
                      &steps_left);
}
