/* The machine's cache sizes, from which the thresholds for threads and streaming follow. */
#ifndef ROPELAB_CALL_CACHES_H
#define ROPELAB_CALL_CACHES_H

#include <stdint.h>

/* In bytes, for level 2 or 3. Where the system does not say, 1 MiB and 32 MiB. */
int64_t ropelab_cache_size(int level);

#endif
