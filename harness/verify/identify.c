/* identify: the convention, confirmed on the whole tensor, and what the data leave open. */
#include "verify/answer.h"

#include "io/implied.h"
#include "io/json.h"
#include "verify/convention.h"
#include "verify/mismatch.h"

#include <stdlib.h>

static void list_open(json_t *open, const conventions *all, const subject *s) {
    const convention *best = &all->best;
    const bool listed = best->is.spec.schedule.kind == ROPELAB_CUSTOM;
    if (all->pairings & (all->pairings - 1))
        json_array_append_new(open, json_string("pairing: another fits too"));
    if (all->directions == 3)
        json_array_append_new(open, json_string("direction: either fits"));
    if (all->least_width < all->most_width)
        json_array_append_new(
            open, json_sprintf("rotary_dim: widths from %lld to %lld fit, each with its own theta, "
                               "as the slow pairs hardly move",
                               (long long)all->least_width, (long long)all->most_width));
    if (best->ladder_pairs < 0 || !(best->theta_spread < 1))
        json_array_append_new(open, json_string("theta: the data do not fix it"));
    else if (best->theta_spread > 1e-4)
        json_array_append_new(
            open, json_sprintf("theta: known to within %.2g%%", 100 * best->theta_spread));
    if (best->silent_pairs)
        json_array_append_new(open,
                              json_sprintf("frequencies: %lld pairs move too little to be measured",
                                           (long long)best->silent_pairs));
    if (best->aliased)
        json_array_append_new(
            open,
            json_string("frequencies: with so few positions, others that add whole turns fit too"));
    if (best->is.shift != 0)
        json_array_append_new(
            open,
            json_sprintf(
                "offset: fitted, since nothing fits the stated positions; they are out by %+.10g",
                best->is.shift));
    row_index unused;
    if (!listed && best->is.spec.schedule.kind == ROPELAB_PLAIN &&
        spec_axis_count(&best->is.spec) == 1)
        json_array_append_new(
            open, json_sprintf("schedule: none shows up to position %.10g; one may beyond it",
                               farthest_position(s, 1, &unused) + best->is.shift));
}

/* If the best convention fails, gives the row where it fails most. */
static bool confirm(const conventions *all, const subject *s, json_t *answer, row_index *against) {
    model m;
    tally t = {0};
    if (!model_create(&m, s, &all->best.is))
        return false;
    const bool confirmed = tally_take(&t, &m, false) && t.standard.excess <= 1;
    *against = t.standard.at;
    if (confirmed) {
        json_object_set_new(answer, "verdict", json_string("pass"));
        answer_set_found(answer, &m);
        if (all->best.ladder_pairs > 0)
            json_object_set_new(json_object_get(answer, "found"), "theta",
                                json_from_double(m.is.spec.theta));
        list_open(json_object_get(answer, "open"), all, s);
    }
    model_destroy(&m);
    return confirmed;
}

static void admit_defeat(const subject *s, row_set rows, json_t *answer) {
    const hypothesis h = as_described(s);
    model m;
    if (!model_create(&m, s, &h))
        return;
    const changes seen = changes_seen(&m, rows);
    const char *text =
        "No pairing, slice, gain and frequencies turn BEFORE into AFTER at these positions. Check "
        "--layout and the positions, or give verify the intended description and it will look for "
        "the fault.";
    finding f;
    if (seen.end == 0 && !seen.blanks) {
        json_object_set_new(answer, "verdict", json_string("inconclusive"));
        text = "AFTER equals BEFORE, which any convention gives at position 0 or on zeros. Use "
               "other values at later positions.";
    } else if (mismatch_is_evident(&m, rows, &f)) {
        text = "The heads change their length, which no RoPE does: BEFORE is not what the kernel "
               "was given.";
    } else if (rows.count && s->batches * s->tokens < 4) {
        text = "No plain or linear ladder fits, and other frequencies need three positions besides "
               "0 to be measured.";
        json_object_set_new(answer, "verdict", json_string("inconclusive"));
    }
    json_object_set_new(answer, "reason", json_string(text));
    model_destroy(&m);
}

static json_t *identify(const subject *s) {
    json_t *answer =
        json_pack("{s:s, s:{}, s:[], s:s, s:b}", "verdict", "fail", "found", "open", "precision",
                  ropelab_dtype_name(s->work), "precision_inferred", s->inferred);
    row_index seeds[SAMPLE_SEEDS + 1];
    sample drawn;
    conventions all = {0};
    bool confirmed = false;
    for (int count = 0; count <= SAMPLE_SEEDS && !confirmed; count++) {
        conventions_find(&all, s, sample_draw(&drawn, s, seeds, count));
        if (!all.found)
            break;
        confirmed = confirm(&all, s, answer, &seeds[count]);
    }
    search_free(&all.memory);
    if (!confirmed)
        admit_defeat(s, sample_draw(&drawn, s, NULL, 0), answer);
    return answer;
}

/* The options that placed the tokens come first, unless the offset had to be fitted. */
static void complete_options(json_t *answer, const json_t *options) {
    json_t *placement = json_object();
    for (const option_row *option = placement_options; option->key; option++)
        if (option_value(options, option->key) &&
            (strcmp(option->key, "offset") != 0 || option_count(options, "offset") > 1))
            json_object_set(placement, option->key, json_object_get(options, option->key));
    char *text = options_command_line(placement);
    if (text && *text && option_value(answer, "options"))
        json_object_set_new(answer, "options",
                            json_sprintf("%s %s", text, answer_text(answer, "options")));
    free(text);
    json_decref(placement);
}

json_t *identify_arrays(const array *before, const array *after, const json_t *options,
                        const description_arrays *arrays, reason *why) {
    static const uint8_t first_axis[VERIFY_MAX_HEAD_DIM / 2];
    ropelab_spec unknown = {.pairing = ROPELAB_HALF, .theta = 10000};
    verify_case c = {.spec = &unknown};
    layout l;
    position_set positions;
    if (!layout_read(&l, options, why) || !view_both(&l, before, after, &c, why) ||
        !positions_read(&positions, options, arrays ? arrays->positions : NULL, &c.before, why))
        return NULL;
    unknown.head_dim = c.before.shape[ROPELAB_CHANNEL];
    unknown.rotary_dim = unknown.head_dim & -2;
    if (positions.axes > 1)
        unknown.axes = (ropelab_axes){
            .kind = ROPELAB_AXIS_CUSTOM, .count = positions.axes, .of_pair = first_axis};
    c.positions = positions.at;
    subject s;
    json_t *answer = subject_open(&s, &c, why) ? identify(&s) : NULL;
    if (answer)
        complete_options(answer, options);
    positions_free(&positions);
    return answer_as_result(answer, "identify");
}

void identify_print(const json_t *answer, FILE *out) {
    const json_t *found = json_object_get(answer, "found"), *open = json_object_get(answer, "open");
    if (!answer_is(answer, "pass")) {
        fprintf(out, "%s: %s\n", answer_is(answer, "fail") ? "NOT IDENTIFIED" : "INCONCLUSIVE",
                answer_text(answer, "reason"));
        return;
    }
    const long long start = option_integer(found, "rotary_start", 0);
    fprintf(out, "IDENTIFIED: %s pairing of channels %lld-%lld, %s, gain %.6g",
            answer_text(found, "pairing"), start,
            start + option_integer(found, "rotary_dim", 0) - 1, answer_text(found, "direction"),
            option_number(found, "gain", 1));
    if (option_value(found, "theta"))
        fprintf(out, ", theta %.8g", option_number(found, "theta", 0));
    if (option_value(found, "factor"))
        fprintf(out, ", linear scaling by %.6g", option_number(found, "factor", 1));
    fputs(option_value(found, "frequencies") ? ", with frequencies that leave the plain ladder.\n"
                                             : ".\n",
          out);
    if (option_value(answer, "options"))
        fprintf(out, "These options reproduce AFTER within the standard bound for %s:\n  %s\n",
                answer_text(answer, "precision"), answer_text(answer, "options"));
    for (size_t k = 0; k < json_array_size(open); k++)
        fprintf(out, "%s  %s\n", k ? "" : "Left open:\n",
                json_string_value(json_array_get(open, k)));
}
