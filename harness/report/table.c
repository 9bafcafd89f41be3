#include "report/table.h"

#include "report/rows.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_COLUMNS = 32, NUMBER_SIZE = 64 };

typedef struct {
    const char *row_start, *between, *row_end, *after_header, *end;
} punctuation;

static const punctuation punctuations[] = {
    [MARKUP_PLAIN] = {"", "  ", "\n", "", ""},
    [MARKUP_MARKDOWN] = {"| ", " | ", " |\n", "", ""},
    [MARKUP_LATEX] = {"", " & ", " \\\\\n", "\\midrule\n", "\\bottomrule\n\\end{tabular}\n"},
    [MARKUP_XML] = {"<tr>", "", "</tr>\n", "", "</table>\n"},
    [MARKUP_CSV] = {"", ",", "\n", "", ""},
};

typedef struct {
    size_t count;
    bool numeric[MAX_COLUMNS];
    int width[MAX_COLUMNS];
} columns;

json_t *table_new(const char *titles) {
    json_t *header = json_array();
    for (const char *title = titles; *title; title += *title == '|') {
        size_t length = strcspn(title, "|");
        json_array_append_new(header, json_stringn(title, length));
        title += length;
    }
    return json_pack("[o]", header);
}

static void format_measurement(char text[NUMBER_SIZE], markup kind, double value) {
    char digits[NUMBER_SIZE];
    snprintf(digits, sizeof digits, "%.2e", value);
    long power = strtol(strchr(digits, 'e') + 1, NULL, 10);
    int length = (int)strcspn(digits, "e");
    if (value == 0)
        snprintf(text, NUMBER_SIZE, "0");
    else if (power >= -2 && power < 6)
        snprintf(text, NUMBER_SIZE, "%.*f", power < 2 ? 2 - (int)power : 0, value);
    else if (kind == MARKUP_LATEX)
        snprintf(text, NUMBER_SIZE, "$%.*s\\times10^{%ld}$", length, digits, power);
    else
        snprintf(text, NUMBER_SIZE, "%.*se%ld", length, digits, power);
}

/* Any cell but text, in a form that needs no escaping. */
static void format_value(char text[NUMBER_SIZE], markup kind, const json_t *cell) {
    if (json_is_boolean(cell))
        snprintf(text, NUMBER_SIZE, "%s", json_is_true(cell) ? "yes" : "no");
    else if (!json_is_number(cell))
        snprintf(text, NUMBER_SIZE, "%s", kind == MARKUP_CSV ? "" : "-");
    else if (json_is_integer(cell) || kind == MARKUP_CSV)
        snprintf(text, NUMBER_SIZE, "%.15g", json_number_value(cell));
    else
        format_measurement(text, kind, json_real_value(cell));
}

static int cell_width(const json_t *cell) {
    char value[NUMBER_SIZE];
    format_value(value, MARKUP_PLAIN, cell);
    int width = 0;
    for (const char *c = json_is_string(cell) ? json_string_value(cell) : value; *c; c++)
        width += (*c & 0xc0) != 0x80;
    return width;
}

static columns measure(const json_t *table) {
    size_t titles = json_array_size(json_array_get(table, 0));
    columns all = {.count = titles < MAX_COLUMNS ? titles : MAX_COLUMNS};
    EACH (row, table)
        for (size_t column = 0; column < all.count; column++) {
            const json_t *cell = json_array_get(row, column);
            all.numeric[column] |= json_is_number(cell);
            all.width[column] = (int)fmax(all.width[column], cell_width(cell));
        }
    return all;
}

static void write_cell(FILE *out, markup kind, const json_t *cell) {
    char value[NUMBER_SIZE];
    format_value(value, kind, cell);
    if (json_is_string(cell))
        markup_write(out, kind, json_string_value(cell));
    else
        fputs(value, out);
}

static void write_row(FILE *out, markup kind, const json_t *row, const columns *all, bool header) {
    fputs(punctuations[kind].row_start, out);
    for (size_t column = 0; column < all->count; column++) {
        const json_t *cell = json_array_get(row, column);
        bool right = all->numeric[column], last = column + 1 == all->count;
        int padding = kind == MARKUP_PLAIN ? all->width[column] - cell_width(cell) : 0;
        if (kind == MARKUP_XML)
            fprintf(out, "<%s%s>", header ? "th" : "td", right ? " class=\"number\"" : "");
        fprintf(out, "%*s", right ? padding : 0, "");
        write_cell(out, kind, cell);
        if (kind == MARKUP_XML)
            fputs(header ? "</th>" : "</td>", out);
        if (!last)
            fprintf(out, "%*s%s", right ? 0 : padding, "", punctuations[kind].between);
    }
    fputs(punctuations[kind].row_end, out);
}

static void write_alignments(FILE *out, const columns *all, const char *start, const char *left,
                             const char *right, const char *end) {
    fputs(start, out);
    for (size_t column = 0; column < all->count; column++)
        fputs(all->numeric[column] ? right : left, out);
    fputs(end, out);
}

void table_write(FILE *out, markup kind, const json_t *table) {
    columns all = measure(table);
    if (kind == MARKUP_LATEX)
        write_alignments(out, &all, "\\begin{tabular}{", "l", "r", "}\n\\toprule\n");
    if (kind == MARKUP_XML)
        fputs("<table>\n", out);
    write_row(out, kind, json_array_get(table, 0), &all, true);
    if (kind == MARKUP_MARKDOWN)
        write_alignments(out, &all, "|", "---|", "---:|", "\n");
    fputs(punctuations[kind].after_header, out);
    for (size_t row = 1; row < json_array_size(table); row++)
        write_row(out, kind, json_array_get(table, row), &all, false);
    fputs(punctuations[kind].end, out);
}
