/* Is AFTER the RoPE of BEFORE? If not, why not? docs/verify.md describes the answers. */
#ifndef ROPELAB_VERIFY_VERIFY_H
#define ROPELAB_VERIFY_VERIFY_H

#include "io/description.h"
#include "io/result.h"

/* ---- Tensors in memory ---- */

typedef struct {
    ropelab_tensor before, after; /* of one shape, with any strides and dtypes */
    const ropelab_spec *spec;
    ropelab_positions positions;
    ropelab_tables tables; /* if given, they replace the spec's frequencies and gain */
    bool backward;
    bool require_exact;
    /* The type that the implementation works in. Unless it is declared, it is the narrowest type
     * that holds every value of both tensors. */
    bool precision_declared;
    ropelab_dtype precision;
    int threads; /* at most this many; default 1 */
} verify_case;

typedef enum { GRADE_NONE, GRADE_STANDARD, GRADE_EXACT } verify_grade;

typedef struct {
    verify_grade grade; /* GRADE_NONE if a bound is broken or the errors are biased */
    result_bands bands; /* with the bounds of that grade, or of the one required */
} verify_outcome;

/* One pass over the data: no diagnosis, and no test of whether the data could have shown a fault. */
bool verify_judge(const verify_case *c, verify_outcome *outcome, reason *why);

/* The verdict, with a diagnosis if it is "fail": the keys of `verify --json` without the envelope
 * and the description. "faults" lists names; "findings" has a {fault, what, cause} for each. */
json_t *verify_explain(const verify_case *c, reason *why);

/* "exact", "standard" or NULL. */
const char *verify_grade_name(verify_grade grade);

/* ---- The commands. Each takes SPEC and its own table of options; `arrays` may be NULL. ---- */

extern const option_row verify_options[], compare_options[];

json_t *verify_arrays(const array *before, const array *after, const json_t *options,
                      const description_arrays *arrays, reason *why);

/* Every RoPE call in a file written by ropelab.capture. */
json_t *verify_dump(const char *path, const json_t *options, reason *why);

/* Takes placement_options only. */
json_t *identify_arrays(const array *before, const array *after, const json_t *options,
                        const description_arrays *arrays, reason *why);

/* `input` may be NULL; it stands for the option of that name. */
json_t *compare_arrays(const array *a, const array *b, const array *input, const json_t *options,
                       const description_arrays *arrays, reason *why);

/* Every answer has a "verdict". This gives 0 for "pass", 1 for "fail", 3 for "inconclusive". */
int verify_exit_status(const json_t *answer);

/* verify_print takes the answers of verify_explain, verify_arrays and verify_dump. */
void verify_print(const json_t *answer, FILE *out);
void identify_print(const json_t *answer, FILE *out);
void compare_print(const json_t *answer, FILE *out);

#endif
