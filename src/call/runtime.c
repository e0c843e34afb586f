#include "call/runtime.h"

#include "data/known.h"

#include "base/leaks.h"
#include "base/lock.h"
#include "data/builtin.h"
#include "request/progress_thread.h"
#include "request/wait.h"
#include "transport/ending.h"

#include <lwgrp/request.h>
#include <lwgrp/settings.h>

#include <stdlib.h>
#include <string.h>

atomic_bool lw_started;

static _Thread_local MPI_Comm first_comm;

/* What lwgrp_progress_thread() has asked for before the start. */
typedef enum { AS_THE_ENVIRONMENT_SAYS, THREAD, NO_THREAD } progress_wish;
static _Atomic progress_wish wish;

static bool start_thread_if_wished(lw_error *error)
{
    const char *value = getenv("LWGRP_PROGRESS");
    const bool set = value && *value;
    if (set && strcmp(value, "thread") != 0)
        return LW_FAIL(error, MPI_ERR_ARG,
                       "LWGRP_PROGRESS is \"%.48s\", but must be \"thread\" or empty", value);
    const bool wished = wish == AS_THE_ENVIRONMENT_SAYS ? set : wish == THREAD;
    return !wished || lw_start_progress_thread(error);
}

static int before_finalize(MPI_Comm comm, int key, void *value, void *extra)
{
    (void)comm;
    (void)key;
    (void)value;
    (void)extra;
    if (!lw_world_running())
        return MPI_SUCCESS;
    lw_finalizing = true;
    if (lw_engine_busy())
        lw_test_many(lw_pending_count);
    lw_wait wait = {.for_any = true};
    for (lw_engine_cancel_freed(); lw_engine_has_freed();)
        lw_wait_turn(&wait);
    lw_transport_finish();
    return MPI_SUCCESS;
}

/* The program's own callbacks on MPI_COMM_SELF may run after ours, and may send. The MPI libraries
 * that would lose those messages delete the attributes of MPI_COMM_WORLD next, while they still
 * work.
 */
static void watch_for_finalize(void)
{
    lw_at_finalize(MPI_COMM_SELF, before_finalize);
    lw_at_finalize(MPI_COMM_WORLD, before_finalize);
}

static void start(void)
{
    /* A communicator does not tell its session's thread level, so sessions get the safe one. */
    int level = MPI_THREAD_MULTIPLE;
    lw_in_session = !lw_world_running();
    if (!lw_in_session)
        MPI_Query_thread(&level);
    lw_threaded = level == MPI_THREAD_MULTIPLE;
    lw_learn_builtins();
    lw_learn_empty_status();
    if (!lw_in_session)
        watch_for_finalize();
    if (lw_checking)
        lw_watch_for_leaks(first_comm);
}

bool lw_start_runtime(lw_error *error, MPI_Comm comm)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    /* Without MPI_Init, any other communicator must come from a session. */
    if ((comm == MPI_COMM_WORLD || comm == MPI_COMM_SELF) && !lw_world_running())
        return LW_FAIL(error, MPI_ERR_OTHER, "called before MPI_Init or after MPI_Finalize");
    first_comm = comm;
    pthread_once(&once, start);
    if (!start_thread_if_wished(error))
        return false;
    atomic_store_explicit(&lw_started, true, memory_order_release);
    return true;
}

int lwgrp_tune(const char *settings)
{
    lw_error error;
    lw_clear_error(&error);
    if (!lw_change_settings(&error, settings))
        return lw_raise(&error, __func__, MPI_COMM_NULL);
    lw_mark_dense_builtins();
    lw_forget_known_types();
    return LWGRP_SUCCESS;
}

static bool switch_thread_on(lw_error *error)
{
    int ended = 0;
    MPI_Finalized(&ended);
    if (lw_runtime_started() || lw_world_running() || ended)
        return lw_ready_for(error, MPI_COMM_WORLD) && lw_start_progress_thread(error);
    /* A session is known only from its first communicator, so the thread starts with that. */
    wish = THREAD;
    return true;
}

int lwgrp_progress_thread(int on)
{
    lw_error error;
    lw_clear_error(&error);
    if (!lw_read_environment(&error) || (on && !switch_thread_on(&error)))
        return lw_raise(&error, __func__, MPI_COMM_NULL);
    if (!on) {
        wish = NO_THREAD;
        lw_stop_progress_thread();
    }
    return LWGRP_SUCCESS;
}
