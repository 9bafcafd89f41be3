/* Each instance's tests of the contracts in proofs/model/vec.h. They return what broke, or NULL. */
#ifndef ROPELAB_TESTS_TRUSTED_H
#define ROPELAB_TESTS_TRUSTED_H

#include <stdbool.h>
#include <stddef.h>

/* Any access just before `begin`, or at `end`, faults. */
typedef struct {
    unsigned char *begin, *end;
} fenced;

typedef const char *operations_test(fenced memory);
typedef const char *conversions_test(bool exhaustive);

#endif
