/* Adds up the errors of the angles, the gain, the rotation and a 16-bit store, over the reals. As
 * in rotations.c, each lemma is a function and a double is any real number.
 *
 * One output is y = a·c + b·s, where (a, b) is the pair, or the pair exchanged, up to sign, and
 * (c, s) is the computed value of the gain g times (cos, sin). */
#include "lemmas/lengths.h"
#include "ropelab.h"

/* Covers products of two errors, in units of U. */
#define SECOND_ORDER 0x1p-12

/* Next to a diagonal, (cos, 2·sin) is no longer than this. Elsewhere it may reach 2. */
#define DIAGONAL_STRETCH 1.59375

/*@ // y errs by at most `units` of the pair's length times the gain, underflow apart.
    predicate within_units(number y, number exact, number units, number length, number g) =
        \abs(y - exact) <= units * U * length * g + BOUND_UNDERFLOW * ETA;

    predicate bounded(number y, number a, number b, number length, number c, number s, number cos,
                      number sin, number g, number fused_units, number plain_units) =
        \let exact = a * g * cos + b * g * sin;
        (fused_sum(y, a * c, b * s) ==> within_units(y, exact, fused_units, length, g)) &&
        (plain_sum(y, a * c, b * s) ==> within_units(y, exact, plain_units, length, g));
*/

/*@ requires no_longer(a, b, length) && no_longer(cos, sin, 1) && no_longer(cos, 2 * sin, stretch);
    requires 0 <= g && units <= 8 && no_longer(c - g * cos, s - g * sin, units * U * g);
    assigns \nothing;
    ensures 0 <= length * g;
    ensures bounded(y, a, b, length, c, s, cos, sin, g, units + stretch + SECOND_ORDER,
                    units + 2 + SECOND_ORDER); */
void rotation_adds(double y, double a, double b, double length, double c, double s, double cos,
                   double sin, double g, double units, double stretch) {
    stretched(cos, sin, 1, g);
    stretched(cos, 2 * sin, stretch, g);
    cauchy_schwarz(a, b, length, g * cos, g * sin, g);
    cauchy_schwarz(a, b, length, g * cos, 2 * g * sin, g * stretch);
    cauchy_schwarz(a, b, length, c - g * cos, s - g * sin, units * U * g);
    product(length, g);
    product(8 - units, length * g);
}

/* The gain moves (c, s) to (x, y). */
/*@ requires 1 / ROPELAB_MAX_GAIN <= g && no_longer(cos, sin, 1);
    requires units <= 4 && no_longer(c - cos, s - sin, units * U);
    requires scales(x, c, g) && scales(y, s, g);
    assigns \nothing;
    ensures no_longer(x - g * cos, y - g * sin, (units + BOUND_GAIN + SECOND_ORDER) * U * g); */
void gain_adds(double x, double y, double c, double s, double cos, double sin, double g,
               double units) {
    const double relative = (U + 32 * U * U) * g, underflow = SECOND_ORDER / 4 * U * g;
    const double added = (BOUND_GAIN + SECOND_ORDER) * U * g;
    triangle(cos, sin, 1, c - cos, s - sin, units * U);
    lengthened(c, s, 1 + units * U, 1 + 4 * U);
    stretched(c, s, 1 + 4 * U, relative);
    by_components(x - g * c, y - g * s, relative * c, relative * s, relative * (1 + 4 * U),
                  underflow);
    lengthened(x - g * c, y - g * s, relative * (1 + 4 * U) + 2 * underflow, added);
    stretched(c - cos, s - sin, units * U, g);
    triangle(x - g * c, y - g * s, added, g * (c - cos), g * (s - sin), g * units * U);
}

/*@ requires no_longer(cos, sin, 1) && accurate(c, s, cos, sin);
    assigns \nothing;
    ensures no_longer(cos, 2 * sin, 2);
    ensures \result ? no_longer(c - cos, s - sin, DIAGONAL_ERROR * U) &&
                          no_longer(cos, 2 * sin, DIAGONAL_STRETCH)
                    : no_longer(c - cos, s - sin, ANGLE_ERROR * U); */
int is_diagonal(double c, double s, double cos, double sin) {
    squares(0, cos);
    if ((c - cos) * (c - cos) + (s - sin) * (s - sin) <= ANGLE_ERROR * U * ANGLE_ERROR * U)
        return 0;
    squares(cos, DIAGONAL_COS);
    squares(sin, DIAGONAL_COS);
    return 1;
}

/* (c, s) comes from finish_angles. */
/*@ requires no_longer(a, b, length) && no_longer(cos, sin, 1) && accurate(c, s, cos, sin);
    assigns \nothing;
    ensures bounded(y, a, b, length, c, s, cos, sin, 1, FUSED_ERROR, FORMS_ERROR);
    ensures within_what_is_checked: FUSED_ERROR <= CHECKED_ERROR; */
void without_gain(double y, double a, double b, double length, double c, double s, double cos,
                  double sin) {
    if (is_diagonal(c, s, cos, sin))
        rotation_adds(y, a, b, length, c, s, cos, sin, 1, DIAGONAL_ERROR, DIAGONAL_STRETCH);
    else
        rotation_adds(y, a, b, length, c, s, cos, sin, 1, ANGLE_ERROR, 2);
}

/* (c0, s0) comes from finish_angles, and (c, s) from apply_gain. */
/*@ requires no_longer(a, b, length) && no_longer(cos, sin, 1) && accurate(c0, s0, cos, sin);
    requires 1 / ROPELAB_MAX_GAIN <= g && scales(c, c0, g) && scales(s, s0, g);
    assigns \nothing;
    ensures bounded(y, a, b, length, c, s, cos, sin, g, FUSED_ERROR + BOUND_GAIN,
                    FORMS_ERROR + BOUND_GAIN); */
void with_gain(double y, double a, double b, double length, double c, double s, double c0,
               double s0, double cos, double sin, double g) {
    const double added = BOUND_GAIN + SECOND_ORDER;
    if (is_diagonal(c0, s0, cos, sin)) {
        gain_adds(c, s, c0, s0, cos, sin, g, DIAGONAL_ERROR);
        rotation_adds(y, a, b, length, c, s, cos, sin, g, DIAGONAL_ERROR + added, DIAGONAL_STRETCH);
    } else {
        gain_adds(c, s, c0, s0, cos, sin, g, ANGLE_ERROR);
        rotation_adds(y, a, b, length, c, s, cos, sin, g, ANGLE_ERROR + added, 2);
    }
}

/* A store that rounds y to z, with unit roundoff v, adds that rounding and nothing else. */
/*@ requires 0 <= v && \abs(y - exact) <= error && -size <= exact <= size;
    requires \abs(z - y) <= \abs(v * y) + underflow;
    assigns \nothing;
    ensures \abs(z - exact) <= error + v * (size + error) + underflow; */
void narrowing_adds(double z, double y, double exact, double size, double error, double v,
                    double underflow) {
    product(v, size + error - y);
    product(v, size + error + y);
}
