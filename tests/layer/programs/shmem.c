/* Starts OpenSHMEM after MPI, and uses both. */
#include <shmem.h>
#include <stdlib.h>

#include "suite.h"

int main(void)
{
    start_job(MPI_THREAD_SINGLE);
    shmem_init();
    const int me = shmem_my_pe();
    int *shared = shmem_malloc(sizeof *shared);
    shmem_int_p(shared, me, (me + 1) % size);
    shmem_barrier_all();
    expect_eq(*shared, (me + size - 1) % size);
    MPI_Comm comm = dup_of(MPI_COMM_WORLD);
    expect_working(comm);
    MPI_Comm_free(&comm);
    shmem_free(shared);
    shmem_finalize();
    /* Open MPI 5 ends MPI together with OpenSHMEM. */
    int finalized = false;
    MPI_Finalized(&finalized);
    if (!finalized)
        MPI_Finalize();
    return EXIT_SUCCESS;
}
