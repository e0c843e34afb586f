/* The start of a program that never calls MPI_Init. */
#ifndef TESTS_PROGRAMS_SESSION_H
#define TESTS_PROGRAMS_SESSION_H

#include <mpi.h>

/* Returns a communicator of the whole job. */
static inline MPI_Comm open_session(MPI_Session *session)
{
    MPI_Group all;
    MPI_Comm comm;
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, session);
    MPI_Group_from_session_pset(*session, "mpi://WORLD", &all);
    MPI_Comm_create_from_group(all, "lwgrp.test", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
    MPI_Group_free(&all);
    return comm;
}

#endif
