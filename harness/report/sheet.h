/* A CSV file as spreadsheets save it: any usual delimiter, lines above the header, decimal commas. */
#ifndef ROPELAB_REPORT_SHEET_H
#define ROPELAB_REPORT_SHEET_H

#include "io/reason.h"

#include <jansson.h>

enum { SHEET_MAX_BYTES = 8 << 20, SHEET_MAX_FIELDS = 1000000 };

typedef struct {
    /* Lower case, with '_' for each run of spaces and punctuation: "Time (ms)" is time_ms. */
    json_t *header;
    /* The rows below it that are not blank, as lists of strings. One that is not UTF-8 is null. */
    json_t *rows;
    json_t *row_numbers; /* as a spreadsheet shows them */
    char delimiter;
    bool point_seen, comma_seen; /* as a decimal mark, beyond doubt */
} sheet;

/* The header is the first row that holds `column` and some other title. */
bool sheet_parse(sheet *out, const char *text, size_t size, const char *column, reason *why);
void sheet_free(sheet *page);

/* Learns the decimal mark from a number. Show it all of them before reading any. */
void sheet_notice(sheet *page, const char *number);

/* Refuses a number that could be read two ways, such as 1,234 in a file with no other clue. */
bool sheet_number(const sheet *page, const char *text, double *value, reason *why);

#endif
