#include "verify/convention.h"

enum { MOST_WORK = 40000000 };
#define CLEARLY 0.7 /* a misfit below this share of another is the closer one */

/* One way to pair the channels that keeps their lengths, and what is tried on it. */
typedef struct {
    conventions *all;
    branch *branch;
    convention tried;
} attempt;

static bool fit(attempt *a, parameter p, estimate *found) {
    branch *b = a->branch;
    return fit_parameter(b->model, branch_turns(b), &a->tried.is, p, found, &b->search->work);
}

static int width_oddity(const ropelab_spec *spec) {
    const int64_t rest = spec->head_dim - spec->rotary_start;
    if (spec->rotary_dim == rest)
        return 0;
    return rest % spec->rotary_dim == 0 ? 1 : spec->rotary_dim % 8 == 0 ? 3 : 5;
}

/* A clearly closer fit wins, and otherwise the likelier numbers. */
static bool submit(attempt *a) {
    conventions *all = a->all;
    convention c = a->tried;
    model m;
    if (!model_create(&m, a->branch->subject, &c.is))
        return false;
    c.misfit = search_admits(&all->memory, &m)
                   ? misfit_measure(&m, a->branch->rows, &all->memory.work)
                   : INFINITY;
    c.oddity = digits_of(c.is.spec.theta) + (is_usual_theta(c.is.spec.theta) ? 0 : 2) +
               width_oddity(&c.is.spec) + (c.ladder_pairs < 0 ? 10 : 0);
    model_destroy(&m);
    if (!isfinite(c.misfit))
        return false;
    const bool closer = c.misfit < CLEARLY * all->best.misfit;
    const bool farther = all->best.misfit < CLEARLY * c.misfit;
    if (!all->found || closer || (!farther && c.oddity < all->best.oddity))
        all->best = c;
    all->pairings |= 1U << c.is.spec.pairing;
    all->directions |= 1U << c.is.spec.clockwise;
    all->least_width =
        all->found ? fewer(all->least_width, c.is.spec.rotary_dim) : c.is.spec.rotary_dim;
    if (c.is.spec.rotary_dim > all->most_width)
        all->most_width = c.is.spec.rotary_dim;
    return all->found = true;
}

static bool fit_theta(attempt *a, parameter p, estimate *theta) {
    *theta = (estimate){10000, 10000, INFINITY};
    if (a->branch->model->rungs.pairs > 1 && !fit(a, p, theta))
        return false;
    a->tried.is.spec.theta = theta->tidy;
    a->tried.theta_spread = theta->spread / theta->best;
    return true;
}

static void try_ladder(attempt *a) {
    estimate theta;
    if (!fit_theta(a, theta_parameter(10000), &theta) || submit(a))
        return;
    a->tried.is.spec.theta = theta.best;
    submit(a);
}

/* The first pair's frequency is 1 whatever the base, so it gives the factor. */
static void try_linear(attempt *a) {
    estimate factor;
    a->tried.is.spec.schedule = (ropelab_schedule){.kind = ROPELAB_LINEAR, .factor = 1};
    if (!fit(a, (parameter){FIELD(spec.schedule.factor), {1, 0.35, 1e5, 0, false}, .pair_limit = 1},
             &factor))
        return;
    a->tried.is.spec.schedule.factor = factor.tidy;
    try_ladder(a);
}

/* The turns from token to token give the base, and the base gives the offset. */
static void try_offset(attempt *a) {
    parameter differences = theta_parameter(10000);
    differences.differences_only = true;
    estimate theta, shift;
    if (a->branch->model->rungs.pairs < 4 || !fit_theta(a, differences, &theta) ||
        !fit(a, (parameter){.field = FIELD(shift), .range = {0, -0x1p21, 0x1p21, 4, true}}, &shift))
        return;
    a->tried.is.shift = shift.tidy;
    submit(a);
}

/* The base of the fastest pairs, which schedules leave alone. The last of those that fit may be
 * slightly bent, so they are left out. Returns how many were used. */
static int64_t fit_leading_pairs(attempt *a) {
    parameter p = theta_parameter(10000);
    estimate theta;
    for (p.pair_limit = a->branch->model->rungs.pairs; p.pair_limit >= 3;
         p.pair_limit = p.pair_limit * 3 / 4)
        if (fit(a, p, &theta)) {
            p.pair_limit -= p.pair_limit / 5;
            return fit_theta(a, p, &theta) ? p.pair_limit : -1;
        }
    return -1;
}

/* On the axis that fits best, starting from the last pair's. */
static bool fit_pair(branch *b, int64_t pair, double expected, double *frequency, uint8_t *axis) {
    const int axes = b->model->rungs.axes, last = pair ? axis[pair - 1] : 0;
    double least = INFINITY;
    for (int k = 0; k < axes; k++) {
        estimate found;
        if (fit_frequency(b->model, branch_turns(b), pair, (last + k) % axes, expected, &found) &&
            !(found.spread >= 0.8 * least)) {
            least = found.spread;
            frequency[pair] = found.best == expected ? expected : to_digits(found.best, 9);
            axis[pair] = (uint8_t)((last + k) % axes);
        }
    }
    return isfinite(least);
}

/* With the axes known, one ladder may fit after all, or one for each axis. */
static bool try_axis_ladders(const attempt *listed, const uint8_t *axis) {
    const int64_t pairs = listed->branch->model->rungs.pairs;
    ropelab_axes shapes[] = {listed->tried.is.spec.axes, listed->tried.is.spec.axes};
    shapes[1].kind = ROPELAB_AXIS_LADDERS;
    for (int64_t i = 0; i < pairs; i++)
        shapes[1].pairs[axis[i]]++;
    for (int k = 0; k < COUNT(shapes) && !listed->all->found; k++) {
        branch b = *listed->branch;
        attempt a = {listed->all, &b, {.is = listed->tried.is}};
        model m;
        a.tried.is.spec.axes = shapes[k];
        if (!model_create(&m, b.subject, &a.tried.is))
            continue;
        b.model = &m;
        try_ladder(&a);
        model_destroy(&m);
    }
    return listed->all->found;
}

static void try_frequencies(attempt *a) {
    branch *b = a->branch;
    ropelab_spec *spec = &a->tried.is.spec;
    const int64_t pairs = b->model->rungs.pairs;
    double *frequency = branch_keep(b, pairs * sizeof *frequency);
    uint8_t *axis = branch_keep(b, pairs);
    a->tried.ladder_pairs = b->model->rungs.axes == 1 ? fit_leading_pairs(a) : -1;
    a->tried.aliased = !has_three_positions(b);
    if (!frequency || !axis || (a->tried.aliased && a->tried.ladder_pairs < 0))
        return;
    const double sign = spec->clockwise ? -1 : 1, ratio = pow(spec->theta, -1 / (double)pairs);
    for (int64_t i = 0; i < pairs; i++) {
        /* A ladder goes on as it went, unless the data say otherwise. */
        const double expected = i ? frequency[i - 1] * ratio : sign;
        estimate still;
        if (!fit_pair(b, i, expected, frequency, axis) || sign * frequency[0] < 0)
            return;
        a->tried.silent_pairs +=
            fit_frequency(b->model, branch_turns(b), i, axis[i], 0, &still) && still.best == 0;
        b->search->work += WORK_OF_A_FREQUENCY;
    }
    spec->axes.of_pair = b->model->rungs.axes > 1 ? axis : NULL;
    if (b->model->rungs.axes > 1 && try_axis_ladders(a, axis))
        return;
    for (int64_t i = 0; i < pairs; i++)
        frequency[i] = to_digits(sign * frequency[i], 9);
    spec->schedule = (ropelab_schedule){.kind = ROPELAB_CUSTOM, .frequencies = frequency};
    submit(a);
}

static void try_slice(conventions *all, const subject *s, row_set rows, hypothesis h,
                      void (*method)(attempt *)) {
    model m;
    if (all->memory.work > MOST_WORK || !model_create(&m, s, &h))
        return;
    branch b = {&all->memory, s, rows, .model = &m, .lengths = lengths_measure(&m, rows)};
    all->memory.work += 16 * m.rungs.pairs;
    const estimate gain = b.lengths.gain;
    const double rounding = m.radius.relative / 4; /* what narrow tables may do to it */
    if (!b.lengths.own_gain || fabs(gain.best - 1) > gain.spread + rounding)
        h.spec.gain = gain.tidy;
    for (int clockwise = 0; clockwise < 2 && b.lengths.kept; clockwise++) {
        h.spec.clockwise = clockwise;
        method(&(attempt){all, &b, {.is = h}});
    }
    turns_free(&b.turns);
    model_destroy(&m);
}

void conventions_find(conventions *all, const subject *s, row_set rows) {
    static void (*const methods[])(attempt *) = {try_ladder, try_linear, try_offset,
                                                 try_frequencies};
    static const ropelab_pairing pairings[] = {ROPELAB_HALF, ROPELAB_ADJACENT,
                                               ROPELAB_ADJACENT_TO_HALF};
    *all = (conventions){.memory = all->memory};
    hypothesis h = as_described(s);
    model m;
    if (!model_create(&m, s, &h))
        return;
    const changes seen = changes_seen(&m, rows);
    search_set_limit(&all->memory, &m);
    model_destroy(&m);
    for (int k = 0; k < COUNT(methods) && !all->found && seen.end > 0; k++) {
        all->memory.work = 0;
        /* The fastest pair comes first, so the slice starts where the changes do. Slow pairs may
         * not have moved, so it may end anywhere past the last. */
        h.spec.rotary_start = seen.first;
        for (h.spec.rotary_dim = (s->channels - seen.first) & -2;
             seen.first + h.spec.rotary_dim >= seen.end; h.spec.rotary_dim -= 2)
            for (int j = 0; j < COUNT(pairings); j++) {
                h.spec.pairing = pairings[j];
                try_slice(all, s, rows, h, methods[k]);
            }
    }
}
