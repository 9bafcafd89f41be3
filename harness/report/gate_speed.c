#include "report/gate_rules.h"

#include <math.h>
#include <stdlib.h>

/* A slowdown must be this many standard errors from none. */
static const double SIGNIFICANCE = 3.0;

/* A row passes only if a slowdown this far past the margin is two standard errors away. */
static const double SURELY_CAUGHT = 0.10;

/* A busy neighbour on the core slows a kernel up to three times as much as it slows memcpy, and can
 * stay for a whole run, whose samples then agree. It was not seen to move the ratio by 60%. */
static const double NEIGHBOUR_EFFECT = 2, NEIGHBOUR_LIMIT = 0.60;

/* The logarithm of a row's cost, and its standard error, which is NaN without samples. */
typedef struct {
    double centre, error;
} estimate;

static double sample(const json_t *row, const char *key, size_t index) {
    return json_number_value(json_array_get(json_object_get(row, key), index));
}

/* The median of n normal values has a standard error of 0.93·IQR/√n. */
static estimate estimate_cost(const json_t *row, bool over_memcpy) {
    double yardstick = over_memcpy ? row_number(row, "memcpy_seconds") : 1;
    estimate cost = {log(row_number(row, "seconds") / yardstick), NAN};
    size_t count = json_array_size(json_object_get(row, "samples"));
    bool paired = over_memcpy && json_array_size(json_object_get(row, "memcpy_samples")) == count;
    double *costs = count >= 3 ? calloc(count, sizeof *costs) : NULL;
    if (!costs)
        return cost;
    for (size_t i = 0; i < count; i++)
        costs[i] = log(sample(row, "samples", i) / (paired ? sample(row, "memcpy_samples", i) : 1));
    double range = result_quantile(costs, count, 0.75) - result_quantile(costs, count, 0.25);
    cost.error = 0.93 * range / sqrt((double)count);
    free(costs);
    return cost;
}

static double log_change(const json_t *before, const json_t *after, const char *key) {
    return log(row_number(after, key) / row_number(before, key));
}

double gate_memcpy_movement(const json_t *befores, const json_t *afters, bool threaded) {
    double *moves = calloc(json_object_size(befores) + 1, sizeof *moves);
    size_t count = 0;
    const char *identity;
    json_t *before;
    json_object_foreach ((json_t *)befores, identity, before) {
        double move = fabs(log_change(before, json_object_get(afters, identity), "memcpy_seconds"));
        if (moves && !isnan(move) && (row_threads(before) > 1) == threaded)
            moves[count++] = move;
    }
    double movement = count ? result_quantile(moves, count, 0.75) : 0;
    free(moves);
    return movement;
}

/* Could one machine, in two states, have moved the ratio this far? It could if a neighbour came or
 * went, or if only memcpy changed. */
static bool machine_explains(const json_t *before, const json_t *after, double change,
                             const gate_rules *rules) {
    double moved = fmax(rules->memcpy_movement[row_threads(before) > 1],
                        fabs(log_change(before, after, "memcpy_seconds")));
    return change < fmin(NEIGHBOUR_EFFECT * moved, log1p(NEIGHBOUR_LIMIT)) ||
           log_change(before, after, "seconds") < log1p(rules->speed_margin);
}

finding gate_judge_speed(const json_t *before, const json_t *after, const gate_rules *rules) {
    bool over_memcpy = row_has(before, "memcpy_seconds") && row_has(after, "memcpy_seconds");
    estimate was = estimate_cost(before, over_memcpy), now = estimate_cost(after, over_memcpy);
    double change = now.centre - was.centre, noise = hypot(was.error, now.error);
    bool doubtful =
        change < SIGNIFICANCE * noise ||
        (over_memcpy && rules->same_platform && machine_explains(before, after, change, rules));
    finding found = FINDING(FOUND_NOTHING, false);
    if (change > log1p(rules->speed_margin))
        found = doubtful ? FINDING(FOUND_NOISE, false) : FINDING(FOUND_SLOWER, true);
    else if (change + 2 * noise > log1p(rules->speed_margin + SURELY_CAUGHT))
        found = FINDING(FOUND_NOISE, false);
    found.factor = exp(change);
    reason_format(&found.detail, "%+.0f%%: %.3g, was %.3g %s", 100 * expm1(change), exp(now.centre),
                  exp(was.centre), over_memcpy ? "times memcpy" : "seconds");
    if (!over_memcpy)
        found.caveat = "no memcpy was timed, so raw times were compared";
    else if (isnan(noise))
        found.caveat = "fewer than three samples, so noise was not tested";
    return found;
}
