/* The input is SPEC, as a line of `key value` for each option. What resolves is then applied. */
#include "io/rotate_stream.h"
#include "io/spec.h"

#include <stdlib.h>
#include <string.h>

static void add_line(json_t *options, char *line) {
    const char *key = strsep(&line, " ");
    reason why;
    for (const option_row *const *table = spec_tables; *table; table++)
        for (const option_row *row = *table; row->key; row++)
            if (!strcmp(row->key, key) && options_add(options, row, line ? line : "", &why) &&
                row->kind >= OPTION_TENSOR && option_text(options, key, NULL))
                json_object_del(options, key); /* a path; this target opens no file */
}

static void resolve(const json_t *options, int rank, int table_rank) {
    static float elements[2 * 2 * 3 * 16];
    static char written[sizeof elements + 1];
    array tensor = {"x", elements, ARRAY_F32, rank, {2, 2, 3, 16}, {0}, {0}};
    array table = {"table", elements, ARRAY_F32, table_rank, {2, 3, 8}, {0}, {0}};
    memmove(tensor.shape, tensor.shape + 4 - rank, rank * sizeof *tensor.shape);
    memmove(table.shape, table.shape + 3 - table_rank, table_rank * sizeof *table.shape);
    array_set_dense_strides(&tensor);
    array_set_dense_strides(&table);
    const description_arrays tables = {.cos = &table, .sin = &table};
    description d;
    reason why;
    if (!description_resolve(&d, options, table_rank ? &tables : NULL, &tensor, &why))
        return;
    json_decref(description_json(&d));
    free(description_command_line(&d));
    const ropelab_call call = description_call(&d);
    FILE *out = fmemopen(written, sizeof written, "w");
    if (!rotate_stream(out, &tensor, &d, &call, ropelab_apply, &why) ||
        ftell(out) != array_count(&tensor) * (long)sizeof *elements)
        abort();
    fclose(out);
    description_free(&d);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size);
    json_t *options = json_object();
    for (char *rest = text; rest;)
        add_line(options, strsep(&rest, "\n"));
    for (int rank = 2; rank <= 4; rank++)
        resolve(options, rank, 0);
    resolve(options, 4, 2);
    resolve(options, 4, 3);
    json_decref(options);
    free(text);
    return 0;
}
