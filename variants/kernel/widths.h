/* At the widths that models use, a row's number of pairs is a constant, and the row is
 * straight-line code. */
#ifndef ROPELAB_KERNEL_WIDTHS_H
#define ROPELAB_KERNEL_WIDTHS_H

#include "fused/vec.h"

/* function(n, ...). With few lanes, the copies would be long and gain nothing. */
#define CALL_FOR_WIDTH(function, n, ...)       \
    (LANES < 4    ? function(n, __VA_ARGS__)   \
     : (n) == 64  ? function(64, __VA_ARGS__)  \
     : (n) == 32  ? function(32, __VA_ARGS__)  \
     : (n) == 16  ? function(16, __VA_ARGS__)  \
     : (n) == 40  ? function(40, __VA_ARGS__)  \
     : (n) == 48  ? function(48, __VA_ARGS__)  \
     : (n) == 128 ? function(128, __VA_ARGS__) \
                  : function(n, __VA_ARGS__))

#endif
