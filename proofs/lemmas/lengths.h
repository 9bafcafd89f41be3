/* Inequalities between lengths in the plane, in steps so small that each is nearly linear. */
#ifndef ROPELAB_LEMMAS_LENGTHS_H
#define ROPELAB_LEMMAS_LENGTHS_H

#include "logic/error.h"

/*@ requires 0 <= x && 0 <= y;
    assigns \nothing;
    ensures 0 <= x * y; */
static void product(double x, double y) {}

/*@ requires \abs(x) <= \abs(y);
    assigns \nothing;
    ensures x * x <= y * y; */
static void squares(double x, double y) {
    if (y < 0)
        product(-y - x, -y + x);
    else
        product(y - x, y + x);
}

/*@ requires 0 <= y && x * x <= y * y;
    assigns \nothing;
    ensures -y <= x <= y; */
static void roots(double x, double y) {}

/*@ requires no_longer(a, b, l) && no_longer(x, y, m);
    assigns \nothing;
    ensures \abs(a * x) + \abs(b * y) <= l * m; */
static void cauchy_schwarz(double a, double b, double l, double x, double y, double m) {
    squares(0, l), squares(0, x), squares(0, y), product(l, m);
    product(l * l - a * a - b * b, x * x + y * y);
    product(l * l, m * m - x * x - y * y);
    squares(0, a * y - b * x), roots(a * x + b * y, l * m);
    squares(0, a * y + b * x), roots(a * x - b * y, l * m);
}

/*@ requires no_longer(a, b, l) && no_longer(x, y, m);
    assigns \nothing;
    ensures no_longer(a + x, b + y, l + m); */
static void triangle(double a, double b, double l, double x, double y, double m) {
    cauchy_schwarz(a, b, l, x, y, m);
}

/*@ requires no_longer(a, b, l) && 0 <= k;
    assigns \nothing;
    ensures no_longer(k * a, k * b, k * l); */
static void stretched(double a, double b, double l, double k) {
    product(k, l), product(k, k), product(k * k, l * l - a * a - b * b);
}

/*@ requires no_longer(a, b, l) && l <= m;
    assigns \nothing;
    ensures no_longer(a, b, m); */
static void lengthened(double a, double b, double l, double m) {
    squares(l, m);
}

/*@ requires 0 <= t && \abs(x) <= \abs(a) + t;
    assigns \nothing;
    ensures x * x <= a * a + 2 * \abs(a * t) + t * t; */
static void square_of_sum(double x, double a, double t) {
    if (a < 0)
        squares(x, t - a);
    else
        squares(x, t + a);
}

/*@ requires no_longer(a, b, l) && 0 <= t && \abs(x) <= \abs(a) + t && \abs(y) <= \abs(b) + t;
    assigns \nothing;
    ensures no_longer(x, y, l + 2 * t); */
static void by_components(double x, double y, double a, double b, double l, double t) {
    square_of_sum(x, a, t), square_of_sum(y, b, t), product(t, t);
    cauchy_schwarz(a, b, l, t, t, 2 * t);
}

#endif
