/* Faults of the gain, the direction and the base. */
#include "verify/faults/faults.h"

int values_to_try(branch *b, const hypothesis *h, parameter p, double values[MOST_VALUES]) {
    estimate found;
    if (!branch_fit(b, h, p, &found)) {
        p.differences_only = true;
        if (branch_ends_with(b, ONE_NUMBER) || !branch_fit(b, h, p, &found) ||
            fabs(found.best - p.range.start) < 2 * found.spread)
            return 0;
    }
    /* An error that every token repeats makes the estimate look surer than it is. */
    const bool rough = p.differences_only || h->narrow_steps;
    const double candidates[] = {rough ? to_digits(found.best, 1) : found.tidy,
                                 rough ? to_digits(found.best, 2) : found.tidy, found.tidy,
                                 found.best};
    int count = 0;
    for (int k = 0; k < MOST_VALUES; k++)
        if (k == 0 || candidates[k] != candidates[k - 1])
            values[count++] = candidates[k];
    return count;
}

static void propose_gain(branch *b, double gain, int freedom, const char *cause) {
    hypothesis h = b->model->is;
    h.spec.gain = gain;
    propose(b, &h, (claim){"gain", freedom, cause},
            "It scales the result by %.6g; the description says %.6g", gain, b->model->rungs.gain);
}

void other_gain(branch *b) {
    const double described = b->model->rungs.gain;
    hypothesis h = b->model->is;
    h.scales_other_channels = true;
    if (described != 1 && h.spec.rotary_dim < h.spec.head_dim)
        propose(b, &h,
                (claim){"gain", FIXED,
                        "the attention factor multiplies the whole head instead of the tables"},
                "It scales the channels outside the slice too, by %.6g", described);
    if (b->lengths.own_gain && model_is_rigid(b->model))
        return;
    if (described != 1) {
        propose_gain(b, 1, FIXED, "the schedule's attention factor (mscale) is not applied");
        propose_gain(b, described * described, FIXED,
                     "the attention factor is applied twice, as when both the caller and the "
                     "kernel apply it");
        propose_gain(b, 1 / described, FIXED,
                     "it divides by the attention factor; the backward pass is the transpose, not "
                     "the inverse");
    }
    if (!b->lengths.kept && model_is_rigid(b->model))
        return;
    const double gain = b->lengths.gain.tidy;
    propose_gain(b, gain, ONE_NUMBER,
                 "another formula for the attention factor, or a softmax scale folded in");
    h.spec.gain = gain;
    if (h.spec.rotary_dim < h.spec.head_dim)
        propose(b, &h, (claim){"gain", ONE_NUMBER, "a softmax scale folded in"},
                "It scales the whole head by %.6g", gain);
}

/* Unlike a copy, this still applies the gain and any change of order. */
void no_turning(branch *b) {
    hypothesis h = b->model->is;
    if (!branch_ends_with(b, FIXED) || b->search->best.count)
        return;
    h.frequency = branch_keep(b, b->model->rungs.pairs * sizeof(double));
    propose(b, &h, (claim){"unrotated", FIXED, "the frequencies or the positions are all zero"},
            "It turns no pair at all");
}

void other_direction(branch *b) {
    hypothesis h = b->model->is;
    h.spec.clockwise = !h.spec.clockwise;
    propose(b, &h,
            (claim){"direction", FIXED,
                    "the sine's sign is flipped, the forward and the backward pass are exchanged, "
                    "or BEFORE and AFTER are"},
            "It turns every pair the opposite way");
}

static bool nearly(double a, double b) {
    return fabs(a - b) < 0.01 * b;
}

static const char *theta_cause(const ropelab_spec *was, double theta) {
    const double share = (double)was->rotary_dim / (double)was->head_dim;
    if (share < 1 && nearly(theta, pow(was->theta, share)))
        return "the exponent divides by the head size instead of the rotary width";
    if (theta == 10000)
        return "rope_theta was not read, and the default of 10000 was used";
    if (nearly(theta, sqrt(was->theta)) || nearly(theta, was->theta * was->theta))
        return "the exponent is out by a factor of 2; it is -2i/R for pair i of a slice of R "
               "channels";
    return "another model's or another layer type's rope_theta";
}

void fitted_theta(branch *b) {
    const ropelab_spec *was = &b->model->is.spec;
    hypothesis h = b->model->is;
    if (was->schedule.kind == ROPELAB_CUSTOM || b->model->rungs.pairs < 2)
        return;
    double values[MOST_VALUES];
    parameter p = theta_parameter(was->theta);
    if (was->schedule.kind == ROPELAB_YARN) /* below this, its ramp may turn over */
        p.range.low = 30;
    int count = values_to_try(b, &h, p, values);
    /* A wrong ramp may follow, and leaves the fastest pairs alone. */
    p.pair_limit = (b->model->rungs.pairs + 3) / 4;
    if (count == 0 && was->schedule.kind != ROPELAB_PLAIN && !branch_ends_with(b, ONE_NUMBER))
        count = values_to_try(b, &h, p, values);
    for (int k = 0; k < count; k++) {
        /* Dynamic NTK at another length changes the base too, as does another rotary width. */
        const bool has_rival = was->schedule.kind == ROPELAB_DYNAMIC || !is_usual_theta(values[k]);
        h.far_fetched = b->model->is.far_fetched || (has_rival && digits_of(values[k]) > 1);
        h.spec.theta = values[k];
        if (values[k] != was->theta)
            propose(b, &h, (claim){"theta", ONE_NUMBER, theta_cause(was, values[k])},
                    "It uses theta %.8g; the description says %.10g", values[k], was->theta);
    }
}
