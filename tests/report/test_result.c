/* The parts of a result row that stored baselines depend on. */
#include "unit.h"

#include "io/result.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void assert_prints_as(const json_t *result, const char *expected) {
    char *text = NULL;
    size_t size = 0;
    FILE *memory = open_memstream(&text, &size);
    result_print(memory, result);
    fclose(memory);
    assert_string_equal(text, expected);
    free(text);
}

static void bands_are_powers_of_four(void **state) {
    (void)state;
    assert_int_equal(result_band(0), 0);
    for (int band = 1; band < RESULT_BANDS; band++) {
        assert_int_equal(result_band(nextafter(pow(4, band), 0)), band - 1);
        assert_int_equal(result_band(-pow(4, band)), band);
    }
    assert_int_equal(result_band(INFINITY), RESULT_BANDS - 1);
}

/* The first is XXH3's published value for no bytes. */
static void the_hash_is_xxh3_and_chains(void **state) {
    (void)state;
    assert_true(result_hash(0, "", 0) == 0x2d06800538d394c2);
    assert_true(result_hash(result_hash(0, "a", 1), "b", 1) != result_hash(0, "b", 1));
}

static void a_nan_error_is_not_an_untested_band(void **state) {
    (void)state;
    result_accuracy row = {.is = {.label = "k"}, .verdict = "fail", .input_hash = 0xab};
    result_bands later = {0};
    result_bands_add(&row.bands, 1, 1.23456e-7, 0.5);
    result_bands_add(&later, 2, 1e-8, 0.25);
    result_bands_add(&later, 16, NAN, 0.5);
    result_bands_merge(&row.bands, &later);
    json_auto_t *result = json_object();
    result_add_accuracy(result, &row);
    assert_prints_as(result,
                     "{\n \"accuracy\": [\n  {\"label\": \"k\", \"verdict\": \"fail\", "
                     "\"input_hash\": \"00000000000000ab\", "
                     "\"error\": [1.235e-7, null, 1e300], \"bound\": [0.5, null, 0.5]}\n ]\n}\n");
}

static void timings_keep_their_samples_in_order(void **state) {
    (void)state;
    const double samples[] = {5, 1, 4, 2, 3}, beside[] = {1, 1, 2, 2, 2};
    json_auto_t *result = result_new("bench", 7);
    json_t *row = result_add_timing(result, &(result_timing){.is = {.label = "k"},
                                                             .count = 5,
                                                             .samples = samples,
                                                             .memcpy_samples = beside});
    result_add_timing(result, &(result_timing){.is = {.label = "k", .isa = "neon"}});
    assert_true(json_number_value(json_object_get(row, "seconds")) == 3);
    assert_true(json_number_value(json_object_get(row, "spread")) == 0.6667);
    assert_true(json_number_value(json_object_get(row, "memcpy_seconds")) == 2);
    assert_true(json_number_value(json_array_get(json_object_get(row, "samples"), 0)) == 5);
    reason why;
    assert_true(result_validate(result, &why));
    assert_null(strchr(json_string_value(json_object_get(result, "flags")), '/'));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bands_are_powers_of_four),
        cmocka_unit_test(the_hash_is_xxh3_and_chains),
        cmocka_unit_test(a_nan_error_is_not_an_untested_band),
        cmocka_unit_test(timings_keep_their_samples_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
