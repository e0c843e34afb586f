/* Runs without the layer, beside one process that has it, and makes a call that nobody answers.
 *
 *     layer-stranger allreduce | bcast | dup | receive
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "suite.h"

int main(int argc, char **argv)
{
    expect_eq(argc, 2);
    start_job(MPI_THREAD_SINGLE);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    static int data[1024];
    if (strcmp(argv[1], "allreduce") == 0)
        MPI_Allreduce(MPI_IN_PLACE, data, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    else if (strcmp(argv[1], "bcast") == 0)
        MPI_Bcast(data, LENGTH(data), MPI_INT, 1 - rank_in(MPI_COMM_WORLD), MPI_COMM_WORLD);
    else if (strcmp(argv[1], "dup") == 0)
        dup_of(MPI_COMM_WORLD);
    else
        MPI_Recv(data, LENGTH(data), MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    printf("completed\n");
    return EXIT_FAILURE;
}
