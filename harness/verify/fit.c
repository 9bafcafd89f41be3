#include "verify/fit.h"

#include <stdlib.h>

enum { MOST_PAIRS = 96, POSITION_HEADS = 4, WORK_OF_A_PLAN = 8 };
#define NARROW_LADDER (NARROW_FREQUENCY | NARROW_POWER | NARROW_ANGLE)

/* The relative drift, with room for the fitted frequency's to be larger. */
static double slip_of(const model *m, int64_t entry) {
    const double w = fabs(m->rungs.frequency[entry].hi);
    return (w > 0 ? m->drift[entry] / w : 0) + 32 * 0x1p-24;
}

/* An entry's angle at a token, less its angle at another if `from` is not negative. */
typedef struct {
    int64_t entry;
    int token, from;
} source;

typedef struct {
    const model *model;
    const turns *turns;
    double position[TURN_TOKENS][ROPELAB_MAX_AXES];
    reading *readings;
    source *sources;
    int64_t count;
    double unknown_shift; /* how far the true positions may be from these */
} evidence;

/* The token with evidence that lies nearest below, or -1. */
static int token_below(const evidence *e, int64_t pair, int axis, int token) {
    int below = -1;
    for (int k = 0; k < e->turns->tokens; k++)
        if (e->position[k][axis] < e->position[token][axis] &&
            (below < 0 || e->position[k][axis] > e->position[below][axis]) &&
            isfinite(e->turns->readings[k * e->turns->pairs + pair].tolerance))
            below = k;
    return below;
}

enum { WHOLE_TURNS = 1, DIFFERENCES = 2 };

static void add_pair(evidence *e, int64_t pair, int axis, double slip, unsigned kinds) {
    const turns *t = e->turns;
    const int64_t entry = model_entry(e->model, pair, 0);
    for (int token = 0; token < t->tokens; token++) {
        const reading r = t->readings[token * t->pairs + pair];
        if (!isfinite(r.tolerance))
            continue;
        if (kinds & WHOLE_TURNS) {
            e->readings[e->count] = (reading){r.phase, r.tolerance, slip};
            e->sources[e->count++] = (source){entry, token, -1};
        }
        const int from = kinds & DIFFERENCES ? token_below(e, pair, axis, token) : -1;
        if (from < 0)
            continue;
        /* An error of the frequency cancels; that of each position and product does not. */
        const reading other = t->readings[from * t->pairs + pair];
        const double p = e->position[token][axis], q = e->position[from][axis];
        const double products = e->model->is.narrow_steps & NARROW_ANGLE
                                    ? slip
                                    : 0x1p-23 + 0x1p-24 * sqrt((double)entry);
        e->readings[e->count] =
            (reading){r.phase - other.phase, r.tolerance + other.tolerance,
                      slip + 2 * products * (fabs(p) + fabs(q) + e->unknown_shift) / (p - q)};
        e->sources[e->count++] = (source){entry, token, from};
    }
}

static void locate_tokens(evidence *e, const model *m) {
    for (int token = 0; token < e->turns->tokens; token++)
        model_position(m, e->turns->at[token], e->position[token]);
}

typedef struct {
    evidence evidence;
    hypothesis varied;
    size_t field;
    int64_t work;
} trial;

static void trial_angles(void *context, double value, double *angles) {
    trial *t = context;
    evidence *e = &t->evidence;
    *field_of(&t->varied, t->field) = value;
    model m = *e->model;
    m.is = t->varied;
    const bool new_ladder = t->field != FIELD(shift);
    const bool valid = !new_ladder || model_create(&m, m.subject, &t->varied);
    if (valid)
        locate_tokens(e, &m);
    for (int64_t k = 0; k < e->count; k++) {
        const source s = e->sources[k];
        angles[k] = valid ? model_angle(&m, s.entry, e->position[s.token], 0) : NAN;
        if (valid && s.from >= 0)
            angles[k] -= model_angle(&m, s.entry, e->position[s.from], 0);
    }
    if (valid && new_ladder)
        model_destroy(&m);
    t->work += e->count / 4 + (new_ladder ? WORK_OF_A_PLAN * e->turns->pairs : 0);
}

bool fit_parameter(const model *m, const turns *t, const hypothesis *h, parameter p,
                   estimate *found, int64_t *work) {
    const size_t room = (size_t)2 * TURN_TOKENS * MOST_PAIRS;
    trial tried = {.evidence = {m, t, .readings = malloc(room * sizeof(reading)),
                                .sources = malloc(room * sizeof(source))},
                   .varied = *h,
                   .field = p.field};
    evidence *e = &tried.evidence;
    unsigned kinds = p.differences_only ? DIFFERENCES : WHOLE_TURNS | DIFFERENCES;
    double coarseness = 0;
    if (p.field == FIELD(shift) && h->narrow_steps) {
        kinds = WHOLE_TURNS; /* differences of rounded values are not monotone */
    } else if (h->narrow_steps & NARROW_LADDER) {
        coarseness = 4 * format_of(h->narrow->digits).roundoff; /* steps have no slope to follow */
        tried.varied.narrow_steps &= ~(unsigned)NARROW_LADDER;
    }
    e->unknown_shift = p.field == FIELD(shift) ? p.range.high : p.differences_only ? 0x1p17 : 0;
    locate_tokens(e, m);
    const int64_t pairs = p.pair_limit ? p.pair_limit : t->pairs, count = fewer(pairs, MOST_PAIRS);
    for (int64_t k = count - 1; e->readings && e->sources && k >= 0; k--) {
        const int64_t pair = k * pairs / count, entry = model_entry(m, pair, 0);
        add_pair(e, pair, m->rungs.axis[entry], slip_of(m, entry) + coarseness, kinds);
    }
    const bool solved =
        phase_solve(&(phase_problem){e->readings, e->count, trial_angles, &tried}, p.range, found);
    *work += tried.work;
    free(e->readings);
    free(e->sources);
    return solved;
}

bool fit_frequency(const model *m, const turns *t, int64_t pair, int axis, double expected,
                   estimate *found) {
    reading readings[2 * TURN_TOKENS];
    source sources[2 * TURN_TOKENS];
    double slopes[2 * TURN_TOKENS];
    evidence e = {m, t, .readings = readings, .sources = sources};
    locate_tokens(&e, m);
    add_pair(&e, pair, axis, slip_of(m, pair), DIFFERENCES);
    const int64_t differences = e.count;
    add_pair(&e, pair, axis, slip_of(m, pair), WHOLE_TURNS);
    for (int64_t k = 0; k < e.count; k++)
        slopes[k] = e.position[sources[k].token][axis] -
                    (sources[k].from < 0 ? 0 : e.position[sources[k].from][axis]);
    *found = (estimate){expected, expected, 0};
    if (phases_agree_linear(readings, slopes, e.count, expected))
        return true;
    /* Far positions leave many aliases; the differences say which is nearest. */
    value_range range = {expected, -M_PI, M_PI, fabs(expected) / 64 + 1e-9, false};
    if (phase_solve_linear(readings, slopes, differences, range, found))
        range = (value_range){found->best, -M_PI, M_PI, 1e-9, false};
    return phase_solve_linear(readings, slopes, e.count, range, found);
}

static bool fit_axis(const model *m, const turns *t, int axis, value_range range,
                     double *position) {
    reading readings[MOST_PAIRS];
    double slopes[MOST_PAIRS];
    int64_t count = 0;
    const int64_t considered = fewer(t->pairs, MOST_PAIRS);
    for (int64_t k = considered - 1; k >= 0; k--) {
        const int64_t pair = k * t->pairs / considered;
        if (m->rungs.axis[pair] != axis || !isfinite(t->readings[pair].tolerance))
            continue;
        readings[count] = t->readings[pair];
        readings[count].slip = slip_of(m, pair);
        slopes[count++] = m->rungs.frequency[pair].hi;
    }
    if (phases_agree_linear(readings, slopes, count, *position))
        return true;
    estimate found = {range.start, range.start, 0};
    /* Fewer than four angles fit some position whatever they are. */
    const bool solved = count >= 4 && (phases_agree_linear(readings, slopes, count, range.start) ||
                                       phase_solve_linear(readings, slopes, count, range, &found));
    *position = found.tidy;
    return solved;
}

bool fit_position(const model *m, row_index token, double farthest, double *drift,
                  double *position) {
    row_index heads[POSITION_HEADS];
    const int64_t count = fewer(m->subject->heads, POSITION_HEADS);
    for (int64_t k = 0; k < count; k++)
        heads[k] = (row_index){token.batch, k * m->subject->heads / count, token.token};
    turns t;
    bool solved = turns_measure(&t, m, (row_set){.listed = heads, .count = count});
    model_position(m, token, position);
    for (int axis = 0; solved && axis < m->rungs.axes; axis++) {
        const double expected = position[axis];
        const value_range range = {expected + *drift, -farthest, farthest, 0.5, true};
        solved = fit_axis(m, &t, axis, range, &position[axis]);
        *drift = position[axis] - expected;
    }
    turns_free(&t);
    return solved;
}
