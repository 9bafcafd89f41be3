/* Runs a guest through every case, and only then explains its failures, which takes more calls. */
#include "check/child.h"
#include "check/guest.h"
#include "io/count.h"
#include "io/json.h"

#include <stdlib.h>
#include <string.h>

/* The first few failures are explained, and the first of each of five kinds besides wrong values. */
enum { MAX_EXPLAINED = 6, OTHER_KINDS = 5, MAX_TIMEOUT = 86400 };

typedef struct {
    survey *sv;
    const guest *g;
    history_entry *history;
    int calls;
    struct {
        int index;
        attempt result;
    } failures[MAX_EXPLAINED + OTHER_KINDS];
    int failure_count;
    bool hung;
} sweep;

typedef struct {
    result_accuracy row;
    verify_grade grade;
    int passed, failed, skipped, not_run;
    bool decided;
} tally;

static bool wants_explaining(const sweep *w, const scenario *s) {
    for (int i = 0; i < w->failure_count; i++)
        if (strcmp(w->history[w->failures[i].index].s.name, s->name) == 0)
            return false;
    return w->failure_count < MAX_EXPLAINED;
}

static bool is_new_kind(const sweep *w, const char *fault) {
    for (int i = 0; fault && i < w->failure_count; i++)
        if (w->failures[i].result.fault && strcmp(w->failures[i].result.fault, fault) == 0)
            return false;
    return fault != NULL;
}

static void count(tally *total, const attempt *result) {
    result_accuracy *row = &total->row;
    row->input_hash = result_hash(row->input_hash, &result->input_hash, sizeof result->input_hash);
    row->output_hash =
        result_hash(row->output_hash, &result->output_hash, sizeof result->output_hash);
    result_bands_merge(&row->bands, &result->judged.bands);
    total->failed += result->failed;
    total->passed += !result->failed;
    total->decided |= result->decisive;
    if (result->judged.grade < total->grade)
        total->grade = result->judged.grade;
}

static bool run_case(sweep *w, const scenario *s, tally *total, reason *why) {
    history_entry *history = realloc(w->history, (w->calls + 1) * sizeof *history);
    if (!history)
        return refuse(why, "out of memory");
    w->history = history;
    const bool keep = wants_explaining(w, s);
    attempt result;
    if (!guest_try(w->g, s, (keep ? EXPLAIN_FAILURE : 0) | (total->decided ? 0 : EXPLAIN_PASS),
                   &result, why)) {
        json_decref(result.diagnosis);
        return false;
    }
    if (result.outcome == KERNEL_SKIPPED) {
        total->skipped++;
        return true;
    }
    count(total, &result);
    w->hung = result.outcome == KERNEL_HUNG;
    if (result.failed && (keep || is_new_kind(w, result.fault))) {
        w->failures[w->failure_count].index = w->calls;
        w->failures[w->failure_count++].result = result;
    }
    history[w->calls++] = (history_entry){*s, result.input_hash, !result.failed};
    return true;
}

static void add_row(sweep *w, ropelab_dtype dtype, tally *total) {
    json_t *label = json_from_bytes(w->g->takes.name);
    result_accuracy *row = &total->row;
    row->is = (result_identity){
        .label = json_string_value(label), .dtype = ropelab_dtype_name(dtype), .cell = "sweep"};
    const bool passed = !total->failed && total->decided;
    row->verdict = total->failed ? "fail" : passed ? "pass" : "inconclusive";
    row->grade = passed ? verify_grade_name(total->grade) : NULL;
    json_object_update_new(result_add_accuracy(w->sv->result, row),
                           json_pack("{s:i, s:i, s:i, s:i, s:o}", "cases",
                                     total->passed + total->failed, "failed", total->failed,
                                     "skipped", total->skipped, "not_run", total->not_run,
                                     "max_position", json_from_double(w->g->takes.max_position)));
    w->sv->passed += total->passed;
    w->sv->undecided |= !passed;
    json_decref(label);
}

static bool sweep_dtype(sweep *w, ropelab_dtype dtype, reason *why) {
    tally total = {.grade = GRADE_EXACT};
    scenario s;
    for (int n = 0; guest_case(w->g, n, w->sv->seed, dtype, &s); n++) {
        if (!s.name[0] || !survey_takes_case(w->sv, s.name))
            continue;
        if (w->hung)
            total.not_run++;
        else if (!run_case(w, &s, &total, why))
            return false;
    }
    add_row(w, dtype, &total);
    return true;
}

static bool sweep_guest(survey *sv, guest *g, reason *why) {
    sweep w = {.sv = sv, .g = g};
    const uint32_t dtypes = g->takes.dtypes & sv->dtypes;
    bool ok = guest_prepare(g, sv->options, why) &&
              (dtypes || refuse(why, "%s takes none of the selected dtypes", g->takes.name));
    for (ropelab_dtype dtype = 0; ok && dtype < ROPELAB_DTYPES; dtype++)
        ok = !has_bit(dtypes, dtype) || sweep_dtype(&w, dtype, why);
    const size_t first_finding = json_array_size(json_object_get(sv->result, "findings"));
    for (int i = 0; i < w.failure_count; i++) {
        const attempt *failure = &w.failures[i].result;
        ok =
            ok && guest_explain(sv, g, w.history, w.failures[i].index, failure, first_finding, why);
        json_decref(failure->diagnosis);
    }
    if (ok && g->described)
        json_object_set_new(sv->result, "description", guest_description(g));
    free(w.history);
    guest_release(g);
    return ok;
}

/* ---- Plug-ins ---- */

static void forget_child(void *c) {
    child_stop(c);
}

bool options_describe(const json_t *options) {
    for (const option_row *row = rope_options; row->key; row++)
        if (option_value(options, row->key) && strcmp(row->key, "pairing") != 0)
            return true;
    return false;
}

/* Rows are told apart by their labels. */
static bool name_is_free(const survey *sv, const char *name, reason *why) {
    const json_t *rows = json_object_get(sv->result, "accuracy");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        if (option_value(row, "skipped") && strcmp(option_text(row, "label", ""), name) == 0)
            return refuse(why, "two plug-ins are called %s", name);
    }
    return true;
}

bool check_plugins(survey *sv, reason *why) {
    const double timeout = option_number(sv->options, "timeout", DEFAULT_TIMEOUT);
    if (!(timeout > 0 && timeout <= MAX_TIMEOUT))
        return refuse(why, "--timeout must be above 0 and at most %d", MAX_TIMEOUT);
    bool ok = true;
    for (size_t i = 0; ok && i < option_count(sv->options, "plugin"); i++) {
        child c = {.path = json_string_value(option_item(sv->options, "plugin", i)),
                   .timeout = timeout};
        ok = child_start(&c, why) && name_is_free(sv, c.name, why) &&
             sweep_guest(sv,
                         &(guest){child_run, forget_child, &c, c.path, c.declared,
                                  .described = options_describe(sv->options)},
                         why);
        child_stop(&c);
    }
    return ok;
}

/* ---- Callables ---- */

static uint32_t features_stated(const json_t *options) {
    static const struct {
        const char *key;
        bool by_default;
        uint32_t features;
    } flags[] = {{"in_place", false, ROPELAB_PLUGIN_ONLY_IN_PLACE},
                 {"qk", false, ROPELAB_PLUGIN_Q_AND_K},
                 {"strided", true, ROPELAB_PLUGIN_STRIDES},
                 {"row_positions", true, ROPELAB_PLUGIN_ROW_POSITIONS | ROPELAB_PLUGIN_ANY_ORDER},
                 {"real_positions", false, ROPELAB_PLUGIN_REAL_POSITIONS}};
    uint32_t features = 0;
    for (int i = 0; i < COUNT(flags); i++)
        if (option_value(options, flags[i].key) ? option_flag(options, flags[i].key)
                                                : flags[i].by_default)
            features |= flags[i].features;
    return features;
}

/* An axis that the layout lacks has a length of 1, so it may stand first. */
static bool read_layout(guest *g, const json_t *options, char *order, size_t size, reason *why) {
    layout stated;
    if (!layout_read(&stated, options, why))
        return false;
    if (!stated.order[0])
        return refuse(why, "a sweep needs the layout of the kernel's tensors");
    if (stated.heads || option_value(options, "offset") || option_value(options, "positions"))
        return refuse(why, "a sweep chooses the heads and the positions itself");
    g->one_batch_row = !strchr(stated.order, 'b');
    g->one_head = !strchr(stated.order, 'h');
    snprintf(order, size, "%s%s%s", g->one_batch_row ? "b" : "", g->one_head ? "h" : "",
             stated.order);
    g->takes.layout = order;
    return true;
}

json_t *sweep_callable(sweep_callback *kernel, void *context, const json_t *options, reason *why) {
    guest g = {.run = kernel,
               .context = context,
               .takes = {.name = option_text(options, "label", "callable"),
                         .dtypes = ROPELAB_PLUGIN_F32,
                         .pairings = ~0U,
                         .features = features_stated(options)},
               .described = true,
               .always_k = option_flag(options, "qk")};
    char order[2 * ROPELAB_RANK];
    survey sv;
    if (!read_layout(&g, options, order, sizeof order, why) ||
        !option_mask(options, "dtypes", &dtype_words, &g.takes.dtypes, why) ||
        !survey_start(&sv, options, why))
        return NULL;
    return survey_finish(&sv, sweep_guest(&sv, &g, why), why);
}
