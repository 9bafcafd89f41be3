/* compare's answer as text. */
#include "verify/answer.h"

enum { SHOWN_PAIRS = 8 };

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
