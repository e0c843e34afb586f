/* A real communicator that stands in for a light one, during one call that only MPI can serve.
 *
 * The wrapper opens a stand-in, passes its `comm` to MPI, and gives MPI's result to one of the
 * close functions. That raises any error, and returns the result. A real communicator stands for
 * itself.
 */
#ifndef LAYER_REAL_STAND_IN_H
#define LAYER_REAL_STAND_IN_H

#include "comm/communicator.h"

typedef struct {
    const char *function;
    MPI_Comm comm;
    communicator *light;   /* NULL if the program passed a real communicator */
    lwgrp_comm *companion; /* for a window or a file */
} stand_in;

typedef enum { WITHOUT_COMPANION, WITH_COMPANION } companionship;

/* Collective: all members have come when it returns. It raises its own errors, and then no close
 * follows. */
int open_stand_in(stand_in *s, const char *function, MPI_Comm comm, companionship wanted);

int close_for_window(stand_in *s, int result, const MPI_Win *window);
int close_for_file(stand_in *s, int result, const MPI_File *file);

/* The new communicator inherits the light one's error handler. */
int close_for_communicator(stand_in *s, int result, const MPI_Comm *made);

/* Serves MPI_Intercomm_create, in which both communicators may be light. */
int create_intercommunicator(const char *function, MPI_Comm local, int local_leader, MPI_Comm peer,
                             int remote_leader, int tag, MPI_Comm *made);

#endif
