/* Where each thread's tokens start. Ranges from one start to the next partition the tokens if the
 * starts are in order, from 0 to the number of tokens. */
#ifndef ROPELAB_LOGIC_PARTITION_H
#define ROPELAB_LOGIC_PARTITION_H

/*@ logic integer part_start(integer tokens, integer parts, integer part) =
        tokens / parts * part + (part < tokens % parts ? part : tokens % parts); */

#endif
