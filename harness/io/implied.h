/* What the library's structures imply without stating it. */
#ifndef ROPELAB_IO_IMPLIED_H
#define ROPELAB_IO_IMPLIED_H

#include "ropelab.h"

static inline int spec_axis_count(const ropelab_spec *spec) {
    return spec->axes.kind == ROPELAB_ONE_AXIS ? 1 : spec->axes.count;
}

/* The channels that turn. */
static inline int64_t spec_rotary_width(const ropelab_spec *spec) {
    return spec->rotary_dim ? spec->rotary_dim : spec->head_dim - spec->rotary_start;
}

/* The type of the arithmetic, and of prepared angles, for tensors of `dtype`. */
static inline ropelab_dtype working_dtype(ropelab_dtype dtype) {
    return dtype == ROPELAB_F64 ? ROPELAB_F64 : ROPELAB_F32;
}

/* The tables of the batch rows from `batch` on. */
static inline ropelab_tables tables_from_batch(ropelab_tables tables, int64_t batch) {
    if (tables.cos) {
        const int64_t bytes = batch * tables.batch_stride * ropelab_dtype_size(tables.dtype);
        tables.cos = (char *)tables.cos + bytes;
        tables.sin = (char *)tables.sin + bytes;
    }
    return tables;
}

#endif
