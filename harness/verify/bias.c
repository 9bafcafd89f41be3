#include "verify/bias.h"

#define SIGNIFICANCE 5.5  /* standard errors: a chance below 3e-7 for each test */
#define TIE_MARGIN 0.15   /* roundoffs, for ties and for errors that are not quite symmetric */
#define ROUNDING_MOST 2.8 /* roundoffs: truncating tables, products and sums gives 3 × 0.72 */

static number_format narrowest(const model *m) {
    const number_format work = format_of(m->is.work), output = format_of(m->is.output);
    return work.roundoff > output.roundoff ? work : output;
}

/* The bound on f32 and f64 leaves no room for a bias that matters. */
static bool is_tested(const model *m) {
    return narrowest(m).roundoff > 0x1p-24 && model_is_rigid(m) &&
           !(m->is.narrow_steps & NARROW_TABLE);
}

/* Equal table entries err alike, whichever head, row or token reads them, so they share a group. */
static int group_of(double cos, double sin) {
    const uint64_t bits = (uint64_t)double_bits(fabs(cos)) ^ (uint64_t)double_bits(fabs(sin)) >> 1;
    return (int)((bits * 0x9e3779b97f4a7c15U >> 32) % BIAS_GROUPS);
}

/* Turns each pair's sums into its terms of over_least and over_most. */
VECTORISED static void subtract_expected(const row *r, const double *count, const double *surplus,
                                         double *restrict over_least, double *restrict over_most) {
    const number_format table = narrowest(r->model);
    const double gain = r->model->rungs.gain, margin = TIE_MARGIN * table.roundoff;
    const double of_gain = nearest_in(gain, table) / gain - 1;
    const double below = smaller(of_gain, 0) - margin, above = larger(of_gain, 0) + margin;
    const double *cosines = r->of_a[0], *sines = r->of_a[1];
    for (int64_t i = 0, pairs = r->pairs; i < pairs; i++) {
        const double cos = cosines[i], sin = sines[i], square = cos * cos + sin * sin;
        /* With a gain, small angles all round the same few products. */
        const double least = fabs(square - 1) < margin ? 0 : square / 64;
        const bool telling = (sin * sin > least) & (count[i] > 0);
        const double of_table =
            (nearest_in(cos, table) * cos + nearest_in(sin, table) * sin) / square - 1;
        const double low = surplus[i] - count[i] * (below + smaller(of_table, 0));
        const double high = surplus[i] - count[i] * (above + larger(of_table, 0));
        over_least[i] = telling ? low : 0;
        over_most[i] = telling ? high : 0;
    }
}

void bias_add(bias_evidence *evidence, const row *r, bias_sums sums) {
    evidence->pairs += sum_of(sums.count, r->pairs);
    evidence->stretch += sum_of(sums.stretch, r->pairs);
    if (!is_tested(r->model))
        return;
    subtract_expected(r, sums.count, sums.surplus, sums.scratch[0], sums.scratch[1]);
    for (int64_t i = 0; i < r->pairs; i++) {
        const int group = group_of(r->of_a[0][i], r->of_a[1][i]);
        evidence->over_least[group] += sums.scratch[0][i];
        evidence->over_most[group] += sums.scratch[1][i];
    }
}

void bias_merge(bias_evidence *into, const bias_evidence *from) {
    into->pairs += from->pairs;
    into->stretch += from->stretch;
    for (int group = 0; group < BIAS_GROUPS; group++) {
        into->over_least[group] += from->over_least[group];
        into->over_most[group] += from->over_most[group];
    }
}

/* Σx/√Σx², which for independent symmetric terms exceeds z with a chance below exp(-z²/2). */
static double self_normalised(const double *terms) {
    double sum = 0, squares = 0;
    for (int group = 0; group < BIAS_GROUPS; group++) {
        sum += terms[group];
        squares += terms[group] * terms[group];
    }
    return squares > 0 ? sum / sqrt(squares) : 0;
}

bool bias_is_proven(const bias_evidence *evidence, const model *m) {
    if (!is_tested(m) || evidence->pairs == 0)
        return false;
    /* Whatever the tables' errors, and however they repeat, only so much can be systematic. */
    const double systematic = m->rungs.gain == 1 && !model_has_tables(m) ? 1.5 : 2.5;
    const double chance = SIGNIFICANCE * M_SQRT2 / sqrt(evidence->pairs);
    return fabs(bias_mean(evidence)) > (systematic + chance) * narrowest(m).roundoff ||
           self_normalised(evidence->over_least) < -SIGNIFICANCE ||
           self_normalised(evidence->over_most) > SIGNIFICANCE;
}

/* The stretch that one spacing in each channel would give. */
static double spacing_stretch(const row *r, int64_t i, number_format format) {
    double sum = 0;
    for (int side = 0; side < 2; side++)
        sum += spacing_at(r->predicted[side][i], format) * fabs(r->predicted[side][i]);
    return sum / (r->length[i] * r->length[i]);
}

bool bias_is_rounding(const bias_evidence *evidence, const model *m, row_set rows) {
    const number_format format = narrowest(m);
    row r;
    if (fabs(bias_mean(evidence)) > ROUNDING_MOST * format.roundoff || !row_open(&r, m))
        return false;
    /* Fit the stretch by a constant and by the spacing. The better fit explains more. */
    double count = 0, sum = 0, product = 0, squares = 0;
    for (int64_t k = 0; k < rows.count && count < 1e5; k++) {
        row_passes(&r, row_at(rows, k));
        for (int64_t i = 0; i < r.pairs; i++) {
            if (r.length[i] < bias_least_length(m) || fabs(r.of_a[1][i]) < 4 * format.roundoff)
                continue;
            const double spacing = spacing_stretch(&r, i, format);
            count++;
            sum += r.stretch[i];
            product += r.stretch[i] * spacing;
            squares += spacing * spacing;
        }
    }
    row_close(&r);
    return product * product * count > sum * sum * squares;
}
