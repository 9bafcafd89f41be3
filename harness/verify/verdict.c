/* From a case to its verdict and figures. */
#include "verify/answer.h"

#include "verify/doubt.h"

#include <stdlib.h>

const char *verify_grade_name(verify_grade grade) {
    return grade == GRADE_EXACT ? "exact" : grade == GRADE_STANDARD ? "standard" : NULL;
}

int verify_exit_status(const json_t *answer) {
    return answer_is(answer, "pass") ? 0 : answer_is(answer, "inconclusive") ? 3 : 1;
}

typedef struct {
    subject subject;
    model model;
    tally tally;
    verify_grade grade;
} judgement;

static bool judge(judgement *j, const verify_case *c, bool hashed, reason *why) {
    if (!subject_open(&j->subject, c, why) || !model_described(&j->model, &j->subject, why))
        return false;
    if (!tally_take(&j->tally, &j->model, hashed)) {
        model_destroy(&j->model);
        return refuse(why, "out of memory");
    }
    j->grade = tally_grade(&j->tally, &j->model);
    return true;
}

static result_bands bands_of(const judgement *j) {
    const bool exact = j->grade == GRADE_EXACT || j->subject.given.require_exact;
    return exact ? j->tally.exact_bands : j->tally.standard_bands;
}

bool verify_judge(const verify_case *c, verify_outcome *outcome, reason *why) {
    judgement j;
    if (!judge(&j, c, false, why))
        return false;
    *outcome = (verify_outcome){j.grade, bands_of(&j)};
    model_destroy(&j.model);
    return true;
}

static void add_figures(json_t *answer, const judgement *j) {
    const tally *t = &j->tally;
    const double elements = 2 * t->judged_pairs,
                 gain = j->model.rungs.gain * (1 + bias_mean(&t->bias));
    json_object_update_new(
        answer, json_pack("{s:s, s:b, s:I, s:I, s:o, s:o, s:o}", "precision",
                          ropelab_dtype_name(j->subject.work), "precision_inferred",
                          j->subject.inferred, "pairs", (json_int_t)t->rows * j->model.rungs.pairs,
                          "skipped_pairs", (json_int_t)t->skipped_pairs, "rms_error",
                          result_measure(sqrt(t->squared_error / elements)), "fitted_gain",
                          result_number(t->bias.pairs > 0 ? to_digits(gain, 7) : NAN),
                          "correctly_rounded", result_measure(t->correctly_rounded / elements)));
}

static const char *conclude_sound(json_t *answer, judgement *j) {
    sample drawn;
    const row_set rows = sample_draw(&drawn, &j->subject, NULL, 0);
    model shown = j->model;
    shown.exactly = j->grade == GRADE_EXACT;
    if (rows.count > 0)
        json_object_set_new(
            answer, "worst",
            worst_json(&shown, (shown.exactly ? j->tally.exact : j->tally.standard).at));
    answer_set_found(answer, &j->model);
    doubt_list_untested(&j->model, rows, answer);
    return doubt_is_decisive(&j->model, rows, answer) ? "inconclusive" : "pass";
}

static void conclude_wrong(json_t *answer, const judgement *j, const error_places *places,
                           bool diagnosed) {
    const bool broken = places && places->worst.excess > 1;
    json_object_set_new(answer, "worst",
                        worst_json(&j->model, (broken ? places->worst : j->tally.standard).at));
    if (broken) {
        json_object_set_new(answer, "failing_pairs", json_integer(places->failing_pairs));
        json_object_set_new(answer, "stray_channels", json_integer(places->stray_channels));
        json_object_set_new(answer, "where", places_json(places, &j->model, false));
    }
    if (j->grade == GRADE_STANDARD) {
        answer_add_finding(answer, "precision",
                           "It meets the standard grade, but not the exact one that was required",
                           "float32 angles, or tables and products in the tensor's dtype");
        answer_set_found(answer, &j->model);
    } else if (diagnosed) {
        diagnose(&j->model, &j->tally, broken ? places : NULL, answer);
    }
}

static uint64_t input_hash(const judgement *j) {
    json_t *spec = spec_options(&j->model.is.spec);
    json_object_set_new(spec, "backward", json_boolean(j->subject.given.backward));
    char *text = json_dumps(spec, JSON_SORT_KEYS);
    const uint64_t hash = text ? result_hash(j->tally.before_hash, text, strlen(text)) : 0;
    free(text);
    json_decref(spec);
    return hash;
}

static json_t *conclude(judgement *j, answer_request request, const error_places *places,
                        bool sound) {
    json_t *answer = json_pack("{s:s, s:n, s:[], s:{}, s:[], s:[]}", "verdict", "fail", "grade",
                               "faults", "found", "findings", "untested");
    add_figures(answer, j);
    const char *verdict = "fail";
    if (sound)
        verdict = conclude_sound(answer, j);
    else
        conclude_wrong(answer, j, places, !request.skip_diagnosis);
    json_object_set_new(answer, "verdict", json_string(verdict));
    const char *grade = answer_is(answer, "pass") ? verify_grade_name(j->grade) : NULL;
    if (grade)
        json_object_set_new(answer, "grade", json_string(grade));
    if (request.accuracy)
        *request.accuracy = (result_accuracy){
            .input_hash = input_hash(j), .output_hash = j->tally.after_hash, .bands = bands_of(j)};
    return answer;
}

json_t *answer_case(const verify_case *c, answer_request request, reason *why) {
    judgement j;
    if (!judge(&j, c, request.accuracy != NULL, why))
        return NULL;
    const bool sound = j.grade >= (c->require_exact ? GRADE_EXACT : GRADE_STANDARD);
    j.model.exactly = c->require_exact && j.grade != GRADE_NONE;
    const bool located = request.heat_map || (!sound && !request.skip_diagnosis);
    error_places *places = located ? errors_locate(&j.model) : NULL;
    json_t *answer = NULL;
    if (located && !places)
        reason_format(why, "out of memory");
    else if (!request.heat_map || heat_map_save(request.heat_map, places, &j.model, why))
        answer = conclude(&j, request, places, sound);
    free(places);
    model_destroy(&j.model);
    return answer;
}

json_t *verify_explain(const verify_case *c, reason *why) {
    return answer_case(c, (answer_request){0}, why);
}
