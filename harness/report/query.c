#include "report/query.h"

#include <math.h>
#include <string.h>

json_t *query_index(const json_t *rows, const char *const keys[]) {
    json_t *index = json_object();
    EACH (row, rows) {
        json_auto_t *key = row_key(row, keys);
        json_array_append(list_at(index, json_string_value(key)), row);
    }
    return index;
}

json_t *query_find(const json_t *index, const json_t *row, const char *const keys[]) {
    json_auto_t *key = row_key(row, keys);
    return json_object_get(index, json_string_value(key));
}

json_t *query_groups(const json_t *rows, const char *const keys[]) {
    json_auto_t *index = query_index(rows, keys);
    json_t *groups = json_array(), *group;
    const char *key;
    json_object_foreach (index, key, group)
        json_array_append(groups, group);
    return groups;
}

static int usualness(const json_t *row) {
    int score = row_is(row, "recipe", "exact") ? 2 : !row_is(row, "recipe", "tables");
    score = (score * 2 + !row_flag(row, "from_peers")) * ROPELAB_ISAS;
    for (int isa = ROPELAB_SCALAR; isa < ROPELAB_ISAS; isa++)
        if (row_is(row, "isa", ropelab_isa_name((ropelab_isa)isa)))
            score += isa;
    return score;
}

json_t *query_usual(const json_t *rows, const char *const keys[]) {
    json_auto_t *groups = query_groups(rows, keys);
    json_t *chosen = json_array();
    EACH (group, groups) {
        json_t *best = json_array_get(group, 0);
        EACH (row, group)
            if (usualness(row) > usualness(best))
                best = row;
        json_array_append(chosen, best);
    }
    return chosen;
}

static double interest(const json_t *rows, const char *key) {
    json_auto_t *series = query_groups(rows, KEYS("series"));
    double score = row_is(json_array_get(rows, 0), key, "f32") ? 0.5 : 0;
    EACH (group, series)
        score += row_has(json_array_get(group, 0), "form") ? 1 : 100;
    return score - 0.25 / (double)json_array_size(rows);
}

const char *query_narrow(json_t *rows, const char *key) {
    json_auto_t *groups = query_groups(rows, KEYS(key));
    json_t *best = NULL;
    double most = 0;
    EACH (group, groups) {
        double score = interest(group, key);
        bool larger = row_number(json_array_get(group, 0), "bytes") >
                      row_number(json_array_get(best, 0), "bytes");
        best = score > most || (score == most && larger) ? group : best;
        most = fmax(most, score);
    }
    json_array_clear(rows);
    json_array_extend(rows, best);
    return row_text(json_array_get(rows, 0), key);
}

json_t *query_ran(const study *all, const char *section) {
    json_t *rows = json_array();
    EACH (row, study_rows(all, section))
        if (row_ran(row))
            json_array_append(rows, row);
    return rows;
}

double query_speed(const study *all, const json_t *row, double seconds) {
    double work =
        all->relative ? study_reference_seconds(all, row) : row_number(row, "bytes") / 1e9;
    return work > 0 && work < 1e15 ? work / seconds : NAN;
}

json_t *query_speeds(const study *all, bool with_peers) {
    json_auto_t *ran = query_ran(all, "timing");
    json_t *rows = json_array();
    double threads = INFINITY;
    EACH (row, ran)
        threads = fmin(threads, row_threads(row));
    EACH (row, ran) {
        bool aside = (row_flag(row, "peer") || row_flag(row, "from_peers")) && !all->selected;
        if ((with_peers || !aside) && row_threads(row) == threads &&
            !isnan(query_speed(all, row, row_number(row, "seconds"))))
            json_array_append(rows, row);
    }
    if (json_array_size(rows) || with_peers)
        return rows;
    json_decref(rows);
    return query_speeds(all, true);
}

json_t *query_timing_name(const json_t *row) {
    json_t *name = json_string(row_text(row, "series"));
    if (!row_is(row, "language", "c"))
        text_append(name, ", ",
                    row_is(row, "language", "python") ? "Python" : row_text(row, "language"));
    return name;
}

json_t *query_speedups(const study *all) {
    json_auto_t *ran = query_ran(all, "timing");
    json_auto_t *rivals = json_array();
    EACH (row, ran) {
        double speedup = row_number(row, "seconds") / study_reference_seconds(all, row);
        bool wanted = all->relative || all->selected || !row_has(row, "form");
        if (wanted && !isnan(speedup) && !study_is_reference(all, row)) {
            json_object_set_new(row, "speedup", json_real(speedup));
            json_array_append(rivals, row);
        }
    }
    return query_usual(rivals, KEYS("series", "dtype", "cell", "language", "threads"));
}

double query_geometric_mean(const json_t *rows, const char *key) {
    double sum = 0;
    EACH (row, rows)
        sum += log(row_number(row, key));
    return exp(sum / (double)json_array_size(rows));
}

double query_worst(const json_t *rows, const char *key, int first, int last) {
    double worst = NAN;
    EACH (row, rows)
        for (int band = first; band <= last; band++)
            worst = fmax(worst, row_band(row, key, band));
    return worst;
}
