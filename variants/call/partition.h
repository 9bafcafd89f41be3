/* Sharing the tokens among threads. */
#ifndef ROPELAB_CALL_PARTITION_H
#define ROPELAB_CALL_PARTITION_H

#include <stdint.h>

/* Part `part` of `parts` takes the tokens from its start up to the next part's. */
/*@ requires 0 <= tokens && 1 <= parts && 0 <= part <= parts;
    assigns \nothing;
    ensures \result == part_start(tokens, parts, part) && 0 <= \result <= tokens;
    ensures from_the_first: part == 0 ==> \result == 0;
    ensures in_order: \result <= part_start(tokens, parts, part + 1);
    ensures to_the_last: part == parts ==> \result == tokens; */
static inline int64_t part_start(int64_t tokens, int64_t parts, int64_t part) {
    const int64_t extra = tokens % parts;
    return tokens / parts * part + (part < extra ? part : extra);
}

#endif
