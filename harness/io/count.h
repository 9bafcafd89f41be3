#ifndef ROPELAB_IO_COUNT_H
#define ROPELAB_IO_COUNT_H

/* The length of a C array. */
#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

#endif
