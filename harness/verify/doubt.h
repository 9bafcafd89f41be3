/* What a pass is worth: would a wrong implementation have passed on this data too? */
#ifndef ROPELAB_VERIFY_DOUBT_H
#define ROPELAB_VERIFY_DOUBT_H

#include "verify/row.h"

/* If the unrotated input or plain RoPE would pass, sets "reason" and, where one would decide,
 * "deciding_position", and returns true. */
bool doubt_is_decisive(const model *m, row_set sampled, json_t *answer);

/* Sets "untested", the names of likely faults that would pass, and "untested_examples". */
void doubt_list_untested(const model *m, row_set sampled, json_t *answer);

#endif
