/* The figures that timings feed. */
#include "report/figure.h"

#include "report/table.h"

#include <math.h>

static const char NO_SPEEDS[] =
    "No file holds timings with their bytes. ropelab bench --json writes "
    "them; for a CSV without bytes, give --relative-to.";

static void set_speed_axis(const study *all, figure *out) {
    figure_set(out, "speed_title",
               all->relative ? json_sprintf("speed relative to %s", all->reference)
                             : json_string("throughput (GB/s of input)"));
    figure_set(out, "relative", json_integer(all->relative));
}

/* A row of data that starts with series, place, speed, and the ends of the speed's spread. */
static json_t *add_speed(const study *all, figure *out, int series, double place,
                         const json_t *row) {
    double speed = query_speed(all, row, row_number(row, "seconds"));
    double reach = 1 + fmin(fmax(row_number(row, "spread"), 0), 20) / 2;
    json_t *point =
        json_pack("[ifooos]", series, place, result_measure(speed), result_measure(speed / reach),
                  result_measure(speed * reach), row_text(row, "series"));
    json_array_append_new(out->data, point);
    return point;
}

/* The speed of memcpy beside these rows, on the machine where it is fastest. */
static double roof(const study *all, const json_t *rows) {
    json_auto_t *machines = query_groups(rows, KEYS("machine"));
    double fastest = NAN;
    EACH (machine, machines) {
        double sum = 0, count = 0;
        EACH (row, machine) {
            double speed = query_speed(all, row, row_number(row, "memcpy_seconds"));
            sum += isnan(speed) ? 0 : log(speed);
            count += !isnan(speed);
        }
        fastest = fmax(fastest, exp(sum / count));
    }
    return fastest;
}

static void add_roof(const study *all, figure *out, const json_t *rows, double place) {
    double speed = roof(all, rows);
    if (!isnan(speed)) {
        table_add(out->data, "[ifonns]", 0, place, result_measure(speed), "memcpy");
        figure_set(out, "has_roof", json_integer(1));
    }
}

/* Adds a line to a chart whose lines are named down its side, and returns the line's number. */
static int add_line(figure *out, const char *name, bool heading) {
    json_array_append_new(list_at(out->variables, "rows"), json_string(name));
    json_array_append_new(list_at(out->variables, "is_heading"), json_integer(heading));
    return (int)json_array_size(list_at(out->variables, "rows"));
}

static void add_dtype_block(const study *all, figure *out, const json_t *rows) {
    const char *dtype = row_text(json_array_get(rows, 0), "dtype");
    json_auto_t *lines = query_groups(rows, KEYS("series", "language"));
    int line = add_line(out, dtype, true), heading = line;
    EACH (of_line, lines) {
        json_auto_t *name = query_timing_name(json_array_get(of_line, 0));
        line = add_line(out, json_string_value(name), false);
        EACH (row, of_line) {
            const char *isa = row_has(row, "isa")           ? row_text(row, "isa")
                              : row_is(row, "form", "blas") ? "OpenBLAS's choice"
                                                            : "unstated";
            json_array_append_new(add_speed(all, out, figure_series(out, isa), line, row),
                                  json_sprintf("%s %s", dtype, isa));
        }
    }
    add_roof(all, out, rows, heading + 0.5);
    add_roof(all, out, rows, line + 0.5);
    table_add(out->data, "[i]", 0); /* lifts the pen */
}

void figure_throughput(const study *all, figure *out) {
    json_auto_t *speeds = query_speeds(all, false);
    const char *cell = query_narrow(speeds, "cell");
    json_auto_t *rows = query_usual(speeds, KEYS("series", "language", "isa", "dtype"));
    json_auto_t *dtypes = query_groups(rows, KEYS("dtype"));
    out->data = table_new("series|line|speed|low|high|name|variant");
    EACH (of_dtype, dtypes)
        add_dtype_block(all, out, of_dtype);
    set_speed_axis(all, out);
    out->caption =
        json_sprintf("Median speed on %s, by ISA. Bars span the interquartile range. The "
                     "roof is a memcpy of the same bytes.",
                     cell);
    out->note = NO_SPEEDS;
}

static int by_size(const void *left, const void *right) {
    double a = row_number(*(json_t *const *)left, "bytes"),
           b = row_number(*(json_t *const *)right, "bytes");
    return (a > b) - (a < b);
}

/* The rows in the cells of the fullest sweep, or all of them if there is none. */
static json_t *sweep_rows(const json_t *speeds, bool *is_sweep) {
    json_auto_t *swept = json_array();
    json_auto_t *cells = json_object();
    EACH (row, speeds)
        if (row_has(row, "sweep"))
            json_array_append(swept, row);
    *is_sweep = *query_narrow(swept, "sweep");
    EACH (row, swept)
        json_object_set(cells, row_text(row, "cell"), row);
    json_t *rows = json_array();
    EACH (row, speeds)
        if (row_number(row, "bytes") >= 1 && row_number(row, "bytes") < 1e15 &&
            (!*is_sweep || json_object_get(cells, row_text(row, "cell"))))
            json_array_append(rows, row);
    return rows;
}

static void set_caches(const study *all, figure *out, const json_t *rows) {
    json_auto_t *machines = query_groups(rows, KEYS("machine"));
    json_t *caches = list_at(out->variables, "caches");
    EACH (run, all->runs)
        if (json_array_size(machines) == 1 &&
            row_is(run, "name", row_text(json_array_get(rows, 0), "machine")))
            EACH (size, json_object_get(json_object_get(run, "machine"), "cache_bytes"))
                if (size_index < 4)
                    json_array_append_new(caches, json_real(json_number_value(size)));
}

void figure_size(const study *all, figure *out) {
    bool is_sweep = false;
    json_auto_t *speeds = query_speeds(all, false);
    json_auto_t *swept = sweep_rows(speeds, &is_sweep);
    const char *dtype = query_narrow(swept, "dtype");
    json_auto_t *usual = query_usual(swept, KEYS("series", "language", "cell"));
    json_auto_t *curves = query_groups(usual, KEYS("series", "language"));
    json_auto_t *drawn = json_array();
    out->data = table_new("series|bytes|speed|low|high|name|cell");
    EACH (curve, curves) {
        list_sort(curve, by_size);
        json_t *first = json_array_get(curve, 0),
               *last = json_array_get(curve, json_array_size(curve) - 1);
        if (by_size(&first, &last) == 0)
            continue;
        json_auto_t *name = query_timing_name(first);
        int series = figure_series(out, json_string_value(name));
        EACH (row, curve)
            json_array_append(add_speed(all, out, series, row_number(row, "bytes"), row),
                              json_object_get(row, "cell"));
        json_array_extend(drawn, curve);
    }
    list_sort(drawn, by_size);
    json_auto_t *cells = query_groups(drawn, KEYS("cell"));
    EACH (cell, cells)
        add_roof(all, out, cell, row_number(json_array_get(cell, 0), "bytes"));
    set_speed_axis(all, out);
    set_caches(all, out, drawn);
    figure_set(out, "is_sweep", json_integer(is_sweep));
    out->caption = json_sprintf(
        "Median %s speed on each series' widest ISA. Bars span the interquartile range. A call "
        "that is not in place touches twice its input, and so leaves a cache at half the size "
        "marked.",
        dtype);
    out->note = json_array_size(speeds) ? "No series was timed at two sizes." : NO_SPEEDS;
}

static void add_speedup(figure *out, int series, int line, const char *of, const json_t *rows) {
    const json_t *first = json_array_get(rows, 0);
    table_add(out->data, "[iiosss]", series, line,
              result_measure(query_geometric_mean(rows, "speedup")), of, row_text(first, "series"),
              json_array_size(rows) == 1 ? row_text(first, "cell") : "");
}

static void add_rival(figure *out, const json_t *rows) {
    int line = add_line(out, row_text(json_array_get(rows, 0), "series"), false);
    json_auto_t *dtypes = query_groups(rows, KEYS("dtype"));
    EACH (of_dtype, dtypes) {
        const json_t *first = json_array_get(of_dtype, 0);
        int series =
            figure_series(out, row_has(first, "dtype") ? row_text(first, "dtype") : "mean");
        EACH (row, of_dtype) {
            json_auto_t *alone = json_pack("[O]", row);
            add_speedup(out, series, line, "cell", alone);
        }
        add_speedup(out, series, line, "dtype", of_dtype);
    }
    add_speedup(out, 0, line, "all", rows);
}

void figure_speedup(const study *all, figure *out) {
    json_auto_t *speedups = query_speedups(all);
    json_auto_t *rivals = query_groups(speedups, KEYS("series"));
    out->data = table_new("series|line|speedup|mean_of|name|cell");
    EACH (rival, rivals)
        add_rival(out, rival);
    figure_set(out, "speed_title", json_sprintf("speed-up of %s", all->reference));
    out->caption = json_sprintf(
        "How many times faster %s is than each series, on the same cell, threads and calling "
        "language. Markers are geometric means, and the number is that of all dtypes. In the "
        "shaded part it is slower.",
        all->reference);
    out->note =
        "No peer, plug-in or CSV series shares a cell, dtype, thread count and language with "
        "the reference. ./run_all.sh peers times the peers; --relative-to picks another reference.";
}

/* The timings whose kernel also has accuracy rows, which they gain as "errors". Another project's
 * errors are those of its own angles, even where it was timed on tables. */
static json_t *timings_with_errors(const study *all) {
    json_auto_t *speeds = query_speeds(all, true);
    json_auto_t *accuracy = query_ran(all, "accuracy");
    json_auto_t *ours = query_index(accuracy, KEYS("label", "dtype", "recipe"));
    json_auto_t *theirs = query_index(accuracy, KEYS("label", "dtype"));
    json_t *known = json_array();
    EACH (row, speeds) {
        json_t *errors = row_has(row, "form")
                             ? query_find(ours, row, KEYS("label", "dtype", "recipe"))
                             : query_find(theirs, row, KEYS("label", "dtype"));
        bool repeated =
            row_flag(row, "from_peers") && row_has(row, "form") && !row_is(row, "language", "c");
        if (errors && !repeated) {
            json_object_set(row, "errors", errors);
            json_array_append(known, row);
        }
    }
    return known;
}

void figure_tradeoff(const study *all, figure *out) {
    json_auto_t *known = timings_with_errors(all);
    const char *dtype = query_narrow(known, "dtype"), *cell = query_narrow(known, "cell");
    json_auto_t *points = query_usual(known, KEYS("series", "recipe"));
    int band = RESULT_BANDS - 1; /* the last that every point reached */
    EACH (row, points)
        while (band > 0 &&
               isnan(query_worst(json_object_get(row, "errors"), "error", band, RESULT_BANDS)))
            band--;

    json_auto_t *curves = query_groups(points, KEYS("series"));
    out->data = table_new("series|error|speed|low|high|name|recipe");
    EACH (curve, curves)
        EACH (row, curve) {
            double error = query_worst(json_object_get(row, "errors"), "error", 0, band);
            if (error > FIGURE_MIN_ERROR)
                json_array_append_new(add_speed(all, out,
                                                figure_series(out, row_text(row, "series")),
                                                fmin(error, FIGURE_MAX_ERROR), row),
                                      json_string(row_text(row, "recipe")));
        }
    set_speed_axis(all, out);
    out->caption = json_sprintf(
        "The worst %s error at positions below 2^%d, against median speed on %s. Lower right is "
        "better. A line joins a form on exact angles to the same form on its document's recipe. "
        "A peer's time is from its own language, and may leave out the making of its tables.",
        dtype, 2 * band + 2, cell);
    out->note = "No series has both errors and timings. Give the results of ropelab check and of "
                "ropelab bench.";
}
