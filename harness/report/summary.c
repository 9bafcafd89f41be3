#include "report/summary.h"

#include "io/json.h"
#include "report/table.h"

#include <math.h>

static json_t *joined(const json_t *list) {
    json_t *text = json_string("");
    EACH (item, list)
        if (json_is_string(item) && item_index < 32)
            text_append(text, ", ", json_string_value(item));
    return text;
}

static json_t *count(const json_t *row, const char *key) {
    return json_from_double(row_number(row, key));
}

static json_t *runs_table(const study *all) {
    json_t *table = table_new("run|ISAs|compiler|commit|files");
    EACH (run, all->runs)
        table_add(table, "[sosso]", row_has(run, "name") ? row_text(run, "name") : "elsewhere",
                  joined(json_object_get(json_object_get(run, "machine"), "isas")),
                  row_text(run, "compiler"), row_text(run, "commit"),
                  joined(json_object_get(run, "files")));
    return table;
}

static json_t *tools_table(const study *all) {
    json_t *table = table_new("run|tool|version"), *version;
    const char *tool;
    EACH (run, all->runs)
        json_object_foreach (json_object_get(run, "tools"), tool, version)
            table_add(table, "[ssO]", row_text(run, "name"), tool, version);
    return table;
}

static const char *worst_standing(const json_t *rows) {
    const json_t *worst = json_array_get(rows, 0);
    EACH (row, rows)
        if (row_ran(row) && (!row_ran(worst) || row_standing(row) < row_standing(worst)))
            worst = row;
    return row_standing_name(worst);
}

/* The worst error below 4^(band+1), if the rows were tested that far. */
static json_t *error_up_to(const json_t *rows, int band) {
    bool reached = !isnan(query_worst(rows, "error", band, RESULT_BANDS));
    return result_number(reached ? query_worst(rows, "error", 0, band) : NAN);
}

static json_t *accuracy_table(const study *all) {
    json_t *table =
        table_new("series|angles|dtype|result|below 4096|below 1M|all tested|ISAs not run");
    json_auto_t *groups =
        query_groups(study_rows(all, "accuracy"), KEYS("series", "recipe", "dtype"));
    EACH (rows, groups) {
        const json_t *first = json_array_get(rows, 0);
        json_auto_t *skipped = json_array();
        EACH (row, rows)
            if (!row_ran(row) && json_array_size(skipped) < ROPELAB_ISAS)
                list_intern(skipped, row_text(row, "isa"));
        table_add(table, "[ssssoooo]", row_text(first, "series"), row_text(first, "recipe"),
                  row_text(first, "dtype"), worst_standing(rows), error_up_to(rows, 5),
                  error_up_to(rows, 9), result_number(query_worst(rows, "error", 0, RESULT_BANDS)),
                  joined(skipped));
    }
    return table;
}

static json_t *bounds_table(const study *all) {
    json_t *table = table_new("kernel|dtype|proved bound|observed worst|share of bound");
    json_auto_t *groups = query_groups(study_rows(all, "proved_bounds"), KEYS("label", "dtype"));
    json_auto_t *errors =
        query_index(study_rows(all, "accuracy"), KEYS("label", "dtype", "recipe"));
    EACH (bounds, groups) {
        json_t *proved = json_array_get(bounds, 0);
        json_object_set_new(proved, "recipe", json_string("exact"));
        const json_t *rows = query_find(errors, proved, KEYS("label", "dtype", "recipe"));
        double bound = row_number(proved, "bound"),
               observed = query_worst(rows, "error", 0, RESULT_BANDS);
        table_add(table, "[ssfoo]", row_text(proved, "label"), row_text(proved, "dtype"), bound,
                  result_number(observed), result_number(observed / bound));
    }
    return table;
}

static json_t *proofs_table(const study *all) {
    json_t *table = table_new("claim|status|goals|closed|tool");
    EACH (row, study_rows(all, "proofs"))
        table_add(table, "[ssoos]", row_text(row, "claim"), row_text(row, "status"),
                  count(row, "goals"), count(row, "proved"), row_text(row, "tool"));
    return table;
}

static json_t *throughput_table(const study *all) {
    json_t *table = table_new("series|ISA|dtype|cell|time (µs)|spread (%)|GB/s|times memcpy");
    json_auto_t *speeds = query_speeds(all, false);
    query_narrow(speeds, "cell");
    json_auto_t *rows = query_usual(speeds, KEYS("series", "language", "dtype"));
    EACH (row, rows) {
        double seconds = row_number(row, "seconds");
        table_add(table, "[osssoooo]", query_timing_name(row), row_text(row, "isa"),
                  row_text(row, "dtype"), row_text(row, "cell"), result_number(seconds * 1e6),
                  result_number(100 * row_number(row, "spread")),
                  result_number(row_number(row, "bytes") > 0
                                    ? row_number(row, "bytes") / seconds / 1e9
                                    : NAN),
                  result_number(seconds / row_number(row, "memcpy_seconds")));
    }
    return table;
}

static json_t *speedup_table(const study *all) {
    json_t *table = table_new("series|over|dtype|cells|lost|mean|worst|worst cell");
    json_auto_t *speedups = query_speedups(all);
    json_auto_t *rivals = query_groups(speedups, KEYS("series", "dtype"));
    EACH (rows, rivals) {
        const json_t *worst = json_array_get(rows, 0);
        int lost = 0;
        EACH (row, rows) {
            lost += row_number(row, "speedup") < 1;
            worst = row_number(row, "speedup") < row_number(worst, "speedup") ? row : worst;
        }
        table_add(table, "[sssiiffs]", all->reference, row_text(worst, "series"),
                  row_text(worst, "dtype"), (int)json_array_size(rows), lost,
                  query_geometric_mean(rows, "speedup"), row_number(worst, "speedup"),
                  row_text(worst, "cell"));
    }
    return table;
}

static json_t *targets_table(const study *all) {
    json_t *table = table_new("run|measure|goal|value|met");
    EACH (row, study_rows(all, "targets"))
        table_add(table, "[ssO?O?O?]", row_text(row, "machine"), row_text(row, "measure"),
                  json_object_get(row, "goal"), json_object_get(row, "value"),
                  json_object_get(row, "met"));
    return table;
}

const summary summaries[SUMMARIES] = {
    {"runs", "Runs", "Where the results come from.", "", runs_table},
    {"accuracy", "Accuracy",
     "The worst grade and the worst observed error on any ISA, relative to the pair's length, by "
     "position.",
     "No file holds errors.", accuracy_table},
    {"bounds", "Proved and observed error",
     "Both are relative to the pair's length. The bound is for a gain of 1; the observations "
     "include others.",
     "No file holds proved bounds. ./run_all.sh prove writes them.", bounds_table},
    {"proofs", "Proofs", "The goals of each claim.",
     "No file holds proofs. ./run_all.sh prove writes them.", proofs_table},
    {"throughput", "Throughput",
     "Medians on each series' widest ISA. The spread is the interquartile range.",
     "No file holds timings with their bytes.", throughput_table},
    {"speedup", "Speed-up", "The geometric mean over the cells, and the cell where it is least.",
     "No other series was timed on the reference's cells.", speedup_table},
    {"targets", "Speed targets", "What the fused kernel aims for.",
     "No file holds targets. ropelab bench --json writes them.", targets_table},
    {"tools", "Versions", "The peers, provers and libraries involved.", "No file names any.",
     tools_table},
};
