/* The allreduce's algorithms, besides lw_gathered(). */
#ifndef LW_COLL_ALLREDUCE_ALLREDUCE_H
#define LW_COLL_ALLREDUCE_ALLREDUCE_H

#include "coll/pattern/reduction.h"

lw_reduce_algorithm lw_allreduce_recursive, lw_allreduce_scatter_allgather;

#endif
