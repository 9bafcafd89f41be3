/* The rows of fault_table. */
#ifndef ROPELAB_VERIFY_FAULTS_H
#define ROPELAB_VERIFY_FAULTS_H

#include "verify/search.h"

/* channels.c: which values are read and written */
void nothing_done(branch *b);
void other_pairing(branch *b);
void other_slice(branch *b);
void blank_region(branch *b);
void copied_region(branch *b);
void broken_wiring(branch *b);
void other_entries(branch *b);

/* placement.c: which position each token gets */
void transposed_output(branch *b);
void other_token_axis(branch *b);
void usual_offsets(branch *b);
void usual_positions(branch *b);
void fitted_offset(branch *b);
void fitted_positions(branch *b);

/* axes.c */
void other_axes(branch *b);
void fitted_axes(branch *b);

/* frequencies.c: how fast it turns, and how it is scaled */
void other_gain(branch *b);
void no_turning(branch *b);
void other_direction(branch *b);
void fitted_theta(branch *b);

/* scaling.c */
void other_schedule(branch *b);
void fitted_first_pair(branch *b);
void fitted_schedule(branch *b);

/* bent_ladder.c */
void fitted_frequencies(branch *b);

/* precision.c */
void narrow_results(branch *b);
void narrow_tables(branch *b);
void narrow_angles(branch *b);

extern const narrow_type narrow_bf16, narrow_f16;

/* Fits one number. Failing that, fits it to the turns between tokens alone, if a fault of the
 * positions may follow. Returns how many values are worth proposing. */
enum { MOST_VALUES = 4 };
int values_to_try(branch *b, const hypothesis *h, parameter p, double values[MOST_VALUES]);

/* The channels from `first` to before `end` hold every change from BEFORE to AFTER, blanks apart. */
typedef struct {
    int64_t first, end;
    bool copies, blanks; /* a rotated channel equals its input; a failing one is zero or NaN */
} changes;
changes changes_seen(const model *m, row_set rows);

/* A frequency for each pair proves something only if it accounts for several positions. */
bool has_three_positions(branch *b);

/* The hypothesis without its schedule, and with the gain of plain RoPE or the one it had. */
hypothesis without_schedule(const model *m, bool keep_gain);

/* The 16-bit types that a step may have been rounded to. */
enum { HALF_TYPES = 2 };
static inline const narrow_type *half_type(int which) {
    return which == 0 ? &narrow_bf16 : &narrow_f16;
}

#endif
