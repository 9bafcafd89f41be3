/* How the forms differ from each other, and how far each angle recipe strays from the oracle. */
#include "check/rows.h"
#include "check/survey.h"
#include "verify/verify.h"

#include <stdlib.h>

enum { TOKENS = 64, HEADS = 4, HEAD_DIM = 128, VALUES = TOKENS * HEADS * HEAD_DIM };

static scenario plain_f32(const survey *sv, int64_t heads, int64_t tokens, position_kind positions,
                          double reach) {
    return (scenario){.seed = sv->seed,
                      .batches = 1,
                      .heads = heads,
                      .tokens = tokens,
                      .head_dim = HEAD_DIM,
                      .pairing = ROPELAB_ADJACENT,
                      .positions = positions,
                      .reach = reach};
}

static bool is_document_form(ropelab_form form) {
    return form != ROPELAB_FUSED && form != ROPELAB_BLAS;
}

/* Returns how many values differ. */
static int add_comparison(survey *sv, const char *group, const float *input,
                          float (*outputs)[VALUES], ropelab_form a, ropelab_form b) {
    int differing = 0;
    double distance = 0;
    for (int i = 0; i < VALUES; i++) {
        const double length = hypot((double)input[i], (double)input[i ^ 1]);
        differing += float_bits(outputs[a][i]) != float_bits(outputs[b][i]);
        distance = fmax(distance, fabs((double)outputs[a][i] - outputs[b][i]) / length);
    }
    result_add(sv->result, "equivalence",
               json_pack("{s:s, s:s, s:s, s:i, s:i, s:o}", "group", group, "a",
                         ropelab_form_name(a), "b", ropelab_form_name(b), "differing", differing,
                         "compared", VALUES, "distance", result_measure(distance)));
    return differing;
}

static void compare_forms(survey *sv, const char *group, const trial *t, float (*outputs)[VALUES]) {
    for (ropelab_form a = 0; a < ROPELAB_FORMS; a++)
        for (ropelab_form b = a + 1; b < ROPELAB_FORMS; b++) {
            if (!has_bit(sv->forms, a) || !has_bit(sv->forms, b))
                continue;
            const int differing = add_comparison(sv, group, t->call.q.data, outputs, a, b);
            if (!t->call.tables.cos || !is_document_form(a) || !is_document_form(b))
                continue;
            reason what;
            reason_format(&what, "on one table, %s and %s differ in %d of %d values",
                          ropelab_form_name(a), ropelab_form_name(b), differing, VALUES);
            if (differing)
                survey_blame(sv, "equivalence", NULL, &t->is, "bits", what.text);
            sv->passed += !differing;
        }
}

static bool add_group(survey *sv, const char *group, double reach, bool one_table, reason *why) {
    const scenario s = plain_f32(sv, HEADS, TOKENS, AT_RUN, reach);
    trial t;
    if (!trial_create(&t, &s, NULL, why))
        return false;
    float(*outputs)[VALUES] = malloc(ROPELAB_FORMS * sizeof *outputs);
    bool ok = outputs ? !one_table || trial_prepare(&t, &t.call.tables, why)
                      : refuse(why, "out of memory");
    if (one_table)
        t.call.positions = (ropelab_positions){0};
    for (ropelab_form form = 0; ok && form < ROPELAB_FORMS; form++) {
        t.call.q_out.data = outputs[form];
        t.call.recipe = one_table ? ROPELAB_EXACT : ropelab_own_recipe(form);
        ok = !has_bit(sv->forms, form) ||
             survey_apply(sv, t.call, (implementation){form, sv->isa}, why);
    }
    if (ok)
        compare_forms(sv, group, &t, outputs);
    free(outputs);
    trial_destroy(&t);
    return ok;
}

bool check_equivalence(survey *sv, reason *why) {
    return !has_bit(sv->dtypes, ROPELAB_F32) ||
           (add_group(sv, "one table", 0x1p24, true, why) &&
            add_group(sv, "own recipes below 64", TOKENS - 1, false, why) &&
            add_group(sv, "own recipes at 2^24", 0x1p24, false, why));
}

/* Exact angles must earn the grade `exact`, and the documents' recipes `standard`. */
static bool add_recipe(survey *sv, trial *t, ropelab_form form, reason *why) {
    const implementation which = {form, sv->isa};
    const ropelab_recipe recipe = t->call.recipe = ropelab_own_recipe(form);
    const verify_case judged = {.before = t->call.q,
                                .after = t->call.q_out,
                                .spec = &t->spec,
                                .positions = t->listed,
                                .require_exact = recipe == ROPELAB_EXACT,
                                .precision_declared = true};
    verify_outcome outcome;
    trial_reset(t);
    if (!survey_apply(sv, t->call, which, why) || !verify_judge(&judged, &outcome, why))
        return false;
    const bool passed = outcome.grade >= (judged.require_exact ? GRADE_EXACT : GRADE_STANDARD);
    const char *name = ropelab_form_name(form);
    result_add_accuracy(
        sv->result, &(result_accuracy){
                        .is = {name, name, NULL, "f32", ropelab_recipe_name(recipe), "positions"},
                        .verdict = passed ? "pass" : "fail",
                        .grade = passed ? verify_grade_name(outcome.grade) : NULL,
                        .input_hash = trial_input_hash(t),
                        .output_hash = trial_output_hash(t),
                        .machine_dependent = recipe != ROPELAB_EXACT,
                        .bands = outcome.bands});
    if (!passed)
        survey_blame(sv, "recipes", &which, &t->is, "bound",
                     "on its own angle recipe, it breaks that recipe's bound");
    sv->passed += passed;
    return true;
}

bool check_recipes(survey *sv, reason *why) {
    if (!has_bit(sv->dtypes, ROPELAB_F32))
        return true;
    const scenario s = plain_f32(sv, 1, 4096, AT_SCATTERED, 0x1p24 - 1);
    trial t;
    bool ok = trial_create(&t, &s, NULL, why);
    for (ropelab_form form = 0; ok && form < ROPELAB_BLAS; form++)
        ok = !has_bit(sv->forms, form) || add_recipe(sv, &t, form, why);
    trial_destroy(&t);
    return ok;
}
