/* Calls that need no other process. */
#include "work.h"

#include <stddef.h>

static void rank_and_size(Side *s)
{
    int value = 0;
    s->mpi.Comm_rank(s->comm, &value);
    s->mpi.Comm_size(s->comm, &value);
}

static void attribute(Side *s)
{
    int *value = NULL, found = 0;
    s->mpi.Comm_get_attr(s->comm, MPI_TAG_UB, &value, &found);
}

static void group(Side *s)
{
    s->mpi.Comm_group(s->comm, &s->group);
    s->mpi.Group_free(&s->group);
}

/* Ten tests that find nothing, and then the message, which comes from the caller itself. */
static void tests(Side *s)
{
    s->mpi.Irecv(output, 1, MPI_DOUBLE, s->rank, 0, s->comm, s->requests);
    for (int i = 0, flag = 0; i < 10; i++)
        s->mpi.Test(s->requests, &flag, MPI_STATUS_IGNORE);
    s->mpi.Send(input, 1, MPI_DOUBLE, s->rank, 0, s->comm);
    s->mpi.Wait(s->requests, MPI_STATUS_IGNORE);
}

const Work local_calls[] = {
    {"rank and size", rank_and_size, 0, NULL},
    {"attribute", attribute, 0, NULL},
    {"group", group, 0, NULL},
    {"ten tests", tests, 0, NULL},
    {0},
};
