/* Copies and folds for data that another core has just written, or has just read.
 *
 * Each cache line must first come from that core. A processor asks for few such lines at a time by
 * itself, so these loops ask for the next ones early.
 */
#ifndef LW_TRANSPORT_COMMON_PREFETCHING_H
#define LW_TRANSPORT_COMMON_PREFETCHING_H

#include "data/kernels.h"

void lw_prefetching_copy(char *to, const char *from, size_t bytes);

/* As the kernel itself, whose elements' size divides LW_PIECE_UNIT. */
void lw_prefetching_fold(lw_kernel *kernel, char *out, const char *left, const char *right,
                         size_t bytes);

#endif
