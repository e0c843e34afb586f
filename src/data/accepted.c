/* MPI has no call that says which pairs it takes, and MPI_Reduce_local would raise its refusal on
 * the program's own handler. So a reduce is tried on a communicator whose errors return.
 */
#include "data/accepted.h"

#include "base/communicator.h"
#include "base/lock.h"
#include "data/builtin.h"

/* The widest predefined type is a complex number of two long doubles. */
enum { WIDEST = 64, MOST_TYPES = 128 };

typedef struct {
    MPI_Datatype handle;
    unsigned asked, accepted; /* bits by operator */
} answers;

static answers known[MOST_TYPES];
static size_t types_known;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

/* MPICH 4.0 lets these pairs pass, and then aborts when it has two operands. */
static bool aborts(lw_operator which, MPI_Datatype type)
{
#if defined(MPICH_NUMVERSION) && MPICH_NUMVERSION < 40100000
    return type == MPIX_C_FLOAT16 ||
           ((which == LW_LAND || which == LW_LOR) &&
            (type == MPI_FLOAT || type == MPI_DOUBLE || type == MPI_LONG_DOUBLE));
#else
    (void)which;
    (void)type;
    return false;
#endif
}

static bool try_reduce(lw_error *error, lw_loopback self, lw_operator which, MPI_Datatype type)
{
    MPI_Comm alone = MPI_COMM_NULL;
    if (!lw_communicator_of(error, self.comm, 1, &self.address, self.tag, &alone))
        return false;
    const max_align_t in[WIDEST / sizeof(max_align_t)] = {{0}};
    max_align_t out[WIDEST / sizeof(max_align_t)];
    MPI_Comm_set_errhandler(alone, MPI_ERRORS_RETURN);
    const int result = MPI_Reduce(in, out, 1, type, lw_builtin_ops[which], 0, alone);
    MPI_Comm_free(&alone);
    return result == MPI_SUCCESS;
}

bool lw_mpi_accepts(lw_error *error, lw_loopback self, lw_operator which, const lw_type *type)
{
    if (type->derived || type->extent > WIDEST || aborts(which, type->handle))
        return false;
    lw_lock(&mutex);
    answers *a = known;
    while (a < known + types_known && a->handle != type->handle)
        a++;
    if (a == known + types_known) {
        /* In a full table the last entry makes way. */
        a = &known[types_known < MOST_TYPES ? types_known++ : MOST_TYPES - 1];
        *a = (answers){.handle = type->handle};
    }
    const unsigned bit = 1U << which;
    if (!(a->asked & bit)) {
        a->accepted |= try_reduce(error, self, which, type->handle) ? bit : 0;
        a->asked |= error->code == LWGRP_SUCCESS ? bit : 0;
    }
    const bool accepted = a->accepted & bit;
    lw_unlock(&mutex);
    return accepted;
}
