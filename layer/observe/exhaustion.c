#define _POSIX_C_SOURCE 200809L
#include "observe/exhaustion.h"

#include "observe/objects.h"
#include "observe/report.h"

#include <pthread.h>
#include <unistd.h>

/* A process with fewer objects has not used up MPI's communicators. */
enum { MANY_OBJECTS = 64 };

static MPI_Errhandler guard;
static _Thread_local int depth, fatal_error;

/* NOLINTNEXTLINE(readability-non-const-parameter): MPI fixes the signature */
static void catch_error(MPI_Comm *comm, int *code, ...)
{
    (void)comm;
    fatal_error = *code;
    if (depth > 0)
        return;
    /* It is another thread's error. */
    write_last_report("a call that has failed");
    real_Abort(MPI_COMM_WORLD, *code);
}

static void make_guard(void)
{
    real_Comm_create_errhandler(catch_error, &guard);
}

static bool has_handler(MPI_Comm comm, MPI_Errhandler wanted)
{
    MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
    real_Comm_get_errhandler(comm, &handler);
    const bool has_it = handler == wanted;
    real_Errhandler_free(&handler);
    return has_it;
}

/* MPICH gives the world's handler the errors of a communicator whose own has never been set. So it
 * could tell that MPI_COMM_SELF has been guarded, and an error that looks fatal may not be. */
static bool is_worth_guarding(MPI_Comm parent)
{
    if (parent == MPI_COMM_NULL || (parent == MPI_COMM_SELF && count_unfreed() < MANY_OBJECTS))
        return false;
#ifndef OPEN_MPI
    if (!has_handler(MPI_COMM_WORLD, MPI_ERRORS_ARE_FATAL))
        return false;
#endif
    return has_handler(parent, MPI_ERRORS_ARE_FATAL);
}

bool begin_guard(MPI_Comm parent)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!is_worth_guarding(parent))
        return false;
    pthread_once(&once, make_guard);
    real_Comm_set_errhandler(parent, guard);
    depth++;
    return true;
}

/* A callback or another thread may have set a handler meanwhile. */
static void restore(MPI_Comm comm)
{
    if (has_handler(comm, guard))
        real_Comm_set_errhandler(comm, MPI_ERRORS_ARE_FATAL);
}

int end_guard(bool is_replaced, const char *function, MPI_Comm parent, int result,
              const MPI_Comm *child)
{
    enum { SECONDS_FOR_OTHERS = 2 };
    if (result != MPI_SUCCESS && count_unfreed() >= MANY_OBJECTS)
        write_own_report(function);
    if (!is_replaced)
        return result;
    depth--;
    restore(parent);
    if (result == MPI_SUCCESS && child && *child != MPI_COMM_NULL)
        restore(*child);
    if (result == MPI_SUCCESS && fatal_error == MPI_SUCCESS)
        return result;
    /* The member that has the leak needs time for its own report. */
    if (count_unfreed() < MANY_OBJECTS)
        sleep(SECONDS_FOR_OTHERS);
    write_last_report(function);
    real_Comm_call_errhandler(parent, result != MPI_SUCCESS ? result : fatal_error);
    return result;
}
