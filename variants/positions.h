/* Reading a ropelab_positions. */
#ifndef ROPELAB_POSITIONS_H
#define ROPELAB_POSITIONS_H

#include "ropelab.h"

static inline double position_at(const ropelab_positions *p, int axis, int64_t batch,
                                 int64_t token) {
    if (p->values)
        return p->values[axis * p->axis_stride + batch * p->batch_stride + token];
    return (p->row_offsets ? p->offset + p->row_offsets[batch] : p->offset) + (double)token;
}

#endif
