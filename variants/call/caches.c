#include "call/caches.h"

#include <stdatomic.h>
#include <unistd.h>

static int64_t ask_system(int level) {
    const long reported = sysconf(level == 2 ? _SC_LEVEL2_CACHE_SIZE : _SC_LEVEL3_CACHE_SIZE);
    return reported > 0 ? reported : (level == 2 ? 1 : 32) << 20;
}

int64_t ropelab_cache_size(int level) {
    static _Atomic int64_t known[2]; /* threads that race here store the same value */
    int64_t size = known[level - 2];
    if (size == 0)
        known[level - 2] = size = ask_system(level);
    return size;
}
