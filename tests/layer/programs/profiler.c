/* A profiling tool. It counts some of the program's calls, and passes them on by their PMPI names.
 */
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>

static bool started;
static int dups, allgathers, isends;

int MPI_Init(int *argc, char ***argv)
{
    started = true;
    return PMPI_Init(argc, argv);
}

int MPI_Comm_dup(MPI_Comm comm, MPI_Comm *copy)
{
    dups++;
    return PMPI_Comm_dup(comm, copy);
}

int MPI_Allgather(const void *out, int out_count, MPI_Datatype out_type, void *in, int in_count,
                  MPI_Datatype in_type, MPI_Comm comm)
{
    allgathers++;
    return PMPI_Allgather(out, out_count, out_type, in, in_count, in_type, comm);
}

/* The visitor never calls this. The layer does, but must not be seen. */
int MPI_Isend(const void *data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
              MPI_Request *request)
{
    isends++;
    return PMPI_Isend(data, count, type, to, tag, comm, request);
}

int MPI_Finalize(void)
{
    const int error = PMPI_Finalize();
    if (started)
        printf("the profiler saw %d dups, %d allgathers and %d isends\n", dups, allgathers, isends);
    return error;
}
