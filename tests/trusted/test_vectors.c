/* Tests the vector layer of every ISA that runs here. With --exhaustive, the 16-bit conversions
 * are tested on all 2^32 floats, and otherwise on a sample. */
#include "ropelab.h"
#include "trusted.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define X(suffix, isa)                           \
    operations_test ropelab_operations_##suffix; \
    conversions_test ropelab_conversions_##suffix;
EACH_INSTANCE
#undef X

static const struct {
    const char *name;
    ropelab_isa isa;
    operations_test *operations;
    conversions_test *conversions;
} instances[] = {
#define X(suffix, isa) {#suffix, isa, ropelab_operations_##suffix, ropelab_conversions_##suffix},
    EACH_INSTANCE};

int main(int argc, char **argv) {
    const bool exhaustive = argc > 1 && strcmp(argv[1], "--exhaustive") == 0;
    const size_t page = sysconf(_SC_PAGESIZE);
    unsigned char *pages = mmap(NULL, 3 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED || mprotect(pages + page, page, PROT_READ | PROT_WRITE) != 0)
        return 2;
    int status = 0;
    for (size_t i = 0; i < sizeof instances / sizeof *instances; i++) {
        if (!ropelab_isa_runs_here(instances[i].isa)) {
            printf("%s: not run\n", instances[i].name);
            continue;
        }
        const char *broken = instances[i].operations((fenced){pages + page, pages + 2 * page});
        if (!broken)
            broken = instances[i].conversions(exhaustive);
        printf("%s: %s%s\n", instances[i].name, broken ? "wrong " : "pass", broken ? broken : "");
        status |= broken != NULL;
    }
    return status;
}
