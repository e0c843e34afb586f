#include "base/lone.h"

#include "base/error.h"
#include "base/state.h"
#include "real_mpi.h"

MPI_Comm lone_comm;

int open_lone_comm(void)
{
    const int result = real_Comm_dup(MPI_COMM_SELF, &lone_comm);
    return from_mpi(result == MPI_SUCCESS ? real_Comm_set_errhandler(lone_comm, MPI_ERRORS_RETURN)
                                          : result);
}

int copy_lone_comm(MPI_Info hints, MPI_Comm *copy)
{
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    lock(&mutex);
    const int result = hints == MPI_INFO_NULL ? real_Comm_dup(lone_comm, copy)
                                              : real_Comm_dup_with_info(lone_comm, hints, copy);
    unlock(&mutex);
    return from_mpi(result);
}
