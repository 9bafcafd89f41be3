/* The schedules: how each bends the ladder, and its gain. Specs here have passed spec_problem. */
#ifndef ROPELAB_SPEC_SCHEDULES_H
#define ROPELAB_SPEC_SCHEDULES_H

#include "ropelab.h"
#include "spec/double_double.h"

/* ladder[i] = theta^(-i/pairs) */
void ropelab_plain_ladder(dd *ladder, int64_t pairs, double theta);

/* Turns the plain ladder into the schedule's frequencies. */
void ropelab_schedule_bend(dd *ladder, int64_t pairs, const ropelab_spec *spec);

dd ropelab_schedule_gain(const ropelab_schedule *schedule);

#endif
