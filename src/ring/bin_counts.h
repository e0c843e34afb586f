/* The double exscan over bins, from which every bin split on a chain or ring follows. */
#ifndef LW_RING_BIN_COUNTS_H
#define LW_RING_BIN_COUNTS_H

#include "sched/task.h"

typedef struct {
    int count;
    lw_peer nearest; /* its address is MPI_PROC_NULL where there is none */
} lw_bin_count;

/* Scratch memory for `bins` empty counts. */
lw_bin_count *lw_empty_bin_counts(lw_task *task, size_t bins);

/* Each member enters one member or none in each bin. seen is 2 * bins empty counts, and gets
 * those of the members to the left and then those to the right. */
lw_phase *lw_count_bins(lw_task *task, int bins, const lw_bin_count *own, lw_bin_count *seen);

/* The place in its bin of a member that was entered as self. */
void lw_place_in_bin(lw_place *place, int bins, int bin, const lw_bin_count *seen, lw_peer self);

#endif
