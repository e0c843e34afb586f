#include "call/runtime.h"

#include "base/settings.h"
#include "check/audit.h"
#include "data/builtin.h"

atomic_bool lw_started;
bool lw_threaded;

static void start(void)
{
    int level = MPI_THREAD_SINGLE;
    MPI_Query_thread(&level);
    lw_threaded = level == MPI_THREAD_MULTIPLE;
    lw_learn_builtins();
    if (lw_checking)
        lw_audit_at_finalize();
    atomic_store_explicit(&lw_started, true, memory_order_release);
}

bool lw_start_runtime(lw_error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!lw_mpi_running())
        return LW_FAIL(error, MPI_ERR_OTHER, "called before MPI_Init or after MPI_Finalize");
    if (!lw_read_environment(error))
        return false;
    pthread_once(&once, start);
    return true;
}
