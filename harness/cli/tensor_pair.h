/* For the commands whose two operands are tensors. */
#ifndef ROPELAB_CLI_TENSOR_PAIR_H
#define ROPELAB_CLI_TENSOR_PAIR_H

#include "cli/cli.h"
#include "verify/verify.h"

typedef json_t *pair_job(const array *first, const array *second, const json_t *options,
                         const description_arrays *arrays, reason *why);

static inline json_t *run_on_pair(pair_job *job, const invocation *in, exit_status *status,
                                  reason *why) {
    array first = {0}, second = {0};
    json_t *answer = NULL;
    if (array_open(&first, in->operands[0], in->options, why) &&
        array_open(&second, in->operands[1], in->options, why))
        answer = job(&first, &second, in->options, NULL, why);
    array_close(&first);
    array_close(&second);
    *status = (exit_status)verify_exit_status(answer);
    return answer;
}

#endif
