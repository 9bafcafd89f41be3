/* What a rotation does over the reals. Each lemma is a function whose contract states it and whose
 * body names the lemmas that it rests on; in this file's model a double is any real number. */

/*@ // Pair (a, b), turned through t. Turning backward negates the sine.
    logic number first(number a, number b, number t) = a * \cos(t) - b * \sin(t);
    logic number second(number a, number b, number t) = b * \cos(t) + a * \sin(t);
    logic number first_back(number a, number b, number t) = a * \cos(t) - b * -\sin(t);
    logic number second_back(number a, number b, number t) = b * \cos(t) + a * -\sin(t);

    // What one pair adds to the score of a query turned through s and a key turned through t.
    logic number pair_score(number a, number b, number s, number x, number y, number t) =
        first(a, b, s) * first(x, y, t) + second(a, b, s) * second(x, y, t);

    // The score of the first `pairs` pairs (qa[i], qb[i]) at position m and (ka[i], kb[i]) at n.
    logic number score{L}(double *qa, double *qb, number m, double *ka, double *kb, number n, double *w,
                        integer pairs) =
        pairs <= 0 ? 0 : \let i = pairs - 1;
            score(qa, qb, m, ka, kb, n, w, i) +
            pair_score(qa[i], qb[i], m * w[i], ka[i], kb[i], n * w[i]);
*/

/*@ assigns \nothing;
    ensures \cos(t) * \cos(t) + \sin(t) * \sin(t) == 1;
    ensures \cos(-t) == \cos(t) && \sin(-t) == -\sin(t); */
void unit_circle(double t) {}

/*@ assigns \nothing;
    ensures \cos(s + t) == \cos(s) * \cos(t) - \sin(s) * \sin(t);
    ensures \sin(s + t) == \sin(s) * \cos(t) + \cos(s) * \sin(t); */
void angle_sum(double s, double t) {}

/*@ assigns \nothing;
    ensures first(a, b, t) * first(a, b, t) + second(a, b, t) * second(a, b, t) == a * a + b * b; */
void length_is_kept(double a, double b, double t) {
    unit_circle(t);
}

/*@ assigns \nothing;
    ensures first(first(a, b, s), second(a, b, s), t) == first(a, b, s + t);
    ensures second(first(a, b, s), second(a, b, s), t) == second(a, b, s + t); */
void rotations_compose(double a, double b, double s, double t) {
    angle_sum(s, t);
}

/*@ assigns \nothing;
    ensures first_back(first(a, b, t), second(a, b, t), t) == a;
    ensures second_back(first(a, b, t), second(a, b, t), t) == b; */
void backward_inverts(double a, double b, double t) {
    unit_circle(t);
}

/*@ assigns \nothing;
    ensures pair_score(a, b, s, x, y, t) == a * first(x, y, t - s) + b * second(x, y, t - s); */
void pair_score_is_relative(double a, double b, double s, double x, double y, double t) {
    unit_circle(s);
    angle_sum(t, -s);
}

/*@ requires pairs >= 0 && \valid_read(w + (0 .. pairs - 1));
    requires \valid_read(qa + (0 .. pairs - 1)) && \valid_read(qb + (0 .. pairs - 1));
    requires \valid_read(ka + (0 .. pairs - 1)) && \valid_read(kb + (0 .. pairs - 1));
    assigns \nothing;
    ensures score(qa, qb, m, ka, kb, n, w, pairs) == score(qa, qb, 0, ka, kb, n - m, w, pairs); */
void score_is_relative(double *qa, double *qb, double m, double *ka, double *kb, double n,
                       double *w, long pairs) {
    /*@ loop invariant 0 <= i <= pairs;
        loop invariant score(qa, qb, m, ka, kb, n, w, i) == score(qa, qb, 0, ka, kb, n - m, w, i);
        loop assigns i;
        loop variant pairs - i; */
    for (long i = 0; i < pairs; i++) {
        pair_score_is_relative(qa[i], qb[i], m * w[i], ka[i], kb[i], n * w[i]);
        pair_score_is_relative(qa[i], qb[i], 0, ka[i], kb[i], (n - m) * w[i]);
        //@ assert pair_score(qa[i], qb[i], m * w[i], ka[i], kb[i], n * w[i]) == pair_score(qa[i], qb[i], 0, ka[i], kb[i], (n - m) * w[i]);
    }
}
