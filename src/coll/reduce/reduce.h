/* The reduce's algorithms. */
#ifndef LW_COLL_REDUCE_REDUCE_H
#define LW_COLL_REDUCE_REDUCE_H

#include "coll/pattern/reduction.h"

lw_reduce_algorithm lw_reduce_binomial, lw_reduce_wide, lw_reduce_scatter_gather;

#endif
