/* verify's answer as text. */
#include "verify/answer.h"

static double number(const json_t *object, const char *key) {
    return option_number(object, key, NAN);
}

static void print_findings(const json_t *answer, FILE *out) {
    const json_t *findings = json_object_get(answer, "findings");
    for (size_t k = 0; k < json_array_size(findings); k++) {
        const json_t *f = json_array_get(findings, k);
        fprintf(out, "  %s: %s.\n", answer_text(f, "fault"), answer_text(f, "what"));
        if (option_value(f, "cause"))
            fprintf(out, "    Likely cause: %s.\n", answer_text(f, "cause"));
    }
}

static void print_worst(const json_t *worst, FILE *out) {
    if (!json_is_object(worst))
        return;
    const double times = number(worst, "error") / number(worst, "bound");
    fprintf(out, "Worst:      batch %.0f, head %.0f, token %.0f (position %.10g), channel %.0f: %s",
            number(worst, "batch"), number(worst, "head"), number(worst, "token"),
            number(worst, "position"), number(worst, "channel"), answer_text(worst, "text"));
    if (isfinite(times))
        fprintf(out, " (%.*f %s the bound)", times < 10 ? 2 : 0, times, times > 1 ? "times" : "of");
    fputc('\n', out);
}

static void print_evidence(const json_t *answer, FILE *out) {
    const json_t *where = json_object_get(answer, "where");
    if (!where) {
        fputs("Evidence:   every element is within its bound, but the errors lean one way beyond "
              "doubt\n",
              out);
        return;
    }
    fprintf(out, "Evidence:   %.0f of %.0f pairs break the bound", number(answer, "failing_pairs"),
            number(answer, "pairs"));
    if (number(answer, "stray_channels") > 0)
        fprintf(out, ", and %.0f values outside the slice changed",
                number(answer, "stray_channels"));
    if (option_flag(answer, "confirmed"))
        fputs("; once the above is modelled, none does", out);
    fprintf(out, "\nWhere:      %s\n", answer_text(where, "text"));
}

static void print_untested(const json_t *answer, FILE *out) {
    const json_t *examples = json_object_get(answer, "untested_examples");
    for (size_t k = 0; k < json_array_size(examples); k++)
        fprintf(out, "%s%s", k ? "; " : "Untested:   this data would not show ",
                json_string_value(json_array_get(examples, k)));
    if (json_array_size(examples))
        fputc('\n', out);
}

static void print_figures(const json_t *answer, FILE *out) {
    if (isfinite(number(answer, "rms_error")) && !option_value(answer, "where"))
        fprintf(out,
                "Errors:     %.2g of a pair's length (RMS); %.4g%% correctly rounded; fitted gain "
                "%.6g\n",
                number(answer, "rms_error"), 100 * number(answer, "correctly_rounded"),
                number(answer, "fitted_gain"));
    if (number(answer, "skipped_pairs") > 0)
        fprintf(
            out,
            "Not judged: %.0f of %.0f pairs, whose input is not finite or whose result overflows\n",
            number(answer, "skipped_pairs"), number(answer, "pairs"));
    if (option_flag(answer, "precision_inferred"))
        fprintf(out,
                "Precision:  judged as %s, since every value of both tensors fits it; --precision "
                "overrides that\n",
                answer_text(answer, "precision"));
}

static void print_case(const json_t *answer, const char *is, const char *is_not, FILE *out) {
    if (answer_is(answer, "pass")) {
        fprintf(out, "PASS: %s, at grade %s in %s.\n", is, answer_text(answer, "grade"),
                answer_text(answer, "precision"));
    } else if (answer_is(answer, "inconclusive")) {
        fprintf(out, "INCONCLUSIVE: no bound is broken, but this data cannot show that %s.\n  %s\n",
                is, answer_text(answer, "reason"));
    } else {
        fprintf(out, "FAIL: %s.\n", is_not);
        print_findings(answer, out);
        print_evidence(answer, out);
    }
    print_worst(json_object_get(answer, "worst"), out);
    print_figures(answer, out);
    if (answer_is(answer, "pass"))
        print_untested(answer, out);
    if (option_flag(answer, "confirmed") && option_value(answer, "options"))
        fprintf(out, "It matches: %s\n", answer_text(answer, "options"));
}

static void print_dump(const json_t *answer, const json_t *dump, FILE *out) {
    const json_t *layers = json_object_get(dump, "layers");
    const double calls = number(dump, "calls"), failed = number(dump, "failed"),
                 undecided = number(dump, "inconclusive");
    fprintf(out, "%.0f calls in %zu layers: %.0f pass, %.0f fail, %.0f cannot decide.\n", calls,
            json_object_size(layers), calls - failed - undecided, failed, undecided);
    if (answer_is(answer, "fail"))
        fprintf(out, "The first bad layer is %.0f, at %s:\n", number(dump, "layer"),
                answer_text(dump, "shown"));
    else
        fprintf(out, "%s %s:\n",
                answer_is(answer, "pass") ? "Every layer passes. The lowest grade is first met at"
                                          : "No call decides for",
                answer_text(dump, "shown"));
}

void verify_print(const json_t *answer, FILE *out) {
    const json_t *dump = json_object_get(answer, "dump"),
                 *tables = json_object_get(answer, "tables");
    const json_t *described = json_object_get(answer, "description");
    if (dump)
        print_dump(answer, dump, out);
    if (tables) {
        print_case(json_object_get(answer, "kernel"), "AFTER is BEFORE turned by the tables",
                   "AFTER is not BEFORE turned by the tables", out);
        print_case(tables, "the tables match the description",
                   "the tables do not match the description", out);
    } else {
        print_case(answer, "AFTER is the RoPE of BEFORE", "AFTER is not the RoPE of BEFORE", out);
    }
    if (described)
        fprintf(out, "Described:  %s\n", answer_text(described, "text"));
}
