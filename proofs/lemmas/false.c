/* A false statement, which must stay unproved: a double just above the largest float rounds down
 * to it. Frama-C 25's own axioms say that it overflows, and prove this. */

/*@ requires \is_finite(x) && x > 0x1.fffffep127;
    assigns \nothing;
    ensures overflows: \is_plus_infinity(\result); */
float narrowed(double x) {
    return (float)x;
}
