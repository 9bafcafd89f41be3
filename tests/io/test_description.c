/* What the binding and the sweep use, and the program's commands do not. */
#include "io/description.h"
#include "io/json.h"
#include "unit.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define OPTIONS(...) parsed("{" #__VA_ARGS__ "}")

static reason why;

static json_t *parsed(const char *text) {
    json_t *options = json_read_text(text, strlen(text), "options", &why);
    assert_non_null(options);
    return options;
}

static double frequency_at(description *d, double offset) {
    const ropelab_tensor view = {.shape = {1, 1, 4, d->spec.head_dim}};
    position_set positions;
    assert_true(positions_resolve(&positions, NULL, offset, &view, &why));
    assert_true(description_follow(d, &positions, &why));
    return ropelab_plan_frequency(d->plan, 1);
}

static void a_short_call_after_a_long_one_leaves_no_state(void **state) {
    (void)state;
    json_t *options = OPTIONS("config"
                              : {
                                  "model_type" : "llama",
                                  "head_dim" : 8,
                                  "max_position_embeddings" : 64,
                                  "rope_scaling" : {"type" : "dynamic", "factor" : 2}
                              });
    description d;
    assert_true(description_for_head(&d, options, NULL, 0, &why));
    assert_int_equal(d.spec.head_dim, 8);
    assert_true(d.context_length == 64);
    assert_true(frequency_at(&d, 60) == 0.1);
    assert_true(frequency_at(&d, 61) < 0.1);
    assert_true(frequency_at(&d, 0) == 0.1);
    description_free(&d);
    json_decref(options);
}

static void arrays_in_memory_stand_for_their_options(void **state) {
    (void)state;
    float x[2][4] = {{0}}, frequencies[] = {0.5f, 9, 0.25f};
    int32_t at[] = {7, 3};
    const array tensor = {"x", x, ARRAY_F32, 2, {2, 4}, {4, 1}, {0}};
    const array backwards = {"it's", at + 1, ARRAY_I32, 1, {2}, {-1}, {0}};
    const array every_other = {"w", frequencies, ARRAY_F32, 1, {2}, {2}, {0}};
    const description_arrays arrays = {.positions = &backwards, .frequencies = &every_other};
    json_t *options = OPTIONS("pairing" : "neox", "theta" : null, "backward" : true);
    description d;
    assert_true(description_resolve(&d, options, &arrays, &tensor, &why));
    assert_true(d.positions.at.values[0] == 3 && d.positions.length == 8);
    char *line = description_command_line(&d);
    assert_string_equal(line, "--pairing half --rotary-dim 4 --schedule custom "
                              "--frequencies 0.5,0.25 --positions 'it'\\''s' --backward");
    free(line);
    description_free(&d);
    json_decref(options);
}

static void keywords_are_checked(void **state) {
    (void)state;
    const option_row *const tables[] = {placement_options, rope_options, NULL};
    json_t *cases[] = {OPTIONS("thetta" : 1),
                       OPTIONS("theta"
                               : "1"),
                       OPTIONS("axes"
                               : [ 2, 2.5 ]),
                       OPTIONS("backward" : 1),
                       OPTIONS("offset" : 1, "axes"
                               : [1e1], "gain"
                               : null)};
    for (int i = 0; i < 5; i++) {
        assert_int_equal(options_check(cases[i], tables, &why), i == 4);
        json_decref(cases[i]);
    }
}

static void strided_arrays_are_saved_in_c_order(void **state) {
    (void)state;
    uint8_t bytes[] = {1, 2, 3};
    double matrix[] = {1, 2, 3, 4, 5, 6};
    const array arrays[] = {{"bytes", bytes, ARRAY_U8, 1, {3}, {1}, {0}},
                            {"transposed", matrix, ARRAY_F64, 2, {3, 2}, {1, 3}, {0}}};
    char path[] = "ropelab-test-XXXXXX";
    close(mkstemp(path));
    json_t *metadata = OPTIONS("made by" : "a test");
    assert_true(safetensors_save(path, arrays, 2, metadata, &why));

    safetensors file;
    array read;
    assert_true(safetensors_open(&file, path, &why));
    unlink(path);
    assert_true(json_equal(file.metadata, metadata));
    assert_true(safetensors_array(&file, "transposed", &read, &why));
    safetensors_close(&file);
    assert_memory_equal(read.data, ((double[]){1, 4, 2, 5, 3, 6}), sizeof matrix);
    array_close(&read);
    json_decref(metadata);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_short_call_after_a_long_one_leaves_no_state),
        cmocka_unit_test(arrays_in_memory_stand_for_their_options),
        cmocka_unit_test(keywords_are_checked),
        cmocka_unit_test(strided_arrays_are_saved_in_c_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
