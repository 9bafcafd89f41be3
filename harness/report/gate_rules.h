/* The gate's judgement of one row that ran in both files. */
#ifndef ROPELAB_REPORT_GATE_RULES_H
#define ROPELAB_REPORT_GATE_RULES_H

#include "report/rows.h"

/* Worst first. The first five fail the gate, and FOUND_BITS may. */
typedef enum {
    FOUND_VERDICT,
    FOUND_GRADE,
    FOUND_VANISHED,
    FOUND_ERROR,
    FOUND_SLOWER,
    FOUND_BITS,
    FOUND_NOISE,
    FOUND_STILL_FAILING,
    FOUND_NOT_RUN,
    FOUND_NEW,
    FOUND_NOTHING
} finding_kind;

typedef struct {
    finding_kind kind;
    bool fails;
    double factor; /* by which the error or the time grew; it orders findings of one kind */
    reason detail;
    const char *caveat; /* what could not be compared; static text, or NULL */
} finding;

typedef struct {
    double error_margin, speed_margin; /* as fractions */
    double moved_margin; /* for errors that another libm or another choice of FMAs can move */
    bool fail_on_bits;
    bool same_platform;        /* one CPU model, compiler and set of flags */
    double memcpy_movement[2]; /* on one thread, and on several */
    const json_t *faults; /* those that the current run names, if one row alone can have them */
} gate_rules;

#define FINDING(kind_, fails_) ((finding){.kind = (kind_), .fails = (fails_), .factor = 1})

finding gate_judge_accuracy(const json_t *before, const json_t *after, const gate_rules *rules);
finding gate_judge_speed(const json_t *before, const json_t *after, const gate_rules *rules);

/* How far the logarithm of memcpy's own time moved: the upper quartile over the rows, which are
 * keyed by their identities. */
double gate_memcpy_movement(const json_t *befores, const json_t *afters, bool threaded);

#endif
