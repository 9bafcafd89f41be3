/* Marks a static function to be compiled for each vector width, and chosen at run time. Nothing is
 * contracted, so every version gives the same bits. */
#ifndef ROPELAB_ORACLE_VECTORISED_H
#define ROPELAB_ORACLE_VECTORISED_H

#ifdef __x86_64__
#define VECTORISED __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define VECTORISED
#endif

#endif
