#include "report/figure.h"

#include <math.h>

/* Beyond these nothing could be read. */
enum { MAX_SERIES = 30, MAX_ROWS = 100 };

static const struct {
    const char *name, *title;
    void (*fill)(const study *all, figure *out);
} kinds[FIGURES] = {
    {"error", "Error against position", figure_error},
    {"equivalence", "Equivalence", figure_equivalence},
    {"throughput", "Throughput", figure_throughput},
    {"size", "Throughput against size", figure_size},
    {"speedup", "Speed-up", figure_speedup},
    {"tradeoff", "Accuracy against speed", figure_tradeoff},
    {"drift", "Drift in attention", figure_drift},
};

void figures_make(const study *all, figure out[FIGURES]) {
    for (int i = 0; i < FIGURES; i++) {
        figure *one = &out[i];
        *one = (figure){.name = kinds[i].name,
                        .title = kinds[i].title,
                        .series = json_array(),
                        .variables = json_object()};
        json_object_set(one->variables, "series", one->series);
        kinds[i].fill(all, one);
        if (json_array_size(one->data) > 1)
            one->note = NULL;
        if (json_array_size(one->series) > MAX_SERIES ||
            json_array_size(json_object_get(one->variables, "rows")) > MAX_ROWS)
            one->note = "There are too many series to read. Choose some with --series or --dtype.";
    }
}

void figures_free(figure figures[FIGURES]) {
    for (int i = 0; i < FIGURES; i++) {
        json_decref(figures[i].caption);
        json_decref(figures[i].data);
        json_decref(figures[i].series);
        json_decref(figures[i].variables);
    }
}

int figure_series(figure *out, const char *name) {
    return json_array_size(out->series) > MAX_SERIES ? 1 : list_intern(out->series, name) + 1;
}

void figure_set(figure *out, const char *variable, json_t *value) {
    json_object_set_new(out->variables, variable, value);
}

json_t *figure_error_value(double error) {
    return error > FIGURE_MIN_ERROR ? json_real(fmin(error, FIGURE_MAX_ERROR)) : json_null();
}
