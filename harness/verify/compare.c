/* compare: how two outputs differ and, given their input, which is wrong. */
#include "verify/answer.h"

#include "verify/difference.h"
#include "verify/turns.h"

enum { MOST_SEARCHED = 1024 };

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

/* Without the input, SPEC is optional. */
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

static bool rest_is_equal(const subject *s, row_set rows, int64_t width) {
    double a[MOST_SEARCHED], b[MOST_SEARCHED];
    for (int64_t k = 0; k < rows.count; k++) {
        row_widen(&s->given.before, row_at(rows, k), a);
        row_widen(&s->given.after, row_at(rows, k), b);
        if (memcmp(a + width, b + width, (s->channels - width) * sizeof *a) != 0)
            return false;
    }
    return true;
}

static bool keeps_lengths(const subject *s, row_set rows) {
    const hypothesis h = as_described(s);
    model m;
    if (!model_create(&m, s, &h))
        return false;
    m.radius.relative *= 2;
    const bool kept = lengths_measure(&m, rows).kept;
    model_destroy(&m);
    return kept;
}

/* Whatever the options leave open is chosen so that A and B have pairs of equal lengths. `spec` is
 * the subject's. */
static void choose_pairs(ropelab_spec *spec, const subject *s, const json_t *options) {
    sample drawn;
    const row_set rows = sample_draw(&drawn, s, NULL, 0);
    const ropelab_spec given = *spec;
    if (gives(options, "config") || keeps_lengths(s, rows))
        return;
    spec->pairing = ROPELAB_ADJACENT;
    if (!gives(options, "pairing") && keeps_lengths(s, rows))
        return;
    spec->pairing = given.pairing;
    const bool width_open = !gives(options, "rotary_dim") && !gives(options, "rotary_start") &&
                            s->channels <= MOST_SEARCHED;
    for (spec->rotary_dim -= 2; width_open && spec->rotary_dim > 2; spec->rotary_dim -= 2)
        if (rest_is_equal(s, rows, spec->rotary_dim) && keeps_lengths(s, rows))
            return;
    *spec = given;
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
    choose_pairs(&spec, &s, options);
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
    return answer_as_result(answer, "compare");
}
