/* What validation calls outside the proof. Only a compiler builtin's answer is relied on. */
#ifndef ROPELAB_MODEL_CHECKS_H
#define ROPELAB_MODEL_CHECKS_H

#include <stdbool.h>
#include <stdint.h>

/*@ requires \valid(product);
    assigns *product;
    exits \false;
    ensures !\result ==> *product == reach(x, y); */
bool mul_overflow(int64_t x, int64_t y, int64_t *product);
#define __builtin_mul_overflow mul_overflow

#include "call/overlap.h"

/*@ assigns \nothing; */
bool ropelab_isa_runs_here(ropelab_isa isa);

/*@ assigns \nothing; */
bool ropelab_overlaps_itself(const ropelab_tensor *x);

/*@ assigns \nothing; */
bool ropelab_share_an_element(const ropelab_tensor *x, span x_span, const ropelab_tensor *y,
                              span y_span);

/*@ assigns \nothing; */
const char *ropelab_angles_problem(const ropelab_call *call, int64_t batches, int64_t tokens);

/*@ assigns \nothing; */
bool ropelab_angles_meet(const ropelab_call *call, int64_t batches, int64_t tokens, span written);

#endif
