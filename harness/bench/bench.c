#include "bench/bench.h"

#include "bench/roster.h"
#include "bench/targets.h"
#include "bench/timing.h"
#include "io/json.h"

#include <limits.h>
#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

/* clang-format off */
const option_row bench_options[] = {
    {"shape", OPTION_WORDS, "NAME,...", "from --list, 'prefill-*', or BxH[+K]xTxD: 1x32+8x512x128", 0},
    {"form", OPTION_WORDS, "FORM,...", "our forms, all, or plugin for the plug-ins alone", 0},
    {"isa", OPTION_WORDS, "ISA,...", "scalar, avx2, avx512, neon, best or all", 0},
    {"dtype", OPTION_WORDS, "DTYPE,...", "f64, f32, f16, bf16 or all", 0},
    {"pairing", OPTION_WORDS, "PAIRING,...", "adjacent, half, adjacent-to-half or all", 0},
    {"layout", OPTION_WORDS, "LAYOUT,...", "bthd, bhtd or all", 0},
    {"place", OPTION_WORDS, "PLACE,...", "in (in place), out or all", 0},
    {"threads", OPTION_INTEGERS, "N,...", "thread counts", 0},
    {"angles", OPTION_WORDS, "SOURCE,...", "computed (in the call), prepared, own (its recipe) or all", 0},
    {"plugin", OPTION_TEXTS, "LIB.so", "time this kernel too; may be repeated", 0},
    {"all", OPTION_FLAG, NULL, "the whole grid, instead of a sample of it", 0},
    {"seconds", OPTION_NUMBER, "S", "least time a row (default 0.1, or 3 for the whole run)", 0},
    {"list", OPTION_FLAG, NULL, "list the rows, and time nothing", 0},
    {0},
};
/* clang-format on */

/* A neighbour can slow a shared machine for a second or two, so by default a run lasts longer. */
static const double ROW_SECONDS = 0.1, RUN_SECONDS = 3, MAX_SECONDS = 600;

typedef struct {
    call_verdict verdict;
    char *cause; /* of any verdict but a pass */
    int64_t bytes;
    double kernel[ROUNDS], copy[ROUNDS];
} record;

/* An emulator answers for /proc/self/exe with its guest, and leaves the kernel to answer for
 * /proc/thread-self/exe. */
static bool emulated(void) {
    char guest[PATH_MAX], host[PATH_MAX];
    return realpath("/proc/self/exe", guest) && realpath("/proc/thread-self/exe", host) &&
           strcmp(guest, host) != 0;
}

static call_verdict admit(const workload *w, const ropelab_plugin_info *plugin, reason *why) {
    if (!ropelab_isa_runs_here(w->call.isa))
        reason_format(why, "this CPU lacks %s", ropelab_isa_name(w->call.isa));
    else if (w->call.threads > omp_get_num_procs())
        reason_format(why, "there are fewer cores than threads");
    else
        return workload_check(w, plugin, why);
    return CALL_SKIPPED;
}

/* Round 0 checks the row; the others time it. */
static bool take_step(const roster *r, const bench_row *row, arena *memory, int round,
                      double seconds, record *rec, reason *why) {
    const ropelab_plugin_info *plugin = roster_plugin(r, row);
    workload w;
    const bool opened = workload_open(&w, memory, &r->selected, row, round, why);
    reason cause;
    if (opened && round == 0)
        rec->verdict = admit(&w, plugin, &cause);
    else if (opened && !workload_time(&w, plugin, seconds / (2 * ROUNDS), &rec->kernel[round - 1],
                                      &rec->copy[round - 1], &cause))
        rec->verdict = CALL_FAILED;
    if (rec->verdict != CALL_PASSED)
        rec->cause = strdup(cause.text);
    rec->bytes = w.bytes;
    workload_close(&w);
    return opened;
}

/* A plug-in is first swept in a process of its own, where a crash or a hang is only a finding. */
static void sweep_plugins(const selection *s, const json_t *options, record *records) {
    for (int plugin = 0; plugin < (int)option_count(options, "plugin"); plugin++) {
        reason cause;
        const call_verdict verdict = check_plugin(plugin_path(options, plugin), &cause);
        for (size_t i = 0; verdict != CALL_PASSED && i < s->count; i++)
            if (s->rows[i].at[AXIS_FORM] == FIRST_PLUGIN + plugin)
                records[i] = (record){.verdict = verdict, .cause = strdup(cause.text)};
    }
}

static bool take_rounds(const roster *r, double seconds, record *records, bench_progress *progress,
                        reason *why) {
    const size_t rows = r->selected.count, total = (1 + ROUNDS) * rows;
    arena *memory = arena_create(&r->selected, why);
    bool going = memory != NULL;
    for (size_t step = 0; going && step < total; step++) {
        record *rec = &records[step % rows];
        if (progress)
            progress(step, total);
        if (rec->verdict == CALL_PASSED)
            going = take_step(r, &r->selected.rows[step % rows], memory, (int)(step / rows),
                              seconds, rec, why);
    }
    if (progress)
        progress(total, total);
    arena_destroy(memory);
    return going;
}

/* Returns the new row, borrowed. */
static json_t *add_record(json_t *result, const roster *r, const bench_row *row,
                          const record *rec) {
    json_t *json = NULL;
    if (rec->verdict == CALL_FAILED) {
        json = roster_row_json(r, row);
        result_add(result, "failed", json);
    } else {
        const cell_name cell = selection_cell(&r->selected, row);
        const cell_name sweep = selection_sweep(&r->selected, row);
        result_timing timing = {.is = roster_identity(r, row),
                                .threads = row->at[AXIS_THREADS],
                                .language = "c",
                                .sweep = sweep.text[0] ? sweep.text : NULL,
                                .bytes = rec->bytes,
                                .count = rec->verdict == CALL_PASSED ? ROUNDS : 0,
                                .samples = rec->kernel,
                                .memcpy_samples = rec->copy};
        timing.is.cell = cell.text;
        json = result_add_timing(result, &timing);
    }
    if (rec->cause)
        json_object_set_new(json, "reason", json_from_bytes(rec->cause));
    return json;
}

static bool add_records(json_t *result, const roster *r, const record *records, reason *why) {
    const selection *s = &r->selected;
    json_t *in_order = json_array();
    size_t skipped = 0;
    for (size_t i = 0; i < s->count; i++) {
        json_array_append(in_order, add_record(result, r, &s->rows[i], &records[i]));
        skipped += records[i].verdict == CALL_SKIPPED;
    }
    const json_t *caches = json_object_get(json_object_get(result, "machine"), "cache_bytes");
    json_object_set_new(result, "targets", targets_judge(s, in_order, caches));
    json_decref(in_order);
    return skipped < s->count || refuse(why, "nothing to time: %s", records[0].cause);
}

static bool measure(json_t *result, const roster *r, const json_t *options,
                    bench_progress *progress, reason *why) {
    const double usual = fmax(ROW_SECONDS, RUN_SECONDS / (double)r->selected.count);
    const double seconds = option_number(options, "seconds", usual);
    if (seconds <= 0 || seconds > MAX_SECONDS)
        return refuse(why, "--seconds must be above 0 and at most %g", MAX_SECONDS);
    if (emulated())
        return refuse(why, "this program is running in an emulator, whose times say nothing");
    record *records = calloc(r->selected.count, sizeof *records);
    if (!records)
        return refuse(why, "out of memory");
    sweep_plugins(&r->selected, options, records);
    const bool done =
        take_rounds(r, seconds, records, progress, why) && add_records(result, r, records, why);
    for (size_t i = 0; i < r->selected.count; i++)
        free(records[i].cause);
    free(records);
    return done;
}

json_t *bench_run(const json_t *options, bench_progress *progress, reason *why) {
    json_t *result = result_new("bench", BENCH_SEED);
    roster r;
    bool done = roster_open(&r, options, why);
    if (done && option_flag(options, "list"))
        roster_list(&r, result);
    else
        done = done && measure(result, &r, options, progress, why);
    roster_close(&r);
    if (done)
        return result;
    json_decref(result);
    return NULL;
}
