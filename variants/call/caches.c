/* From sysfs, since sysconf adds up the last-level caches of a whole socket. */
#include "call/caches.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

/* The first line of a fact about one of the first core's caches; empty if there is none. */
static const char *read_fact(char line[32], int index, const char *name) {
    char path[80];
    snprintf(path, sizeof path, "/sys/devices/system/cpu/cpu0/cache/index%d/%s", index, name);
    FILE *file = fopen(path, "r");
    if (!file || !fgets(line, 32, file))
        line[0] = '\0';
    if (file)
        fclose(file);
    return line;
}

static int64_t ask_system(int level) {
    char line[32];
    for (int index = 0; *read_fact(line, index, "level"); index++)
        if (strtol(line, NULL, 10) == level && *read_fact(line, index, "type") != 'I')
            return strtoll(read_fact(line, index, "size"), NULL, 10) * 1024;
    return 0;
}

int64_t ropelab_cache_size(int level) {
    static _Atomic int64_t known[3] = {-1, -1, -1}; /* threads that race store the same value */
    if (known[level - 1] < 0)
        known[level - 1] = ask_system(level);
    return known[level - 1];
}
