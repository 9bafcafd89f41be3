/* The timing CSV. Whatever is accepted must pass a gate against itself, or be refused by it. */
#include "report/gate.h"
#include "report/rows.h"
#include "report/timing_csv.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    reason why;
    json_auto_t *result = timing_csv_parse((const char *)bytes, size, &why);
    json_auto_t *answer = result ? gate_compare(result, result, NULL, &why) : NULL;
    if (row_is(answer, "verdict", "fail"))
        abort();
    return 0;
}
