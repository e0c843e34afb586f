/* Calls whose outcome the standard does not fix, and on which programs rely all the same.
 *
 * Each rank writes the outcomes to transcript.RANK, which must be the same without the layer.
 */
#include <stdio.h>

#include "suite.h"

static void note(const char *what, int value)
{
    char path[32];
    snprintf(path, sizeof path, "transcript.%d", rank);
    FILE *file = fopen(path, "a");
    expect(file);
    fprintf(file, "%s: %d\n", what, value);
    expect_eq(fclose(file), 0);
}

static void let_errors_return(MPI_Comm comm)
{
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
}

static void a_negative_color_does_what_it_does_in_mpi(MPI_Comm comm)
{
    let_errors_return(comm);
    MPI_Comm part = MPI_COMM_NULL;
    const int error = MPI_Comm_split(comm, -123456789 - rank % 2, -rank, &part);
    note("the class of a split by negative colors", class_of(error));
    if (error != MPI_SUCCESS || part == MPI_COMM_NULL)
        return;
    note("its size", size_of(part));
    note("its rank", rank_in(part));
    expect_working(part);
    MPI_Comm_free(&part);
}

static void a_null_neighbour_does_what_it_does_in_mpi(MPI_Comm comm)
{
    if (skips(OPEN_MPI_RELEASE, "Open MPI itself crashes"))
        return;
    let_errors_return(comm);
    int sources[] = {MPI_PROC_NULL, left}, destinations[] = {right, MPI_PROC_NULL};
    int weights[] = {1, 1}, in[] = {-1, -1};
    MPI_Comm graph;
    const int error = MPI_Dist_graph_create_adjacent(comm, 2, sources, weights, 2, destinations,
                                                     weights, MPI_INFO_NULL, false, &graph);
    note("the class of a graph with null neighbours", class_of(error));
    if (error != MPI_SUCCESS)
        return;
    MPI_Dist_graph_neighbors(graph, 2, sources, weights, 2, destinations, weights);
    MPI_Neighbor_alltoall((int[]){rank, 100}, 1, MPI_INT, in, 1, MPI_INT, graph);
    for (int i = 0; i < 2; i++) {
        note("a source", sources[i]);
        note("a destination", destinations[i]);
        note("a block", in[i]);
    }
    MPI_Comm_free(&graph);
}

static void a_successful_wait_sets_the_error_field_if_mpi_does(MPI_Comm comm)
{
    enum { UNSET = 12345 };
    MPI_Request requests[2];
    for (int all = 0; all < 2; all++) {
        MPI_Status statuses[2];
        statuses[0].MPI_ERROR = statuses[1].MPI_ERROR = UNSET;
        MPI_Irecv(NULL, 0, MPI_INT, left, 0, comm, &requests[0]);
        MPI_Issend(NULL, 0, MPI_INT, right, 0, comm, &requests[1]);
        if (all)
            MPI_Waitall(2, requests, statuses);
        for (int i = 0; i < 2; i++) {
            if (!all)
                MPI_Wait(&requests[i], &statuses[i]);
            note(all ? "MPI_ERROR after MPI_Waitall" : "MPI_ERROR after MPI_Wait",
                 statuses[i].MPI_ERROR);
        }
    }
}

static void freeing_a_finished_collective_does_what_it_does_in_mpi(MPI_Comm comm)
{
    let_errors_return(comm);
    MPI_Request request;
    MPI_Ibarrier(comm, &request);
    for (int finished = false; !finished;)
        MPI_Request_get_status(request, &finished, MPI_STATUS_IGNORE);
    const int error = MPI_Request_free(&request);
    note("whether freeing a finished MPI_Ibarrier fails", error != MPI_SUCCESS);
    if (error != MPI_SUCCESS)
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    expect_working(comm);
}

SUITE(MPI_THREAD_SINGLE, TEST(a_negative_color_does_what_it_does_in_mpi),
      TEST(a_null_neighbour_does_what_it_does_in_mpi),
      TEST(a_successful_wait_sets_the_error_field_if_mpi_does),
      TEST(freeing_a_finished_collective_does_what_it_does_in_mpi))
