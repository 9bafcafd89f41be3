#include "report/gate_rules.h"

#include <math.h>

static finding lost_standing(const json_t *before, const json_t *after, const json_t *named) {
    finding found = FINDING(row_standing(after) == 0 ? FOUND_VERDICT : FOUND_GRADE, true);
    json_auto_t *faults = json_string("");
    EACH (fault, named)
        if (json_is_string(fault) && fault_index < 8 && found.kind == FOUND_VERDICT)
            text_append(faults, ", ", json_string_value(fault));
    reason_format(&found.detail, "was %s, now %s%s%s", row_standing_name(before),
                  row_standing_name(after), json_string_length(faults) ? ": " : "",
                  json_string_value(faults));
    return found;
}

/* The band whose error grew most. One that is no longer tested counts as infinitely worse. */
static finding worst_growth(const json_t *before, const json_t *after) {
    finding found = FINDING(FOUND_ERROR, true);
    for (int band = 0; band < RESULT_BANDS; band++) {
        double was = row_band(before, "error", band), now = row_band(after, "error", band);
        double factor = isnan(now) ? INFINITY : now / was;
        if (isnan(was) || !(factor > found.factor))
            continue;
        found.factor = factor;
        double first = band ? pow(4, band) : 0, last = pow(4, band + 1) - 1;
        if (isnan(now))
            reason_format(&found.detail, "positions %.0f to %.0f are no longer tested", first,
                          last);
        else
            reason_format(&found.detail, "%.2e, was %.2e, at positions %.0f to %.0f", now, was,
                          first, last);
    }
    return found;
}

static finding judge_on_same_inputs(const json_t *before, const json_t *after,
                                    const gate_rules *rules) {
    bool dependent = row_flag(before, "machine_dependent") || row_flag(after, "machine_dependent");
    /* Only our own kernels promise the same arithmetic everywhere. */
    bool may_move = !rules->same_platform && (dependent || !row_has(before, "form"));
    finding found = worst_growth(before, after);
    if (found.factor > 1 + (may_move ? rules->moved_margin : rules->error_margin))
        return found;

    found = FINDING(FOUND_NOTHING, false);
    if (!row_has(before, "output_hash") || rows_agree(before, after, "output_hash"))
        return found;
    if (dependent && !rules->same_platform) {
        found.caveat = "the bits depend on the machine, and were not compared";
    } else {
        found = FINDING(FOUND_BITS, rules->fail_on_bits);
        reason_format(&found.detail, "other output bits, within the error margin");
    }
    return found;
}

finding gate_judge_accuracy(const json_t *before, const json_t *after, const gate_rules *rules) {
    if (row_standing(after) < row_standing(before))
        return lost_standing(before, after, rules->faults);
    finding found = FINDING(FOUND_NOTHING, false);
    if (row_has(before, "input_hash") && rows_agree(before, after, "input_hash"))
        found = judge_on_same_inputs(before, after, rules);
    else
        found.caveat = "the inputs differ, so only verdicts and grades were compared";
    if (!found.fails && row_standing(after) == 0) {
        found.kind = FOUND_STILL_FAILING;
        reason_format(&found.detail, "fails in both files");
    }
    return found;
}
