/* `ropelab check`: our implementations and the user's, against the oracle and each other. */
#ifndef ROPELAB_CHECK_CHECK_H
#define ROPELAB_CHECK_CHECK_H

#include "io/options.h"
#include "ropelab_plugin.h"

#include <stdio.h>

/* Returns a result whose "verdict" is "pass", "fail" or "inconclusive", or NULL on bad options.
 * It takes check_options, and rope_options for the plug-ins. */
extern const option_row check_options[];
json_t *check_run(const json_t *options, reason *why);

/* Renders a result of check_run or sweep_callable. */
void check_print(const json_t *result, FILE *out);

/* Makes the call once, in this process, through `plugin` or, if that is NULL, the library. Then
 * judges up to 64 tokens, spread over the tensors: the library on exact angles must earn
 * the grade `exact`, and anything else `standard`. In place, the input is left rotated. */
typedef enum { CALL_PASSED, CALL_SKIPPED, CALL_FAILED } call_verdict;
call_verdict check_call(const ropelab_spec *spec, const ropelab_call *call,
                        const ropelab_plugin_info *plugin, reason *why);

/* Sweeps a plug-in in a child process, as check_run does. `why` gives the first finding. */
call_verdict check_plugin(const char *path, reason *why);

#endif
