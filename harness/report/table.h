/* A table is a JSON list of rows, the header first. A cell is text, a count (an integer), a
 * measurement (a real, shown to three digits) or null. */
#ifndef ROPELAB_REPORT_TABLE_H
#define ROPELAB_REPORT_TABLE_H

#include "report/markup.h"

#include <jansson.h>

/* A table with only its header, whose titles are separated by '|'. */
json_t *table_new(const char *titles);

/* Appends the row that json_pack makes of the arguments. */
#define table_add(table, ...) json_array_append_new(table, json_pack(__VA_ARGS__))

/* As aligned text, Markdown, a booktabs tabular, HTML, or CSV with every digit. */
void table_write(FILE *out, markup kind, const json_t *table);

#endif
