/* What produced a result: the machine and the build. */
#include "io/result.h"

#include "result_build.h"

#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

enum { LINE = 256 };

/* Reads the first line of the file that starts with `prefix`. */
static bool find_line(const char *path, const char *prefix, char line[LINE]) {
    FILE *file = fopen(path, "r");
    if (!file)
        return false;
    bool found = false;
    while (!found && fgets(line, LINE, file))
        found = strncmp(line, prefix, strlen(prefix)) == 0;
    fclose(file);
    return found;
}

static json_t *cpu_name(const char *otherwise) {
    char line[LINE];
    const char *colon = find_line("/proc/cpuinfo", "model name", line) ? strstr(line, ": ") : NULL;
    return colon ? json_stringn(colon + 2, strcspn(colon + 2, "\n")) : json_string(otherwise);
}

static bool cache_field(int index, const char *field, const char *prefix, char line[LINE]) {
    char path[96];
    snprintf(path, sizeof path, "/sys/devices/system/cpu/cpu0/cache/index%d/%s", index, field);
    return find_line(path, prefix, line);
}

/* The data caches that one core can use. sysconf would give the whole socket's. */
static json_t *cache_bytes(void) {
    json_t *caches = json_array();
    char size[LINE], type[LINE];
    for (int index = 0; cache_field(index, "size", "", size); index++)
        if (!cache_field(index, "type", "Instruction", type))
            json_array_append_new(caches, json_integer(1024 * strtoll(size, NULL, 10)));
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
