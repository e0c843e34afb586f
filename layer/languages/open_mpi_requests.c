/* Open MPI's Fortran waits and tests read a request's integer from its struct. */
#include "languages/open_mpi.h"

#ifdef OPEN_MPI

#include <stdbool.h>
#include <stdlib.h>

enum { STATUS_SIZE = sizeof(MPI_Status) / sizeof(MPI_Fint), SHORT_ARRAY = 16 };

/* The requests and statuses of one call, in both languages. */
typedef struct {
    int count, status_count;
    MPI_Fint *integers, *fortran_statuses;
    MPI_Request *requests;
    MPI_Status *statuses; /* MPI_STATUSES_IGNORE if the program has passed that */
    void *heap;
    MPI_Request short_requests[SHORT_ARRAY];
    MPI_Status short_statuses[SHORT_ARRAY];
} converted;

/* Returns false if there is no memory, and has then raised that. */
static bool convert(converted *c, int count, MPI_Fint integers[], int status_count,
                    MPI_Fint *statuses, MPI_Fint *ierror)
{
    const bool is_ignored = statuses == MPI_F_STATUS_IGNORE || statuses == MPI_F_STATUSES_IGNORE;
    c->count = count;
    c->status_count = is_ignored ? 0 : status_count;
    c->integers = integers;
    c->fortran_statuses = statuses;
    c->heap = NULL;
    c->requests = c->short_requests;
    c->statuses = c->short_statuses;
    if (count > SHORT_ARRAY) {
        c->heap = malloc((size_t)count * (sizeof(MPI_Status) + sizeof(MPI_Request)));
        if (!c->heap) {
            wrap_Comm_call_errhandler(MPI_COMM_WORLD, MPI_ERR_NO_MEM);
            give_ierror(ierror, MPI_ERR_NO_MEM);
            return false;
        }
        c->statuses = c->heap;
        c->requests = (MPI_Request *)(c->statuses + count);
    }
    for (int i = 0; i < count; i++)
        c->requests[i] = wrap_Request_f2c(integers[i]);
    for (ptrdiff_t i = 0; i < c->status_count; i++)
        PMPI_Status_f2c(statuses + i * STATUS_SIZE, &c->statuses[i]);
    if (is_ignored)
        c->statuses = MPI_STATUSES_IGNORE;
    return true;
}

static void convert_back(converted *c, int result, MPI_Fint *ierror)
{
    for (int i = 0; i < c->count; i++)
        if (c->requests[i] == MPI_REQUEST_NULL)
            c->integers[i] = wrap_Request_c2f(MPI_REQUEST_NULL);
    for (ptrdiff_t i = 0; i < c->status_count; i++)
        PMPI_Status_c2f(&c->statuses[i], c->fortran_statuses + i * STATUS_SIZE);
    free(c->heap);
    give_ierror(ierror, result);
}

/* `count` may be MPI_UNDEFINED, which is negative. */
static void count_from_one(int count, MPI_Fint indices[])
{
    for (int i = 0; i < count; i++)
        if (indices[i] != MPI_UNDEFINED)
            indices[i]++;
}

FORTRAN_ROUTINE(mpi_wait, (MPI_Fint * request, MPI_Fint *status, MPI_Fint *ierror))
{
    converted c;
    if (convert(&c, 1, request, 1, status, ierror))
        convert_back(&c, wrap_Wait(c.requests, c.statuses), ierror);
}

FORTRAN_ROUTINE(mpi_test, (MPI_Fint * request, MPI_Fint *flag, MPI_Fint *status, MPI_Fint *ierror))
{
    converted c;
    if (convert(&c, 1, request, 1, status, ierror))
        convert_back(&c, wrap_Test(c.requests, flag, c.statuses), ierror);
}

FORTRAN_ROUTINE(mpi_waitall,
                (const MPI_Fint *count, MPI_Fint requests[], MPI_Fint *statuses, MPI_Fint *ierror))
{
    converted c;
    if (convert(&c, *count, requests, *count, statuses, ierror))
        convert_back(&c, wrap_Waitall(*count, c.requests, c.statuses), ierror);
}

FORTRAN_ROUTINE(mpi_testall, (const MPI_Fint *count, MPI_Fint requests[], MPI_Fint *flag,
                              MPI_Fint *statuses, MPI_Fint *ierror))
{
    converted c;
    if (convert(&c, *count, requests, *count, statuses, ierror))
        convert_back(&c, wrap_Testall(*count, c.requests, flag, c.statuses), ierror);
}

/* `flag` is NULL in a wait. */
static void complete_any(int count, MPI_Fint requests[], MPI_Fint *index, MPI_Fint *flag,
                         MPI_Fint *status, MPI_Fint *ierror)
{
    converted c;
    *index = MPI_UNDEFINED;
    if (convert(&c, count, requests, 1, status, ierror))
        convert_back(&c,
                     flag ? wrap_Testany(count, c.requests, index, flag, c.statuses)
                          : wrap_Waitany(count, c.requests, index, c.statuses),
                     ierror);
    count_from_one(1, index);
}

FORTRAN_ROUTINE(mpi_waitany, (const MPI_Fint *count, MPI_Fint requests[], MPI_Fint *index,
                              MPI_Fint *status, MPI_Fint *ierror))
{
    complete_any(*count, requests, index, NULL, status, ierror);
}

FORTRAN_ROUTINE(mpi_testany, (const MPI_Fint *count, MPI_Fint requests[], MPI_Fint *index,
                              MPI_Fint *flag, MPI_Fint *status, MPI_Fint *ierror))
{
    complete_any(*count, requests, index, flag, status, ierror);
}

static void complete_some(__typeof__(wrap_Waitsome) *call, int count, MPI_Fint requests[],
                          MPI_Fint *outcount, MPI_Fint indices[], MPI_Fint *statuses,
                          MPI_Fint *ierror)
{
    converted c;
    *outcount = MPI_UNDEFINED;
    if (convert(&c, count, requests, count, statuses, ierror))
        convert_back(&c, call(count, c.requests, outcount, indices, c.statuses), ierror);
    count_from_one(*outcount, indices);
}

#define SOME_PARAMETERS                                                                  \
    (const MPI_Fint *count, MPI_Fint requests[], MPI_Fint *outcount, MPI_Fint indices[], \
     MPI_Fint *statuses, MPI_Fint *ierror)

FORTRAN_ROUTINE(mpi_waitsome, SOME_PARAMETERS)
{
    complete_some(wrap_Waitsome, *count, requests, outcount, indices, statuses, ierror);
}

FORTRAN_ROUTINE(mpi_testsome, SOME_PARAMETERS)
{
    complete_some(wrap_Testsome, *count, requests, outcount, indices, statuses, ierror);
}

FORTRAN_ROUTINE(mpi_request_free, (MPI_Fint * request, MPI_Fint *ierror))
{
    converted c;
    if (convert(&c, 1, request, 0, MPI_F_STATUS_IGNORE, ierror))
        convert_back(&c, wrap_Request_free(c.requests), ierror);
}

#if OMPI_MAJOR_VERSION >= 5
FORTRAN_ROUTINE(mpi_parrived, (const MPI_Fint *request, const MPI_Fint *partition, MPI_Fint *flag,
                               MPI_Fint *ierror))
{
    give_ierror(ierror, wrap_Parrived(wrap_Request_f2c(*request), *partition, flag));
}
#endif

#endif
