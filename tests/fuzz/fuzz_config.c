/* The input is a config.json, resolved for each kind of layer. */
#include "io/config.h"
#include "io/description.h"
#include "io/json.h"

#include <stdlib.h>

enum { MAX_HEAD = 1024 }; /* a plan's cost grows with the head, and wider ones show nothing new */

static void resolve(const json_t *options) {
    reason why = {""};
    json_t *implied = config_options(options, 0, &why);
    const int64_t head = option_integer(implied, "head_dim", 64);
    json_decref(implied);
    description d;
    if (head <= MAX_HEAD && description_for_head(&d, options, NULL, head, &why)) {
        json_decref(description_json(&d));
        description_free(&d);
    } else if (head <= MAX_HEAD && !*why.text) {
        abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const layers[] = {NULL, "full_attention", "sliding_attention", "vision"};
    reason why;
    json_t *config = json_read_text((const char *)data, size, "config.json", &why);
    for (size_t i = 0; config && i < sizeof layers / sizeof *layers; i++) {
        json_t *options = json_pack("{s:O, s:s?, s:s?}", "config", config, "layer_type", layers[i],
                                    "pairing", i % 2 ? "half" : NULL);
        resolve(options);
        json_decref(options);
    }
    json_decref(config);
    return 0;
}
