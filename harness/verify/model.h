/* What an implementation may be doing: the description, or the description with faults in it. */
#ifndef ROPELAB_VERIFY_MODEL_H
#define ROPELAB_VERIFY_MODEL_H

#include "oracle/oracle.h"
#include "oracle/standard_bound.h"
#include "verify/subject.h"

/* Which table entries a pair's channels read, and which values they multiply. */
typedef enum {
    WIRED_SOUNDLY,
    /* Each pair still turns as one. */
    WIRED_TO_NEXT,
    WIRED_TO_PREVIOUS,
    WIRED_IN_REVERSE,
    WIRED_TO_HALF_INDEX,
    WIRED_TO_DOUBLE_INDEX,
    WIRED_SINE_FOR_COSINE,
    /* These change a pair's length. */
    WIRED_FOR_OTHER_PAIRING,
    WIRED_FIRST_SIGN_WRONG,
    WIRED_SECOND_SIGN_WRONG,
    WIRED_FIRST_OVERWRITTEN,
    WIRED_SECOND_OVERWRITTEN
} wiring;

/* What is taken for the token's index. */
typedef enum {
    INDEX_OF_TOKEN,
    INDEX_OF_FIRST_TOKEN,
    INDEX_OF_BATCH,
    INDEX_BT_READ_AS_TB,
    INDEX_TB_READ_AS_BT,
    /* These differ from head to head. */
    INDEX_OF_HEAD,
    INDEX_HT_READ_AS_TH,
    INDEX_TH_READ_AS_HT
} token_index;

typedef struct {
    const char *name;
    ropelab_dtype digits, range; /* TF32 has f16's digits and f32's range */
    double (*to_whole)(double);  /* the rounding mode */
} narrow_type;

double narrowed(double value, const narrow_type *type);

enum {
    NARROW_POSITION = 1,
    NARROW_FREQUENCY = 2,
    NARROW_POWER = 4, /* each step of theta^(-2i/R) */
    NARROW_ANGLE = 8,
    NARROW_TABLE = 16
};

typedef struct {
    ropelab_spec spec;       /* rotary_dim is filled in */
    const double *frequency; /* if not NULL, these replace the spec's */
    const uint8_t *axis;     /* likewise */
    bool half_to_adjacent;   /* the reverse of the spec's adjacent-to-half */
    bool scales_other_channels;
    wiring wiring;

    ropelab_positions positions;
    uint8_t axis_source[ROPELAB_MAX_AXES]; /* axis j reads the positions of axis_source[j] */
    token_index index;
    double shift;
    ropelab_tensor after; /* how the output lies in memory */

    unsigned narrow_steps;
    const narrow_type *narrow;
    ropelab_dtype work, output;

    bool leaves_copies, leaves_blanks; /* any element may be its input, or zero or NaN */
    bool far_fetched; /* it rests on a number that nobody would choose, and loses ties */
} hypothesis;

hypothesis as_described(const subject *s);

/* A hypothesis made ready to predict rows. */
typedef struct {
    const subject *subject;
    hypothesis is;
    ladder rungs;
    double *drift;    /* per pair */
    bool from_oracle; /* its angles are exact, not merely good to a double */
    bool exactly;     /* rows are held to the exact bound in place of the standard one */
    standard_radius radius;
    pair_channels first; /* of pair 0, from the start of the head */
    int64_t in_step, out_step;
} model;

/* The description, from the oracle. Verdicts rest on this model alone. */
bool model_described(model *m, const subject *s, reason *why);
/* Much quicker to make. Fails if the hypothesis is no valid RoPE; there is then nothing to free. */
bool model_create(model *m, const subject *s, const hypothesis *h);
void model_destroy(model *m);

static inline bool model_has_tables(const model *m) {
    return m->subject->given.tables.cos != NULL;
}

static inline bool model_is_rigid(const model *m) {
    return m->is.wiring < WIRED_FOR_OTHER_PAIRING;
}

static inline int64_t model_output_channel(const model *m, int64_t pair, int side) {
    return m->first.out[side] + pair * m->out_step;
}

/* The mean over pairs of the angle's allowance at this position, each counted up to a radian. Fast
 * enough frequencies would allow any angle at all. */
double model_vagueness(const model *m, double position);

/* The row's position on each axis. */
void model_position(const model *m, row_index at, double *position);

/* The table entry that side 0 or 1 of a pair reads. */
int64_t model_entry(const model *m, int64_t pair, int side);

/* The entry's angle, before `backward`. `nudge`, from -1 to 1, moves the frequency by its drift. */
double model_angle(const model *m, int64_t entry, const double *position, double nudge);

/* The entry's cosine and sine, with the gain and `backward`, before a narrow table rounds them. */
typedef struct {
    double cos, sin;
} phasor;
phasor model_phasor(const model *m, int64_t entry, int64_t batch, const double *position,
                    double nudge);

#endif
