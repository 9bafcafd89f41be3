/* What it means for a computed value to be accurate. */
#ifndef ROPELAB_LOGIC_ERROR_H
#define ROPELAB_LOGIC_ERROR_H

#include "logic/constants.h"

/*@ predicate rounds(number y, number x) = \abs(y - x) <= U * \abs(x) + ETA;

    // y is the sum of the products p and q, and q was rounded first. So was p, unless fused.
    predicate fused_sum(number y, number p, number q) =
        \abs(y - (p + q)) <= U * \abs(p) + (2 * U + U * U) * \abs(q) + BOUND_UNDERFLOW * ETA;
    predicate plain_sum(number y, number p, number q) =
        \abs(y - (p + q)) <= (2 * U + U * U) * (\abs(p) + \abs(q)) + BOUND_UNDERFLOW * ETA;

    // y is x times the gain g, with hardly more than one rounding.
    predicate scales(number y, number x, number g) =
        \abs(y - g * x) <= (U + 32 * U * U) * \abs(g * x) + 3 * ETA;

    predicate no_longer(number x, number y, number length) =
        length >= 0 && x * x + y * y <= length * length;

    // (c, s) is the computed value of (cos, sin).
    predicate accurate(number c, number s, number cos, number sin) =
        no_longer(c - cos, s - sin, ANGLE_ERROR * U) ||
        no_longer(c - cos, s - sin, DIAGONAL_ERROR * U) &&
            \abs(cos) <= DIAGONAL_COS && \abs(sin) <= DIAGONAL_COS;
*/

#endif
