/* Prints a digest of the results of seeded calls for each form, dtype and ISA that runs here.
 * It needs only the kernel library, so it can be cross-compiled: equal digests carry the native
 * build's check against the oracle over to the other architecture. */
#include "element.h"
#include "random.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { CASES = 120, MAX_ELEMENTS = 2 * 3 * 5 * 1100 };

static void require(ropelab_status status) {
    if (status.code != ROPELAB_OK) {
        fprintf(stderr, "%s\n", status.message);
        exit(1);
    }
}

static ropelab_spec draw_spec(uint64_t *seed, int index) {
    const int64_t pairs = index % 30 == 29 ? 257 + draw_below(seed, 280) : 1 + index % 67;
    ropelab_spec spec = {.rotary_dim = 2 * pairs, .rotary_start = draw_below(seed, 3)};
    spec.head_dim = spec.rotary_start + spec.rotary_dim + draw_below(seed, 3);
    spec.pairing = (ropelab_pairing)(1 + draw_below(seed, 3));
    spec.theta = 100 + (double)draw_below(seed, 1000000);
    if (index % 4 == 1)
        spec.schedule = (ropelab_schedule){ROPELAB_YARN, .factor = 4, .original_length = 4096};
    if (index % 5 == 2)
        spec.axes = (ropelab_axes){ROPELAB_AXIS_CYCLE, 3, {pairs, pairs, pairs}, NULL};
    return spec;
}

/* Mostly ordinary numbers, with some of each dtype's subnormals, overflows and NaNs. */
static double draw_value(uint64_t *seed) {
    static const double scales[] = {0,       0x1p-16, 0x1p-128, 0x1p-1030,
                                    0x1p+16, 0x1p128, INFINITY, NAN};
    const int64_t kind = draw_below(seed, 64);
    return draw_signed(seed) * (kind < 8 ? scales[kind] : 1);
}

/* FNV-1a over the values, with all NaNs alike. */
static uint64_t mix(uint64_t digest, const ropelab_tensor *x, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        const double value = element_get(x->data, x->dtype, i);
        unsigned char bytes[sizeof value] = {1};
        if (!isnan(value))
            memcpy(bytes, &value, sizeof value);
        for (size_t j = 0; j < sizeof bytes; j++)
            digest = (digest ^ bytes[j]) * 0x100000001b3u;
    }
    return digest;
}

static uint64_t run_case(uint64_t digest, ropelab_call call, ropelab_dtype dtype, int index) {
    static double in[MAX_ELEMENTS], out[MAX_ELEMENTS], positions[3 * 2 * 5];
    static const char *const layouts[] = {"bhtd", "bthd", "tbhd", "bhdt"};
    uint64_t seed = (uint64_t)index;
    const ropelab_spec spec = draw_spec(&seed, index);
    const int64_t count = 2 * 3 * 5 * spec.head_dim;
    for (int64_t i = 0; i < count; i++)
        element_set(in, dtype, i, draw_value(&seed));
    for (size_t i = 0; i < sizeof positions / sizeof *positions; i++) {
        const int exponent = (int)draw_below(&seed, 32);
        positions[i] = ldexp(draw_signed(&seed), exponent);
    }
    ropelab_plan *plan = NULL;
    require(ropelab_plan_create(&spec, &plan));
    call.plan = plan;
    call.q = call.q_out = ropelab_dense(in, dtype, layouts[index % 4], 2, 3, 5, spec.head_dim);
    call.q_out.data = draw_below(&seed, 2) ? out : in;
    call.positions = (ropelab_positions){.values = positions, .axis_stride = 10, .batch_stride = 5};
    call.backward = draw_below(&seed, 2);
    require(ropelab_apply(&call));
    ropelab_plan_destroy(plan);
    return mix(digest, &call.q_out, count);
}

int main(void) {
    for (ropelab_isa isa = ROPELAB_SCALAR; isa < ROPELAB_ISAS; isa++)
        for (ropelab_form form = 0; form < ROPELAB_BLAS && ropelab_isa_runs_here(isa); form++)
            for (ropelab_dtype dtype = 0; dtype < ROPELAB_DTYPES; dtype++) {
                uint64_t digest = 0xcbf29ce484222325u;
                for (int index = 0; index < CASES; index++)
                    digest =
                        run_case(digest, (ropelab_call){.form = form, .isa = isa}, dtype, index);
                printf("%s %s %s %016" PRIx64 "\n", ropelab_isa_name(isa), ropelab_form_name(form),
                       ropelab_dtype_name(dtype), digest);
            }
    return 0;
}
