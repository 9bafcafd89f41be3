#include "call/tensor.h"

#include <string.h>

int ropelab_dtype_size(ropelab_dtype dtype) {
    return (unsigned)dtype < ROPELAB_DTYPES ? dtype_size(dtype) : 0;
}

ropelab_tensor ropelab_dense(void *data, ropelab_dtype dtype, const char *layout, int64_t batches,
                             int64_t heads, int64_t tokens, int64_t channels) {
    static const char letters[] = "bhtd";
    const ropelab_tensor refused = {data, dtype, {-1, -1, -1, -1}, {0}};
    ropelab_tensor x = {data, dtype, {batches, heads, tokens, channels}, {0}};
    if (!layout || strlen(layout) != ROPELAB_RANK || strspn(letters, layout) != ROPELAB_RANK)
        return refused;
    int64_t stride = 1;
    for (int place = ROPELAB_RANK - 1; place >= 0; place--) {
        const int64_t axis = strchr(letters, layout[place]) - letters;
        x.stride[axis] = stride;
        if (__builtin_mul_overflow(stride, x.shape[axis], &stride))
            return refused;
    }
    return x;
}
