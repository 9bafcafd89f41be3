#include "report/report.h"

#include "io/count.h"
#include "io/json.h"
#include "io/output.h"
#include "report/embedded.h"
#include "report/gnuplot.h"
#include "report/page.h"
#include "report/table.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const option_row report_options[] = {
    {"output", OPTION_TEXT, "DIR", "the folder to write (required)", 'o'},
    {"series", OPTION_WORDS, "LABELS", "only these series; here and below, * and ? are wildcards",
     0},
    {"dtype", OPTION_WORDS, "DTYPES", "only these dtypes", 0},
    {"isa", OPTION_WORDS, "ISAS", "only these ISAs, and rows that name none", 0},
    {"cell", OPTION_WORDS, "CELLS", "only timings of these cells", 0},
    {"relative_to", OPTION_TEXT, "LABEL", "plot speeds relative to this series, or to memcpy", 0},
    {"name", OPTION_WORDS, "NAMES", "each file's run, in order; by default its CPU", 0},
    {"tables_only", OPTION_FLAG, NULL, "draw nothing, and so need no gnuplot", 0},
    {0},
};

/* The files are written one after another, and the first failure stops the rest. */
typedef struct {
    const char *root;
    char *const *inputs;
    int input_count;
    char path[PATH_MAX];
    output file;
    reason *why;
} folder;

static const char *locate(folder *to, const char *part, const char *name, const char *ending) {
    snprintf(to->path, sizeof to->path, "%s/%s%s%s%s", to->root, part, name, *ending ? "." : "",
             ending);
    return to->path;
}

static bool make_folders(folder *to, const char *part) {
    locate(to, part, "", "");
    for (char *slash = strchr(to->path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(to->path, ACCESSPERMS) != 0 && errno != EEXIST)
            return refuse(to->why, "cannot make %s: %s", to->path, strerror(errno));
        *slash = '/';
    }
    return true;
}

static bool begin(folder *to, const char *part, const char *name, const char *ending) {
    return make_folders(to, part) &&
           rows_spare_inputs(locate(to, part, name, ending), to->inputs, to->input_count,
                             to->why) &&
           output_open(&to->file, to->path, to->why);
}

static bool save_text(folder *to, const char *part, const char *name, const char *ending,
                      const char *text) {
    if (!begin(to, part, name, ending))
        return false;
    fputs(text, to->file.stream);
    return output_commit(&to->file, to->why);
}

/* A table without rows is replaced by its note, if it has one. */
static bool save_table(folder *to, const char *part, const char *name, markup kind,
                       const json_t *table, const char *note) {
    if (!begin(to, part, name, kind == MARKUP_CSV ? "csv" : kind == MARKUP_LATEX ? "tex" : "md"))
        return false;
    if (note && json_array_size(table) < 2) {
        markup_write(to->file.stream, kind, note);
        fputc('\n', to->file.stream);
    } else {
        table_write(to->file.stream, kind, table);
    }
    return output_commit(&to->file, to->why);
}

static bool save_tables(folder *to, const study *all, json_t *tables) {
    bool saved = true;
    for (int i = 0; i < EXPORTS && saved; i++) {
        json_auto_t *rows = export_rows(all, &exports[i]);
        saved = save_table(to, "rows/", exports[i].section, MARKUP_CSV, rows, NULL);
    }
    for (int i = 0; i < SUMMARIES && saved; i++) {
        const summary *about = &summaries[i];
        json_t *table = about->make(all);
        json_array_append_new(tables, table);
        saved = save_table(to, "tables/", about->name, MARKUP_LATEX, table, about->note) &&
                save_table(to, "tables/", about->name, MARKUP_MARKDOWN, table, about->note);
    }
    return saved;
}

/* An earlier report's figure would pass for this one's. Files that we did not write stay. */
static void remove_stale(folder *to, const char *name) {
    static const char *const endings[] = {"pdf", "png", "svg", "csv", "gp"};
    char start[sizeof GNUPLOT_SIGNATURE] = "";
    FILE *script = fopen(locate(to, "figures/", name, "gp"), "r");
    if (!script)
        return;
    bool ours = fgets(start, sizeof start, script) && strcmp(start, GNUPLOT_SIGNATURE) == 0;
    fclose(script);
    for (int i = 0; i < COUNT(endings) && ours; i++)
        if (rows_spare_inputs(locate(to, "figures/", name, endings[i]), to->inputs, to->input_count,
                              to->why))
            unlink(to->path);
}

static bool save_drawing(folder *to, const char *name, const char *format) {
    if (!begin(to, "figures/", name, format))
        return false;
    if (gnuplot_draw(locate(to, "figures", "", ""), name, format, to->file.stream, to->why))
        return output_commit(&to->file, to->why);
    output_discard(&to->file);
    return false;
}

static bool draw_svg(folder *to, const char *name, char **svg) {
    size_t size = 0;
    FILE *memory = open_memstream(svg, &size);
    if (!memory)
        return refuse(to->why, "out of memory");
    bool drawn = gnuplot_draw(locate(to, "figures", "", ""), name, "svg", memory, to->why);
    return (fclose(memory) == 0 || refuse(to->why, "out of memory")) && drawn;
}

static bool save_figure(folder *to, const figure *drawn, char **svg) {
    remove_stale(to, drawn->name);
    if (drawn->note)
        return true;
    if (!save_text(to, "figures/", "style", "gp", embedded_text("style")) ||
        !save_table(to, "figures/", drawn->name, MARKUP_CSV, drawn->data, NULL) ||
        !begin(to, "figures/", drawn->name, "gp"))
        return false;
    gnuplot_write_script(to->file.stream, drawn);
    return output_commit(&to->file, to->why) && save_drawing(to, drawn->name, "pdf") &&
           save_drawing(to, drawn->name, "png") && draw_svg(to, drawn->name, svg) &&
           save_text(to, "figures/", drawn->name, "svg", *svg);
}

static json_t *answer_for(folder *to, const figure figures[FIGURES]) {
    json_t *answer = result_new("report", 0);
    json_object_set_new(answer, "page", json_from_bytes(locate(to, "", "index", "html")));
    for (const figure *one = figures; one < figures + FIGURES; one++)
        result_add(answer, "figures",
                   json_pack("{ss sb ss* sO*}", "name", one->name, "drawn", !one->note, "note",
                             one->note, "caption", one->note ? NULL : one->caption));
    return answer;
}

static json_t *save_all(folder *to, const study *all, bool tables_only) {
    figure figures[FIGURES];
    char *drawings[FIGURES] = {0};
    json_auto_t *tables = json_array();
    figures_make(all, figures);
    bool saved = save_tables(to, all, tables);
    for (int i = 0; i < FIGURES && saved; i++) {
        if (tables_only)
            figures[i].note = "Only tables were asked for.";
        saved = save_figure(to, &figures[i], &drawings[i]);
    }
    if (saved && (saved = begin(to, "", "index", "html"))) {
        page_write(to->file.stream, figures, drawings, tables);
        saved = output_commit(&to->file, to->why);
    }
    json_t *answer = saved ? answer_for(to, figures) : NULL;
    for (int i = 0; i < FIGURES; i++)
        free(drawings[i]);
    figures_free(figures);
    return answer;
}

json_t *report_write(char *const paths[], int count, const json_t *options, reason *why) {
    folder to = {.root = option_text(options, "output", ""),
                 .inputs = paths,
                 .input_count = count,
                 .why = why};
    if (!*to.root || strlen(to.root) > PATH_MAX - 64) {
        reason_format(why, "give the folder to write, as -o DIR");
        return NULL;
    }
    json_auto_t *results = json_array();
    for (int i = 0; i < count; i++) {
        json_t *result = rows_load(paths[i], why);
        if (!result)
            return NULL;
        json_object_set_new(result, "file", json_from_bytes(basename(paths[i])));
        json_array_append_new(results, result);
    }
    study all;
    json_t *answer = NULL;
    if (study_make(&all, results, options, why))
        answer = save_all(&to, &all, option_flag(options, "tables_only"));
    study_free(&all);
    return answer;
}

void report_print(const json_t *answer, FILE *out) {
    json_auto_t *table = table_new("figure|state");
    EACH (one, json_object_get(answer, "figures"))
        table_add(table, "[ss]", row_text(one, "name"),
                  row_flag(one, "drawn") ? "drawn" : row_text(one, "note"));
    table_write(out, MARKUP_PLAIN, table);
    fputs("\nReport: ", out);
    markup_write(out, MARKUP_PLAIN, row_text(answer, "page"));
    fputc('\n', out);
}
