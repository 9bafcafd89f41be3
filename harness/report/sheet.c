#include "report/sheet.h"

#include "report/rows.h"

#include <csv.h>
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_TITLE = 64, MAX_NUMBER = 64 };

typedef struct {
    sheet *page;
    const char *column;
    json_t *row;
    bool blank;
    int last_terminator;
    long fields, row_number;
} reader;

static json_t *plain_title(const char *title) {
    char plain[MAX_TITLE];
    size_t length = 0;
    bool gap = false;
    for (const unsigned char *c = (const unsigned char *)title; c && *c && length < MAX_TITLE - 2;
         c++) {
        bool micro = (c[0] == 0xc2 && c[1] == 0xb5) || (c[0] == 0xce && c[1] == 0xbc);
        if (micro || (*c < 0x80 && isalnum(*c))) {
            if (gap && length)
                plain[length++] = '_';
            plain[length++] = (char)(micro ? 'u' : tolower(*c));
            gap = false;
            c += micro;
        } else {
            gap = true;
        }
    }
    return json_stringn(plain, length);
}

static void take_if_header(reader *in) {
    json_t *header = json_array();
    EACH (title, in->row)
        json_array_append_new(header, plain_title(json_string_value(title)));
    if (json_array_size(header) > 1 && list_find(header, in->column) >= 0)
        in->page->header = header;
    else
        json_decref(header);
}

static void end_field(void *text, size_t size, void *context) {
    reader *in = context;
    if (++in->fields > SHEET_MAX_FIELDS)
        return;
    json_t *field = json_stringn(size ? text : "", size);
    json_array_append_new(in->row, field ? field : json_null());
    in->blank &= size == 0;
}

static void end_row(int terminator, void *context) {
    reader *in = context;
    bool rest_of_crlf =
        terminator == '\n' && in->last_terminator == '\r' && json_array_size(in->row) == 0;
    in->last_terminator = terminator;
    in->row_number += !rest_of_crlf;
    if (!in->blank && !in->page->header) {
        take_if_header(in);
    } else if (!in->blank) {
        json_array_append_new(in->page->rows, json_copy(in->row));
        json_array_append_new(in->page->row_numbers, json_integer(in->row_number));
    }
    json_array_clear(in->row);
    in->blank = true;
}

static bool split(sheet *page, const char *text, size_t size, const char *column, reason *why) {
    reader in = {.page = page, .column = column, .row = json_array(), .blank = true};
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)page->delimiter);
    csv_set_blk_size(&parser, size + 2);
    bool whole =
        csv_parse(&parser, text, size, end_field, end_row, &in) == size &&
        csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI) == 0 && /* of the last quote only */
        csv_fini(&parser, end_field, end_row, &in) == 0;
    csv_free(&parser);
    json_decref(in.row);
    if (in.fields > SHEET_MAX_FIELDS)
        return refuse(why, "it has more than %d fields", SHEET_MAX_FIELDS);
    return whole || !page->header ||
           refuse(why, "row %ld: a quote is never closed", in.row_number + 1);
}

bool sheet_parse(sheet *out, const char *text, size_t size, const char *column, reason *why) {
    *out = (sheet){.rows = json_array(), .row_numbers = json_array()};
    if (size > SHEET_MAX_BYTES)
        return refuse(why, "it is larger than %d MB", SHEET_MAX_BYTES >> 20);
    if (memchr(text, 0, size))
        return refuse(why, "it is not UTF-8 text; save it as \"CSV UTF-8\"");
    size_t mark = size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    for (const char *delimiter = ",;\t"; *delimiter && !out->header; delimiter++) {
        out->delimiter = *delimiter;
        if (!split(out, text + mark, size - mark, column, why))
            return false;
    }
    return out->header ||
           refuse(why, "no header row has a column \"%s\" between commas, semicolons or tabs",
                  column);
}

void sheet_free(sheet *page) {
    json_decref(page->header);
    json_decref(page->rows);
    json_decref(page->row_numbers);
}

/* The length of a start such as 12,345,678 whose groups `mark` could separate, or 0. */
static size_t grouped_length(const char *text, char mark) {
    static const char digits[] = "0123456789";
    size_t first = strspn(text, digits), length = first;
    if (first < 1 || first > 3 || text[0] == '0')
        return 0;
    while (text[length] == mark && strspn(text + length + 1, digits) == 3)
        length += 4;
    return length > first && tolower((unsigned char)text[length]) != 'e' ? length : 0;
}

/* Reads `text` with one decimal mark, and the other between thousands. NaN if it cannot be. */
static double read_with(const char *text, char decimal) {
    char thousands = decimal == '.' ? ',' : '.', plain[MAX_NUMBER], *end = NULL;
    size_t grouped = grouped_length(text, thousands), length = 0;
    if (strlen(text) >= MAX_NUMBER || strchr(text + grouped, thousands) ||
        text[strspn(text, "0123456789.,eE+-")])
        return NAN;
    for (const char *c = text; *c; c++)
        if (*c != thousands)
            plain[length++] = (char)(*c == decimal ? '.' : *c);
    plain[length] = '\0';
    double value = strtod(plain, &end);
    return length && !*end && isfinite(value) ? value : NAN;
}

void sheet_notice(sheet *page, const char *number) {
    bool point = !isnan(read_with(number, '.')), comma = !isnan(read_with(number, ','));
    page->point_seen |= point && !comma;
    page->comma_seen |= comma && !point;
}

bool sheet_number(const sheet *page, const char *text, double *value, reason *why) {
    double point = read_with(text, '.'), comma = read_with(text, ',');
    if (isnan(point) && isnan(comma))
        return refuse(why, "\"%s\" is not a number", text);
    /* Only where decimals have commas do spreadsheets put semicolons between fields. */
    bool usual = !page->comma_seen && page->delimiter != ';' && !strchr(text, ',');
    if (isnan(point) || isnan(comma) || point == comma)
        *value = isnan(point) ? comma : point;
    else if (page->point_seen != page->comma_seen || usual)
        *value = page->comma_seen ? comma : point;
    else
        return refuse(why, "\"%s\" could be %.15g or %.15g; drop the separator, or add a decimal",
                      text, point, comma);
    return true;
}
