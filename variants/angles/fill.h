/* The cosines and sines that a call asks for: from its recipe or its tables, with its gain and
 * direction. */
#ifndef ROPELAB_ANGLES_FILL_H
#define ROPELAB_ANGLES_FILL_H

#include "angles/tile.h"

/* The result points into the scratch, or into the call's own tables. */
#define angles_of_tile INSTANCE(angles_of_tile)
/*@ requires has_plan(call) && \valid_read(at) && tile_of(*at, call) && \valid(scratch);
    requires at->tokens <= tile_tokens(call->plan);
    assigns *scratch;
    exits \false;
    ensures readable_angles(\result.cos, \result.sin, \result.stride, at->tokens, at->pairs); */
tile_angles angles_of_tile(const ropelab_call *call, const tile *at, angle_scratch *scratch);

#endif
