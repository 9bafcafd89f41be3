/* The targets' verdicts, on made-up times. */
#include "bench/targets.h"
#include "io/options.h"
#include "unit.h"

#include <stdlib.h>
#include <string.h>

/* The options pick AVX-512 rows of fused, and `timing` gives a time to each. L2 holds 1 MiB. */
static json_t *judged(const char *options_text, const char *timing_text) {
    json_t *options =
        json_pack("{ss ss ss ss ss ss si}", "form", "fused", "isa", "avx512", "pairing", "half",
                  "layout", "bthd", "place", "out", "angles", "computed", "threads", 1);
    json_t *timing = json_loads(timing_text, 0, NULL);
    json_t *caches = json_pack("[iii]", 48 << 10, 1 << 20, 32 << 20);
    json_object_update_new(options, json_loads(options_text, 0, NULL));
    selection s;
    reason why;
    assert_true(selection_read(&s, options, &why));
    assert_int_equal(s.count, json_array_size(timing));
    json_t *targets = targets_judge(&s, timing, caches);
    free(s.rows);
    json_decref(options);
    json_decref(timing);
    json_decref(caches);
    return targets;
}

static void expect(const json_t *targets, size_t index, const char *measure, int cells, int missed,
                   const char *worst) {
    const json_t *row = json_array_get(targets, index);
    assert_non_null(strstr(option_text(row, "measure", ""), measure));
    assert_int_equal(option_integer(row, "cells", -1), cells);
    assert_int_equal(option_integer(row, "missed", -1), missed);
    assert_int_equal(option_flag(row, "met"), missed == 0);
    assert_non_null(strstr(option_text(row, "worst", ""), worst));
}

#define TIMED(bytes, seconds, copy) \
    "{\"bytes\": " #bytes ", \"seconds\": " #seconds ", \"memcpy_seconds\": " #copy "}"

static void each_cache_level_has_its_own_limit(void **state) {
    (void)state;
    json_t *targets =
        judged("{\"dtype\": \"bf16\", \"shape\": [\"prefill-4\", \"prefill-16\", \"prefill-64\", "
               "\"prefill-512\", \"prefill-4096\", \"key-head\"]}",
               "[" TIMED(40960, 9, 1) "," TIMED(163840, 2.2, 1) "," TIMED(655360, 1.4, 1) "," TIMED(
                   5242880, 1.2, 1) "," TIMED(41943040, 1.2, 1) "," TIMED(262144, 9, 1) "]");
    assert_int_equal(json_array_size(targets), 3);
    expect(targets, 0, "beyond", 1, 1, "prefill-4096/");
    expect(targets, 1, "between", 2, 1, "prefill-64/");
    expect(targets, 2, "16 bits", 1, 0, "prefill-16/");
    json_decref(targets);
}

static void two_threads_must_scale_only_where_memcpy_does(void **state) {
    (void)state;
    json_t *targets =
        judged("{\"dtype\": \"f32\", \"shape\": [\"decode\", \"key-head\"], \"threads\": [1, 2]}",
               "[" TIMED(1, 1, 1) "," TIMED(1, 1.2, 5) "," TIMED(1, 3, 2) "," TIMED(1, 1.5, 1) "]");
    assert_int_equal(json_array_size(targets), 2);
    expect(targets, 0, "where memcpy's", 1, 0, "key-head/");
    expect(targets, 1, "anywhere", 2, 1, "decode/");
    json_decref(targets);
}

static void rows_that_were_not_run_meet_nothing(void **state) {
    (void)state;
    json_t *targets = judged("{\"dtype\": \"f32\", \"shape\": \"prefill-512\"}", "[{}]");
    assert_int_equal(json_array_size(targets), 0);
    json_decref(targets);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_cache_level_has_its_own_limit),
        cmocka_unit_test(two_threads_must_scale_only_where_memcpy_does),
        cmocka_unit_test(rows_that_were_not_run_meet_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
