/* Naming only what the whole tensor confirms. */
#include "verify/answer.h"

#include "verify/mismatch.h"

#include <stdlib.h>

/* Adds the bias to the findings, and a wrong gain to the model. */
static void explain_bias(explanation *e, model *m, const tally *t) {
    finding *added = &e->findings[e->count++];
    const double mean = bias_mean(&t->bias), gain = to_digits(m->rungs.gain * (1 + mean), 5);
    if (bias_is_rounding(&t->bias, m, every_row(&m->is.after))) {
        added->claim = (claim){
            "rounding", FIXED,
            mean < 0
                ? "a store drops the low bits, as a bare shift to bf16 does; round to nearest even"
                : "a conversion rounds away from zero; round to nearest even"};
        snprintf(added->what, sizeof added->what,
                 "Its rounding is biased: results are too %s by %.2g of their length on average, "
                 "in step with the spacing of %s",
                 mean < 0 ? "small" : "large", fabs(mean), ropelab_dtype_name(m->is.output));
        return;
    }
    added->claim =
        (claim){"gain", ONE_NUMBER, "another formula for the attention factor, or a stray scale"};
    snprintf(added->what, sizeof added->what,
             "It scales the result by %.5g; the description says %.6g. No one element shows it, "
             "but %.0f pairs do",
             gain, m->rungs.gain, t->bias.pairs);
    m->is.spec.gain = m->rungs.gain = gain;
}

/* Says where the copies or blanks are: they are what fails once they are no longer excused. */
static void place_region(explanation *e, const model *m, const error_places *if_alone) {
    model strict = *m;
    strict.is.leaves_copies = strict.is.leaves_blanks = false;
    for (int k = 0; k < e->count && (m->is.leaves_copies || m->is.leaves_blanks); k++) {
        finding *f = &e->findings[k];
        const bool is_region =
            strcmp(f->claim.fault, "unrotated") == 0 || strcmp(f->claim.fault, "unwritten") == 0;
        if (!is_region || f->claim.freedom != A_REGION)
            continue;
        error_places *own = e->count > 1 ? errors_locate(&strict) : NULL;
        json_t *where = places_json(own ? own : if_alone, m, true);
        const size_t length = strlen(f->what);
        snprintf(f->what + length, sizeof f->what - length, " (%s)", answer_text(where, "text"));
        json_decref(where);
        free(own);
    }
}

static void report(json_t *answer, const explanation *e, const model *m) {
    for (int k = 0; k < e->count; k++)
        answer_add_finding(answer, e->findings[k].claim.fault, e->findings[k].what,
                           e->findings[k].claim.cause);
    answer_set_found(answer, m);
    json_object_set_new(answer, "confirmed", json_true());
}

/* If the explanation fails, gives the row where it fails most. */
static bool confirm(explanation *e, const subject *s, const error_places *places, json_t *answer,
                    row_index *against) {
    model m;
    tally t = {0};
    if (!model_create(&m, s, &e->is))
        return false;
    const bool confirmed = tally_take(&t, &m, false) && t.standard.excess <= 1;
    *against = t.standard.at;
    if (confirmed) {
        place_region(e, &m, places);
        if (bias_is_proven(&t.bias, &m))
            explain_bias(e, &m, &t);
        report(answer, e, &m);
    }
    model_destroy(&m);
    return confirmed;
}

static bool is_isolated(const error_places *places, const model *m) {
    return 100 * places->failing_pairs < every_row(&m->is.after).count * m->rungs.pairs;
}

/* An explanation that was refuted by a few values is not named, but it is a lead. */
static bool offer_lead(const explanation *e, const subject *s, json_t *answer) {
    model m;
    if (e->count == 0 || !model_create(&m, s, &e->is))
        return false;
    error_places *rest = errors_locate(&m);
    const bool near = rest && !rest->stray_channels && is_isolated(rest, &m);
    if (near) {
        json_t *where = places_json(rest, &m, true);
        json_t *what = json_sprintf("No known fault accounts for every value. All but %lld pairs "
                                    "(%s) would fit this: %s%s%s",
                                    (long long)rest->failing_pairs, answer_text(where, "text"),
                                    e->findings[0].what, e->count > 1 ? ". " : "",
                                    e->count > 1 ? e->findings[1].what : "");
        answer_add_finding(answer, "unexplained", json_string_value(what), NULL);
        json_decref(what);
        json_decref(where);
    }
    free(rest);
    model_destroy(&m);
    return near;
}

static void admit_defeat(const model *m, row_set rows, const error_places *places, json_t *answer) {
    finding f;
    if (mismatch_is_evident(m, rows, &f))
        answer_add_finding(answer, f.claim.fault, f.what, f.claim.cause);
    else if (is_isolated(places, m))
        answer_add_finding(answer, "unexplained",
                           "A few values are wrong, in a way that no known fault accounts for",
                           "a race, a stray write, or memory that was never written");
    else if (lengths_measure(m, rows).own_gain)
        answer_add_finding(
            answer, "unexplained",
            "The pairs keep their length, so the angles are wrong, but no known fault gives them",
            "frequencies or tables that were never initialised, or several faults at once; "
            "`ropelab identify` may say what it uses");
    else
        answer_add_finding(answer, "unexplained",
                           "Pairs change their length, in a way that no known fault accounts for",
                           NULL);
}

void diagnose(const model *described, const tally *t, const error_places *places, json_t *answer) {
    if (!places) {
        explanation e = {0};
        model corrected = *described;
        explain_bias(&e, &corrected, t);
        report(answer, &e, &corrected);
        return;
    }
    /* A row that refutes an explanation joins the sample, and the search starts again. */
    row_index seeds[SAMPLE_SEEDS + 1] = {places->worst.at};
    sample drawn;
    search s = {0};
    explanation refuted = {0};
    bool confirmed = false;
    for (int count = 1; count <= SAMPLE_SEEDS && !confirmed; count++) {
        if (!search_run(&s, described->subject,
                        sample_draw(&drawn, described->subject, seeds, count)))
            break;
        confirmed = confirm(&s.best, described->subject, places, answer, &seeds[count]);
        refuted = s.best;
    }
    if (!confirmed &&
        (is_isolated(places, described) || !offer_lead(&refuted, described->subject, answer)))
        admit_defeat(described, sample_draw(&drawn, described->subject, seeds, 1), places, answer);
    search_free(&s);
}
