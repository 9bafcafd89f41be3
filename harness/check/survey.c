#include "check/survey.h"

#include "io/json.h"

#include <stdlib.h>
#include <string.h>

bool option_mask(const json_t *options, const char *key, const vocabulary *words, uint32_t *mask,
                 reason *why) {
    for (size_t i = 0; i < option_count(options, key); i++) {
        int index = 0;
        if (!vocabulary_find(words, key, json_string_value(option_item(options, key, i)), &index,
                             why))
            return false;
        *mask = (i ? *mask : 0) | 1U << index;
    }
    return true;
}

bool survey_start(survey *sv, const json_t *options, reason *why) {
    const int64_t seed = option_integer(options, "seed", DEFAULT_SEED);
    *sv = (survey){.options = options,
                   .seed = seed,
                   .forms = ~0U,
                   .isas = ~0U,
                   .dtypes = ~0U,
                   .only_case = option_text(options, "case", NULL)};
    if (!option_mask(options, "form", &form_words, &sv->forms, why) ||
        !option_mask(options, "isa", &isa_words, &sv->isas, why) ||
        !option_mask(options, "dtype", &dtype_words, &sv->dtypes, why))
        return false;
    if (has_bit(sv->isas, ROPELAB_BEST_ISA))
        sv->isas |= 1U << ropelab_best_isa();
    else
        sv->forms &= ~(1U << ROPELAB_BLAS);
    sv->isa = ROPELAB_ISAS;
    for (ropelab_isa isa = ROPELAB_SCALAR; isa < ROPELAB_ISAS; isa++)
        if (has_bit(sv->isas, isa) && ropelab_isa_runs_here(isa))
            sv->isa = isa;
    sv->result = result_new("check", seed);
    json_object_set_new(sv->result, "verdict", json_null()); /* ahead of the long lists */
    json_object_set_new(sv->result, "faults", json_array());
    json_object_set_new(sv->result, "findings", json_array());
    return true;
}

bool faults_hold(const json_t *faults, const char *fault) {
    for (size_t i = 0; i < json_array_size(faults); i++)
        if (strcmp(json_string_value(json_array_get(faults, i)), fault) == 0)
            return true;
    return false;
}

void faults_add(json_t *faults, const char *fault) {
    if (!faults_hold(faults, fault))
        json_array_append_new(faults, json_string(fault));
}

json_t *survey_finish(survey *sv, bool ok, reason *why) {
    if (ok && sv->only_case && !sv->case_found)
        ok = refuse(why, "no selected case is called %s", sv->only_case);
    if (!ok) {
        json_decref(sv->result);
        return NULL;
    }
    const json_t *findings = json_object_get(sv->result, "findings");
    for (size_t i = 0; i < json_array_size(findings); i++) {
        const json_t *faults = json_object_get(json_array_get(findings, i), "faults");
        for (size_t n = 0; n < json_array_size(faults); n++)
            faults_add(json_object_get(sv->result, "faults"),
                       json_string_value(json_array_get(faults, n)));
    }
    const char *unfailed = sv->undecided || !sv->passed ? "inconclusive" : "pass";
    json_object_set_new(sv->result, "verdict",
                        json_string(json_array_size(findings) ? "fail" : unfailed));
    return sv->result;
}

implementation nth_implementation(int n) {
    const ropelab_form form = (ropelab_form)(n / (ROPELAB_ISAS - 1));
    const ropelab_isa isa = (ropelab_isa)(ROPELAB_SCALAR + n % (ROPELAB_ISAS - 1));
    return (implementation){form, form == ROPELAB_BLAS ? ROPELAB_BEST_ISA : isa};
}

bool survey_selects(const survey *sv, implementation which) {
    return has_bit(sv->forms, which.form) && has_bit(sv->isas, which.isa);
}

bool survey_takes_case(survey *sv, const char *name) {
    const bool taken = !sv->only_case || strcmp(sv->only_case, name) == 0;
    sv->case_found |= taken;
    return taken;
}

bool survey_apply(const survey *sv, ropelab_call call, implementation which, reason *why) {
    call.form = which.form;
    call.isa = which.isa;
    return succeeded(sv->ours->apply(&call), why);
}

void finding_set_replay(json_t *finding, json_t *options) {
    char *arguments = options_command_line(options);
    if (arguments)
        json_object_set_new(finding, "replay", json_sprintf("ropelab check %s", arguments));
    free(arguments);
    json_decref(options);
}

void survey_blame(survey *sv, const char *part, const implementation *which, const scenario *s,
                  const char *fault, const char *what) {
    const char *form = which ? ropelab_form_name(which->form) : NULL;
    const char *isa = which && which->form != ROPELAB_BLAS ? ropelab_isa_name(which->isa) : NULL;
    reason subject;
    reason_format(&subject, "%s%s%s", form ? form : part, isa ? " on " : "", isa ? isa : "");
    json_t *finding = json_pack("{s:o, s:[s], s:[o]}", "subject", json_from_bytes(subject.text),
                                "faults", fault, "what", json_from_bytes(what));
    result_add(sv->result, "findings", finding);
    json_object_set_new(finding, "inputs", json_string(scenario_text(s, true).text));
    finding_set_replay(finding,
                       json_pack("{s:s, s:s*, s:s*, s:s, s:s*, s:I}", "only", part, "form", form,
                                 "isa", isa, "dtype", ropelab_dtype_name(s->dtype), "case",
                                 s->name[0] ? s->name : NULL, "seed", (json_int_t)sv->seed));
}
