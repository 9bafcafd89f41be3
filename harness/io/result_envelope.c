/* What produced a result: the machine and the build. */
#include "io/result.h"

#include "call/caches.h"
#include "result_build.h"

#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

static json_t *cpu_name(const char *otherwise) {
    char line[256];
    const char *colon = NULL;
    FILE *file = fopen("/proc/cpuinfo", "r");
    while (file && !colon && fgets(line, sizeof line, file))
        colon = strstr(line, "model name") == line ? strstr(line, ": ") : NULL;
    if (file)
        fclose(file);
    return colon ? json_stringn(colon + 2, strcspn(colon + 2, "\n")) : json_string(otherwise);
}

static json_t *cache_bytes(void) {
    json_t *caches = json_array();
    for (int level = 1; level <= 3 && ropelab_cache_size(level) > 0; level++)
        json_array_append_new(caches, json_integer(ropelab_cache_size(level)));
    return caches;
}

static json_t *machine(void) {
    struct utsname system = {0};
    uname(&system);
    json_t *isas = json_array();
    for (ropelab_isa isa = ROPELAB_SCALAR; isa < ROPELAB_ISAS; isa++)
        if (ropelab_isa_runs_here(isa))
            json_array_append_new(isas, json_string(ropelab_isa_name(isa)));
    return json_pack("{so ss si so so}", "cpu", cpu_name(system.machine), "arch", system.machine,
                     "cores", (int)sysconf(_SC_NPROCESSORS_ONLN), "cache_bytes", cache_bytes(),
                     "isas", isas);
}

json_t *result_new(const char *command, int64_t seed) {
    return json_pack("{ss si ss ss ss? ss ss sI so}", "format", RESULT_FORMAT, "version",
                     RESULT_VERSION, "command", command, "ropelab", ropelab_version(), "commit",
                     *BUILD_COMMIT ? BUILD_COMMIT : NULL, "compiler", BUILD_COMPILER, "flags",
                     BUILD_FLAGS, "seed", (json_int_t)seed, "machine", machine());
}
