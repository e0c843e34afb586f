/* A window or a file has no communicator that the layer could use. So each gets a group of lwgrp,
 * its *companion*, on which the members meet before its collective calls (see real/meeting.h). */
#ifndef LAYER_REAL_COMPANIONS_H
#define LAYER_REAL_COMPANIONS_H

#include "comm/communicator.h"

/* Collective over a light or a real communicator. The companion is NULL where none can be had. */
int make_companion(MPI_Comm comm, lwgrp_comm **companion);

/* NULL is ignored. */
void free_companion(lwgrp_comm *companion);

/* These take the companion over, even if they fail. */
int give_to_window(lwgrp_comm *companion, MPI_Win window);
int give_to_file(lwgrp_comm *companion, MPI_File file);

/* The communicator is freed after the window. */
int keep_for_window(MPI_Comm stand_in, MPI_Win window);

void meet_at_window(MPI_Win window);
void meet_at_file(MPI_File file);

/* These serve the MPI calls of the same names. */
int polled_win_free(MPI_Win *window);
int polled_file_close(MPI_File *file);
int polled_win_post(MPI_Group origins, int assertions, MPI_Win window);
int polled_win_start(MPI_Group targets, int assertions, MPI_Win window);
int polled_win_wait(MPI_Win window);

/* Free those that the program has left, after MPI has ended. */
void free_all_companions(void);

#endif
