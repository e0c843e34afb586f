/* A function with this mark is compiled for each width of vector, and the loader picks one. */
#ifndef LW_DATA_WIDEST_H
#define LW_DATA_WIDEST_H

#ifdef LW_TARGET_CLONES
#define LW_WIDEST __attribute__((target_clones("avx2", "default")))
#else
#define LW_WIDEST
#endif

#endif
