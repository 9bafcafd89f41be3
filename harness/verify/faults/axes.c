/* Faults in which position axis each pair follows. */
#include "verify/faults/faults.h"

static const char wrong_sections[] =
    "the axes' order, their sections, or whether they take turns, differs from the model's";

static void propose_axis_orders(branch *b) {
    const int axes = b->model->rungs.axes;
    for (int one = 0; one < axes; one++) {
        hypothesis h = b->model->is;
        memset(h.axis_source, one, sizeof h.axis_source);
        propose(b, &h,
                (claim){"axes", FIXED,
                        "the kernel knows one position a token; text alone would not show it"},
                "Every pair takes its position from axis %d", one);
        for (int other = one + 1; other < axes; other++) {
            h = b->model->is;
            h.axis_source[one] = (uint8_t)other;
            h.axis_source[other] = (uint8_t)one;
            propose(
                b, &h,
                (claim){"axes", FIXED,
                        "the positions are stacked in another order, such as columns before rows"},
                "Position axes %d and %d are swapped", one, other);
        }
        h = b->model->is;
        for (int axis = 0; axis < axes; axis++)
            h.axis_source[axis] = (uint8_t)((axis + one) % axes);
        if (one > 0 && axes > 2)
            propose(b, &h,
                    (claim){"axes", FIXED,
                            "the positions are stacked in another order, such as time last"},
                    "Position axis 0 reads axis %d, and the others follow in turn", one);
    }
}

void other_axes(branch *b) {
    static const char *const phrases[] = {
        [ROPELAB_AXIS_LADDERS] = "in blocks, each with a frequency ladder of its own",
        [ROPELAB_AXIS_BLOCKS] = "in blocks along one frequency ladder",
        [ROPELAB_AXIS_CYCLE] = "in turn",
        [ROPELAB_AXIS_CUSTOM] = "from a list"};
    if (b->model->rungs.axes == 1)
        return;
    propose_axis_orders(b);
    hypothesis h = b->model->is;
    const ropelab_axes_kind was = h.spec.axes.kind;
    for (h.spec.axes.kind = ROPELAB_AXIS_LADDERS; h.spec.axes.kind < ROPELAB_AXIS_CUSTOM;
         h.spec.axes.kind++)
        if (h.spec.axes.kind != was)
            propose(b, &h, (claim){"axes", FIXED, wrong_sections},
                    "It gives pairs their axes %s; the description says %s",
                    phrases[h.spec.axes.kind], phrases[was]);
}

/* Each pair's summed (error/bound)² if it followed this axis; infinite if it would fail. */
static bool misfits_on_axis(branch *b, int axis, double *misfit) {
    model m = *b->model;
    memset(m.is.axis_source, axis, sizeof m.is.axis_source);
    row r;
    if (!row_open(&r, &m))
        return false;
    for (int64_t k = 0; k < b->rows.count; k++) {
        row_passes(&r, row_at(b->rows, k));
        for (int64_t i = 0; i < r.pairs; i++)
            misfit[i] += r.excess[i] > 1 ? INFINITY : r.excess[i];
    }
    b->search->work += b->rows.count * r.pairs;
    row_close(&r);
    return true;
}

void fitted_axes(branch *b) {
    const ladder *rungs = &b->model->rungs;
    const int64_t pairs = rungs->pairs;
    if (rungs->axes == 1 || b->model->is.narrow_steps || !branch_ends_with(b, A_LIST))
        return;
    uint8_t *axis = branch_keep(b, pairs);
    double *misfit = branch_keep(b, rungs->axes * pairs * sizeof *misfit);
    for (int k = 0; k < rungs->axes; k++)
        if (!axis || !misfit || !misfits_on_axis(b, k, misfit + k * pairs))
            return;
    char digits[129] = "";
    for (int64_t i = 0; i < pairs; i++) {
        axis[i] = rungs->axis[i];
        for (int k = 0; k < rungs->axes; k++)
            if (misfit[k * pairs + i] < 0.7 * misfit[axis[i] * pairs + i])
                axis[i] = (uint8_t)k;
        if (i + 1 < COUNT(digits))
            digits[i] = (char)('0' + axis[i]);
    }
    hypothesis h = b->model->is;
    h.axis = axis;
    propose(b, &h, (claim){"axes", A_LIST, wrong_sections}, "Pair by pair, it follows the axes %s",
            digits);
}
