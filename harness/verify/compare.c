/* compare: how two outputs differ and, given their input, which is wrong. */
#include "verify/answer.h"

#include "verify/difference.h"
#include "verify/turns.h"

enum { SHOWN_PAIRS = 8 };

const option_row compare_options[] = {
    {"input", OPTION_TENSOR, "BEFORE", "what both were given; with SPEC, each is verified", 0},
    {"require", OPTION_TEXT, "GRADE", "the least grade that passes: standard (default) or exact",
     0},
    {"precision", OPTION_TEXT, "DTYPE",
     "the type that they work in (default: the narrowest that fits)", 0},
    {0},
};

static bool gives(const json_t *options, const char *key) {
    return option_value(options, key) != NULL;
}

/* Without the input, SPEC is optional. The sample says which pairing keeps the lengths. */
static json_t *with_defaults(const json_t *options, const array *a) {
    static const char *const layouts[] = {[3] = "htd", [4] = "bhtd"};
    json_t *filled = options ? json_copy((json_t *)options) : json_object();
    if (!gives(options, "layout") && !gives(options, "heads") && a->rank < COUNT(layouts) &&
        layouts[a->rank])
        json_object_set_new(filled, "layout", json_string(layouts[a->rank]));
    if (!gives(options, "pairing") && !gives(options, "config"))
        json_object_set_new(filled, "pairing", json_string("half"));
    return filled;
}

static bool keeps_lengths(const subject *s, ropelab_pairing pairing) {
    hypothesis h = as_described(s);
    h.spec.pairing = pairing;
    sample drawn;
    model m;
    if (!model_create(&m, s, &h))
        return false;
    m.radius.relative *= 2;
    const bool kept = lengths_measure(&m, sample_draw(&drawn, s, NULL, 0)).kept;
    model_destroy(&m);
    return kept;
}

static json_t *differ(const array *a, const array *b, const description *d, const json_t *options,
                      bool placed, reason *why) {
    ropelab_spec spec = d->spec;
    verify_case c = {.spec = &spec, .positions = d->positions.at};
    subject s;
    if (!read_demands(&c, options, why) || !view_both(&d->layout, a, b, &c, why) ||
        !subject_open(&s, &c, why))
        return NULL;
    if (spec.pairing == ROPELAB_ADJACENT_TO_HALF) /* only the outputs' order matters */
        spec.pairing = d->backward ? ROPELAB_ADJACENT : ROPELAB_HALF;
    if (!gives(options, "pairing") && !gives(options, "config") &&
        !keeps_lengths(&s, ROPELAB_HALF) && keeps_lengths(&s, ROPELAB_ADJACENT))
        spec.pairing = ROPELAB_ADJACENT;
    return difference_measure(&s, placed, why);
}

static json_t *compare_outputs(const array *a, const array *b, bool has_input,
                               const json_t *options, const description_arrays *arrays,
                               reason *why) {
    const bool placed = has_input || gives(options, "offset") || gives(options, "positions") ||
                        (arrays && arrays->positions);
    json_t *filled = with_defaults(options, a), *answer = NULL;
    description d;
    if (description_resolve(&d, has_input ? options : filled, arrays, a, why)) {
        answer = differ(a, b, &d, options, placed, why);
        if (answer)
            json_object_set_new(answer, "layout", json_string(d.layout.order));
        description_free(&d);
    }
    json_decref(filled);
    return answer;
}

static bool judge_sides(json_t *answer, const array *sides[2], const array *input,
                        const json_t *options, const description_arrays *arrays, reason *why) {
    static const char *const wrong_sides[] = {"neither", "a", "b", "both"};
    unsigned wrong = 0;
    bool undecided = false;
    for (int k = 0; k < 2; k++) {
        json_t *side = answer_arrays(input, sides[k], options, arrays, (answer_request){0}, why);
        if (!side)
            return false;
        wrong |= (unsigned)answer_is(side, "fail") << k;
        undecided |= answer_is(side, "inconclusive");
        json_object_set_new(answer, wrong_sides[1 + k], side);
    }
    json_object_set_new(answer, "wrong", json_string(wrong_sides[wrong]));
    json_object_set_new(answer, "verdict",
                        json_string(wrong       ? "fail"
                                    : undecided ? "inconclusive"
                                                : "pass"));
    return true;
}

json_t *compare_arrays(const array *a, const array *b, const array *input, const json_t *options,
                       const description_arrays *arrays, reason *why) {
    array opened = {0};
    if (!input && !array_from_option(&opened, options, "input", why))
        return NULL;
    input = opened.name ? &opened : input;
    json_t *answer = compare_outputs(a, b, input != NULL, options, arrays, why);
    if (answer && input &&
        !judge_sides(answer, (const array *[]){a, b}, input, options, arrays, why)) {
        json_decref(answer);
        answer = NULL;
    }
    array_close(&opened);
    return answer;
}

static const char *headline(const json_t *answer) {
    const char *wrong = option_text(answer, "wrong", NULL);
    if (wrong && answer_is(answer, "fail"))
        return strcmp(wrong, "both") == 0 ? "FAIL: both are wrong."
               : *wrong == 'a'            ? "FAIL: A is wrong, and B is not."
                                          : "FAIL: B is wrong, and A is not.";
    if (wrong)
        return answer_is(answer, "pass") ? "PASS: both are sound."
                                         : "INCONCLUSIVE: neither breaks a bound, but this data "
                                           "cannot show that they are sound.";
    if (answer_is(answer, "pass"))
        return option_integer(answer, "differing", 0)
                   ? "PASS: they differ no more than two sound implementations may."
                   : "PASS: they are equal.";
    return answer_is(answer, "fail") ? "FAIL: they differ more than two sound implementations may. "
                                       "With --input BEFORE and SPEC, compare says which is wrong."
                                     : "INCONCLUSIVE: only their angles differ, as float32 angles "
                                       "do far from position 0. Give --offset or --positions.";
}

/* Each line is the widest gap of `step` entries. */
static void print_gaps(const json_t *list, const char *title, const char *key, size_t step,
                       FILE *out) {
    fprintf(out, "  %-16s %12s %12s\n", title, "angle (rad)", "gain - 1");
    for (size_t first = 0; first < json_array_size(list); first += step) {
        const size_t end = (size_t)fewer((int64_t)(first + step), (int64_t)json_array_size(list));
        double widest[2] = {0, 0};
        for (size_t k = 2 * first; k < 2 * end; k++) {
            const double value =
                option_number(json_array_get(list, k / 2), k % 2 ? "gain" : "angle", 0);
            widest[k % 2] = fabs(value) > fabs(widest[k % 2]) ? value : widest[k % 2];
        }
        char name[48];
        snprintf(name, sizeof name, end - first > 1 ? "%lld-%lld" : "%lld",
                 (long long)option_integer(json_array_get(list, first), key, 0),
                 (long long)option_integer(json_array_get(list, end - 1), key, 0));
        fprintf(out, "  %-16s %12.2g %12.2g\n", name, widest[0], widest[1]);
    }
}

static void print_differences(const json_t *answer, FILE *out) {
    const json_t *largest = json_object_get(answer, "largest"),
                 *by_pair = json_object_get(answer, "by_pair");
    fprintf(out,
            "%.0f of %.0f values differ; the most by %.3g, at batch %.0f, head %.0f, token %.0f, "
            "channel %.0f.\n",
            option_number(answer, "differing", 0), option_number(answer, "compared", 0),
            option_number(largest, "difference", 0), option_number(largest, "batch", 0),
            option_number(largest, "head", 0), option_number(largest, "token", 0),
            option_number(largest, "channel", 0));
    if (option_integer(answer, "finite_on_one_side", 0))
        fprintf(out, "%.0f are finite on one side only.\n",
                option_number(answer, "finite_on_one_side", 0));
    if (option_value(answer, "permutation")) {
        fprintf(out,
                "B is A with its channels moved (%s). Attention is unchanged if q and k are both "
                "moved.\n",
                answer_text(answer, "permutation"));
        return;
    }
    fprintf(out, "B against A at its widest, with %s pairing%s%s:\n",
            answer_text(answer, "pairing"), *answer_text(answer, "layout") ? " and layout " : "",
            answer_text(answer, "layout"));
    print_gaps(by_pair, "pairs", "pair", (json_array_size(by_pair) + SHOWN_PAIRS - 1) / SHOWN_PAIRS,
               out);
    print_gaps(json_object_get(answer, "by_position"), "positions below", "below", 1, out);
}

void compare_print(const json_t *answer, FILE *out) {
    fprintf(out, "%s\n", headline(answer));
    if (option_integer(answer, "differing", 0))
        print_differences(answer, out);
    for (int k = 0; k < 2 && option_value(answer, "wrong"); k++) {
        fprintf(out, "\n%s as AFTER:\n", k ? "B" : "A");
        verify_print(json_object_get(answer, k ? "b" : "a"), out);
    }
}
