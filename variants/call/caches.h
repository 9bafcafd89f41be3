/* The machine's cache sizes, from which the thresholds for threads and streaming follow. */
#ifndef ROPELAB_CALL_CACHES_H
#define ROPELAB_CALL_CACHES_H

#include <stdint.h>

/* The bytes of the data cache of level 1, 2 or 3 that one core can use, or 0 if Linux does not
 * say. It reads files, so a plan keeps what the kernels need. */
int64_t ropelab_cache_size(int level);

#endif
