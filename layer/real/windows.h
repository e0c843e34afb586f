/* Windows are MPI's own. The layer keeps the stand-in of one that is made on a light communicator,
 * and advances light operations in the calls that may wait. */
#ifndef LAYER_REAL_WINDOWS_H
#define LAYER_REAL_WINDOWS_H

#include "real/stand_in.h"

/* MPICH names a window by its parent's context, so the window takes the stand-in over. */
int end_loan_for_window(const loan *l, int result, const MPI_Win *window);

/* These serve the MPI calls of the same names. */
int polled_win_free(MPI_Win *window);
int polled_win_post(MPI_Group origins, int assertions, MPI_Win window);
int polled_win_start(MPI_Group targets, int assertions, MPI_Win window);
int polled_win_wait(MPI_Win window);

#endif
