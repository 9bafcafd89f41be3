/* Writing users' text so that it stays text. */
#ifndef ROPELAB_REPORT_MARKUP_H
#define ROPELAB_REPORT_MARKUP_H

#include <stdio.h>

typedef enum {
    MARKUP_PLAIN,
    MARKUP_MARKDOWN,
    MARKUP_LATEX,
    MARKUP_XML,    /* HTML too, in elements and in quoted attributes */
    MARKUP_CSV,    /* a whole field, which no spreadsheet takes for a formula */
    MARKUP_GNUPLOT /* a whole string, in the quotes within which nothing is run or expanded */
} markup;

/* A field that starts with one of these is written after an apostrophe. */
#define CSV_FORMULA_STARTS "=+-@"

/* `text` is UTF-8. Control characters become spaces. */
void markup_write(FILE *out, markup kind, const char *text);

#endif
