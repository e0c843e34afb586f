#include "holdup.h"

#include <unistd.h>

#include "suite.h"

void let_others_go_first(void)
{
    usleep(5000);
}

MPI_Request hold_up_rank_1(MPI_Comm comm)
{
    MPI_Request request = MPI_REQUEST_NULL;
    const int member = comm == MPI_COMM_NULL ? MPI_UNDEFINED : rank_in(comm);
    if (member == 0) {
        MPI_Send(NULL, 0, MPI_INT, 1, 0, comm);
        MPI_Irecv(NULL, 0, MPI_INT, 1, 0, comm, &request);
    } else if (member == 1) {
        MPI_Recv(NULL, 0, MPI_INT, 0, 0, comm, MPI_STATUS_IGNORE);
        let_others_go_first();
        MPI_Ssend(NULL, 0, MPI_INT, 0, 0, comm);
    }
    return request;
}
