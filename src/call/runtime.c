#include "call/runtime.h"

#include "base/leaks.h"
#include "base/lock.h"
#include "data/builtin.h"

atomic_bool lw_started;

static _Thread_local MPI_Comm first_comm;

static void start(void)
{
    /* A communicator does not tell its session's thread level, so sessions get the safe one. */
    int level = MPI_THREAD_MULTIPLE;
    lw_in_session = !lw_world_running();
    if (!lw_in_session)
        MPI_Query_thread(&level);
    lw_threaded = level == MPI_THREAD_MULTIPLE;
    lw_learn_builtins();
    if (lw_checking)
        lw_watch_for_leaks(first_comm);
    atomic_store_explicit(&lw_started, true, memory_order_release);
}

bool lw_start_runtime(lw_error *error, MPI_Comm comm)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    /* Without MPI_Init, any other communicator must come from a session. */
    if ((comm == MPI_COMM_WORLD || comm == MPI_COMM_SELF) && !lw_world_running())
        return LW_FAIL(error, MPI_ERR_OTHER, "called before MPI_Init or after MPI_Finalize");
    first_comm = comm;
    pthread_once(&once, start);
    return true;
}
