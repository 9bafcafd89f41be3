/* A result of bench_run as text. */
#include "bench/bench.h"

#include <string.h>
#include <sys/param.h>

enum { FAILURES_SHOWN = 10 };

static const char *text(const json_t *row, const char *key) {
    return option_text(row, key, "-");
}

static double number(const json_t *row, const char *key) {
    return option_number(row, key, 0);
}

typedef struct {
    int cell, label;
} widths;

static widths print_heading(const json_t *rows, const char *more, FILE *out) {
    widths w = {4, 6};
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const int cell = (int)strlen(text(json_array_get(rows, i), "cell"));
        const int label = (int)strlen(text(json_array_get(rows, i), "label"));
        w = (widths){MAX(w.cell, cell), MAX(w.label, label)};
    }
    fprintf(out, "%-*s dtype %-*s isa    angles    threads%s\n", w.cell, "cell", w.label, "kernel",
            more);
    return w;
}

static void print_names(const json_t *row, widths w, FILE *out) {
    fprintf(out, "%-*s %-5s %-*s %-6s %-9s %7.0f", w.cell, text(row, "cell"), text(row, "dtype"),
            w.label, text(row, "label"), text(row, "isa"), text(row, "recipe"),
            number(row, "threads"));
}

static void print_list(const json_t *rows, FILE *out) {
    const widths w = print_heading(rows, "", out);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        print_names(json_array_get(rows, i), w, out);
        fputc('\n', out);
    }
    fprintf(out, "%zu rows\n", json_array_size(rows));
}

static void print_timing(const json_t *rows, FILE *out) {
    const widths w = print_heading(rows, "   median us spread    GB/s   memcpy us x memcpy", out);
    json_t *not_run = json_object();
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        const double seconds = number(row, "seconds"), copy = number(row, "memcpy_seconds");
        if (seconds == 0) {
            const char *cause = text(row, "reason");
            json_object_set_new(not_run, cause, json_real(number(not_run, cause) + 1));
            continue;
        }
        print_names(row, w, out);
        fprintf(out, " %11.*f %5.1f%% %7.1f %11.*f %8.2f\n", seconds < 1e-5 ? 3 : 1, seconds * 1e6,
                100 * number(row, "spread"), number(row, "bytes") / seconds * 1e-9,
                copy < 1e-5 ? 3 : 1, copy * 1e6, seconds / copy);
    }
    const char *cause;
    json_t *count;
    json_object_foreach (not_run, cause, count)
        fprintf(out, "Not run, in %.0f of the rows: %s.\n", json_number_value(count), cause);
    json_decref(not_run);
}

static void print_targets(const json_t *targets, const json_t *caches, FILE *out) {
    fputs("\nTargets of fused, with data caches of", out);
    for (size_t i = 0; i < json_array_size(caches); i++)
        fprintf(out, "%s %.0f", i ? "," : "", json_number_value(json_array_get(caches, i)) / 1024);
    fputs(" KiB:\n", out);
    for (size_t i = 0; i < json_array_size(targets); i++) {
        const json_t *t = json_array_get(targets, i);
        fprintf(out, "%-7s %s: %s\n        met in %.0f of %.0f cells; worst %.2f, %s\n",
                option_flag(t, "met") ? "met" : "MISSED", text(t, "measure"), text(t, "goal"),
                number(t, "cells") - number(t, "missed"), number(t, "cells"), number(t, "value"),
                text(t, "worst"));
    }
}

static void print_failures(const json_t *rows, FILE *out) {
    const size_t count = json_array_size(rows);
    fprintf(out, "\nFAILED the check, and not timed: %zu of the rows\n", count);
    for (size_t i = 0; i < count && i < FAILURES_SHOWN; i++) {
        print_names(json_array_get(rows, i), (widths){0}, out);
        fprintf(out, ": %s\n", text(json_array_get(rows, i), "reason"));
    }
}

void bench_print(const json_t *result, FILE *out) {
    const json_t *targets = json_object_get(result, "targets");
    if (json_object_get(result, "rows"))
        print_list(json_object_get(result, "rows"), out);
    if (json_object_get(result, "timing"))
        print_timing(json_object_get(result, "timing"), out);
    if (json_array_size(targets))
        print_targets(targets, json_object_get(json_object_get(result, "machine"), "cache_bytes"),
                      out);
    if (json_object_get(result, "failed"))
        print_failures(json_object_get(result, "failed"), out);
}
