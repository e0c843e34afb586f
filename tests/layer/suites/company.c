/* A program that calls lwgrp itself, on communicators that the layer has made light. */
#include <lwgrp.h>

#include "suite.h"

static void expect_sum(const lwgrp_comm *group, int want)
{
    int sum = 0;
    expect_eq(lwgrp_comm_allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, group), LWGRP_SUCCESS);
    expect_eq(sum, want);
}

static void the_library_works_on_a_light_communicator(MPI_Comm comm)
{
    lwgrp_comm all, alone;
    expect_eq(lwgrp_comm_create(comm, &all), LWGRP_SUCCESS);
    expect_eq(all.ring.group_rank, rank);
    expect_eq(lwgrp_comm_split(&all, rank, 0, &alone), LWGRP_SUCCESS);
    expect_sum(&all, size * (size - 1) / 2);
    expect_sum(&alone, rank);
    expect_working(comm);
    lwgrp_comm_free(&alone);
    lwgrp_comm_free(&all);
}

static void a_light_receive_advances_while_the_program_waits_in_the_library(MPI_Comm comm)
{
    lwgrp_comm world;
    expect_eq(lwgrp_comm_create(MPI_COMM_WORLD, &world), LWGRP_SUCCESS);
    MPI_Request receive = MPI_REQUEST_NULL;
    if (rank == 0)
        MPI_Irecv(NULL, 0, MPI_INT, 1, 0, comm, &receive);
    else if (rank == 1)
        MPI_Ssend(NULL, 0, MPI_INT, 0, 0, comm);
    expect_sum(&world, size * (size - 1) / 2);
    MPI_Wait(&receive, MPI_STATUS_IGNORE);
    lwgrp_comm_free(&world);
}

SUITE(MPI_THREAD_SINGLE, TEST(the_library_works_on_a_light_communicator),
      TEST(a_light_receive_advances_while_the_program_waits_in_the_library))
