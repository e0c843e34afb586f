/* A program that has a session and never calls MPI_Init. With an argument, it names a bad root
 * under a fatal handler.
 */
#include <lwgrp.h>
#include <stdio.h>

#include "session.h"

static int use(MPI_Comm comm, int root)
{
    lwgrp_comm all;
    lwgrp_comm reversed;
    lwgrp_comm borrowed;
    lwgrp_request request = LWGRP_REQUEST_NULL;
    MPI_Comm real;
    int rank = 0;
    int size = 0;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    lwgrp_wait(&request);
    lwgrp_comm_create(comm, &all);
    lwgrp_comm_build_from_mpicomm(comm, &borrowed);
    lwgrp_comm_split(&all, 0, -rank, &reversed);

    int last = rank;
    int members = 1;
    int real_rank = -1;
    MPI_Aint any = rank == 1;
    lwgrp_comm_ibcast(&last, 1, MPI_INT, root, &reversed, &request);
    lwgrp_comm_allreduce(MPI_IN_PLACE, &members, 1, MPI_INT, MPI_SUM, &borrowed);
    lwgrp_comm_allreduce(MPI_IN_PLACE, &any, 1, MPI_AINT, MPI_LOR, &all);
    lwgrp_wait(&request);
    lwgrp_comm_to_mpicomm(&reversed, &real);
    MPI_Comm_rank(real, &real_rank);
    MPI_Comm_free(&real);
    lwgrp_comm_free(&all);
    lwgrp_comm_free(&reversed);
    lwgrp_comm_free(&borrowed);
    return last == size - 1 && members == size && any == 1 && real_rank == size - 1 - rank;
}

int main(int argc, char **argv)
{
    (void)argv;
    MPI_Session session;
    MPI_Comm comm = open_session(&session);
    const int right = use(comm, argc > 1 ? 77 : 0);
    puts("the program ran to its end");
    MPI_Comm_free(&comm);
    MPI_Session_finalize(&session);
    return !right;
}
