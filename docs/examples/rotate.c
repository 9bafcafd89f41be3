/* Rotates q and k in place inside a fused qkv buffer, for one token at position 1000. */
#include <ropelab.h>

#include <stdio.h>

enum { Q_HEADS = 32, KV_HEADS = 8, WIDTH = 128 };

int main(void) {
    static float qkv[Q_HEADS + 2 * KV_HEADS][WIDTH] = {{1}};
    const ropelab_spec spec = {.head_dim = WIDTH, .pairing = ROPELAB_HALF, .theta = 5e5};
    ropelab_plan *plan = NULL;
    ropelab_status status = ropelab_plan_create(&spec, &plan);

    if (status.code == ROPELAB_OK) {
        ropelab_call call = {.plan = plan, .positions.offset = 1000};
        call.q = call.q_out = ropelab_dense(qkv[0], ROPELAB_F32, "bthd", 1, Q_HEADS, 1, WIDTH);
        call.k = call.k_out =
            ropelab_dense(qkv[Q_HEADS], ROPELAB_F32, "bthd", 1, KV_HEADS, 1, WIDTH);
        status = ropelab_apply(&call);
    }
    ropelab_plan_destroy(plan);
    printf("%s: cos %.6f, sin %.6f\n", status.message, qkv[0][0], qkv[0][WIDTH / 2]);
    return status.code != ROPELAB_OK;
}
