/* verify on two arrays: its options, and the check of given tables against the description. */
#include "verify/answer.h"

#include "element.h"

#include <stdlib.h>

const option_row verify_options[] = {
    {"require", OPTION_TEXT, "GRADE", "the least grade that passes: standard (default) or exact",
     0},
    {"precision", OPTION_TEXT, "DTYPE",
     "the type that it works in (default: the narrowest that fits)", 0},
    {"heat_map", OPTION_TEXT, "FILE.svg", "draw the errors by token, pair and head", 0},
    {"label", OPTION_TEXT, "NAME", "the implementation's name, for gate and report", 0},
    {"threads", OPTION_INTEGER, "N", "use at most N threads (default 1)", 0},
    {0},
};

static const char *grade_word(int index) {
    return verify_grade_name((verify_grade)index);
}

bool read_demands(verify_case *c, const json_t *options, reason *why) {
    int grade = GRADE_STANDARD, precision = ROPELAB_DTYPES;
    if (!option_choice(options, "require", &(vocabulary){grade_word, GRADE_EXACT + 1}, &grade,
                       why) ||
        !option_choice(options, "precision", &dtype_words, &precision, why))
        return false;
    const int64_t threads = option_integer(options, "threads", 1);
    if (!option_threads_usable((double)threads, why))
        return false;
    c->require_exact = grade == GRADE_EXACT;
    c->precision_declared = precision != ROPELAB_DTYPES;
    c->precision = precision;
    c->threads = (int)threads;
    return true;
}

bool view_both(const layout *l, const array *first, const array *second, verify_case *c,
               reason *why) {
    if (!array_same_shape(first, second))
        return refuse(why, "the shapes differ: %s is %s, but %s is %s", first->name,
                      array_shape_text(first).text, second->name, array_shape_text(second).text);
    return layout_view(l, first, &c->before, why) && layout_view(l, second, &c->after, why);
}

static void read_out_tables(const model *m, const ropelab_tensor *into) {
    const int64_t pairs = m->rungs.pairs;
    const row_set rows = every_row(into);
    for (int64_t k = 0; k < rows.count; k++) {
        const row_index at = row_at(rows, k);
        double position[ROPELAB_MAX_AXES];
        model_position(m, at, position);
        for (int64_t i = 0; i < pairs; i++) {
            const phasor z = model_phasor(m, i, at.batch, position, 0);
            element_set(into->data, into->dtype, k * 2 * pairs + i, z.cos);
            element_set(into->data, into->dtype, k * 2 * pairs + pairs + i, z.sin);
        }
    }
}

/* Tables as narrow as the tensors are standard, however well they are rounded. */
static json_t *judge_tables(verify_case c, ropelab_dtype work, answer_request request,
                            reason *why) {
    verify_outcome wide;
    c.precision_declared = true;
    c.precision = work == ROPELAB_F64 ? ROPELAB_F64 : ROPELAB_F32;
    if (!verify_judge(&c, &wide, why))
        return NULL;
    if (!c.require_exact)
        c.precision = work;
    json_t *answer =
        answer_case(&c, (answer_request){.skip_diagnosis = request.skip_diagnosis}, why);
    if (answer_is(answer, "pass") && wide.grade != GRADE_EXACT)
        json_object_set_new(answer, "grade", json_string("standard"));
    return answer;
}

/* The tables are what a RoPE with half pairing makes of the pairs (1, 0), so they are verified as
 * its output. */
static json_t *answer_tables(const description *d, verify_case c, answer_request request,
                             reason *why) {
    subject s;
    model m;
    c.backward = false;
    if (!subject_open(&s, &c, why) || !model_described(&m, &s, why))
        return NULL;
    ropelab_spec spec = d->spec;
    spec.head_dim = spec.rotary_dim;
    spec.rotary_start = 0;
    spec.pairing = ROPELAB_HALF;
    const bool rows_differ =
        d->tables.batch_stride || d->positions.at.batch_stride || d->positions.at.row_offsets;
    const int64_t batches = rows_differ ? s.batches : fewer(s.batches, 1), width = spec.head_dim;
    const ropelab_dtype dtype = d->tables.dtype == ROPELAB_F64 ? ROPELAB_F64 : ROPELAB_F32;
    char *block = calloc((batches * s.tokens + 1) * width, ropelab_dtype_size(dtype));
    json_t *answer = NULL;
    if (block) {
        c.after = ropelab_dense(block + width * ropelab_dtype_size(dtype), dtype, "bhtd", batches,
                                1, s.tokens, width);
        c.before = (ropelab_tensor){block, dtype, {batches, 1, s.tokens, width}, {0, 0, 0, 1}};
        for (int64_t i = 0; i < width / 2; i++)
            element_set(block, dtype, i, 1);
        read_out_tables(&m, &c.after);
        c.spec = &spec;
        c.positions = d->positions.at;
        c.tables = (ropelab_tables){0};
        answer = judge_tables(c, s.work, request, why);
    } else {
        reason_format(why, "out of memory");
    }
    free(block);
    model_destroy(&m);
    return answer;
}

/* The verdict and the grade are the worse of the kernel's and the tables'. */
static void merge_tables(json_t *answer, json_t *tables) {
    json_object_set_new(answer, "kernel", json_deep_copy(answer));
    json_object_set_new(answer, "tables", tables);
    if (answer_is(tables, "fail") || answer_is(answer, "pass")) {
        json_object_set(answer, "verdict", json_object_get(tables, "verdict"));
        json_object_set(answer, "reason", json_object_get(tables, "reason"));
        json_object_set(answer, "deciding_position", json_object_get(tables, "deciding_position"));
        if (strcmp(answer_text(tables, "grade"), "exact") != 0)
            json_object_set(answer, "grade", json_object_get(tables, "grade"));
    }
    const json_t *findings = json_object_get(tables, "findings");
    for (size_t k = 0; k < json_array_size(findings); k++) {
        const json_t *f = json_array_get(findings, k);
        answer_add_finding(answer, answer_text(f, "fault"), answer_text(f, "what"),
                           option_text(f, "cause", NULL));
    }
    static const char *const of_tables[] = {"theta", "schedule", "factor",    "frequencies",
                                            "gain",  "offset",   "direction", "precision"};
    for (int k = 0; k < COUNT(of_tables) && !answer_is(json_object_get(answer, "kernel"), "fail");
         k++)
        json_object_set(json_object_get(answer, "found"), of_tables[k],
                        json_object_get(json_object_get(tables, "found"), of_tables[k]));
}

json_t *answer_arrays(const array *before, const array *after, const json_t *options,
                      const description_arrays *arrays, answer_request request, reason *why) {
    description d;
    verify_case c = {.spec = &d.spec};
    if (!read_demands(&c, options, why) || !description_resolve(&d, options, arrays, before, why))
        return NULL;
    c.positions = d.tables.cos ? d.table_rows : d.positions.at;
    c.tables = d.tables;
    c.backward = d.backward;
    json_t *answer =
        view_both(&d.layout, before, after, &c, why) ? answer_case(&c, request, why) : NULL;
    if (answer && d.tables.cos && d.has_ladder) {
        json_t *tables = answer_tables(&d, c, request, why);
        if (tables)
            merge_tables(answer, tables);
        else
            json_decref(answer);
        answer = tables ? answer : NULL;
    }
    if (answer)
        json_object_set_new(answer, "description", description_json(&d));
    description_free(&d);
    return answer;
}

void answer_add_row(json_t *result, const json_t *answer, result_accuracy *accuracy,
                    const json_t *options, const char *cell) {
    accuracy->is = (result_identity){.label = option_text(options, "label", "kernel"),
                                     .dtype = answer_text(answer, "precision"),
                                     .cell = cell};
    accuracy->verdict = answer_text(answer, "verdict");
    accuracy->grade = option_text(answer, "grade", NULL);
    result_add_accuracy(result, accuracy);
}

json_t *verify_arrays(const array *before, const array *after, const json_t *options,
                      const description_arrays *arrays, reason *why) {
    result_accuracy accuracy;
    const answer_request request = {.heat_map = option_text(options, "heat_map", NULL),
                                    .accuracy = &accuracy};
    json_t *result =
        answer_as_result(answer_arrays(before, after, options, arrays, request, why), "verify");
    if (result)
        answer_add_row(result, result, &accuracy, options, NULL);
    return result;
}
