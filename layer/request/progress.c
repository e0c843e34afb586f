#include "request/progress.h"

#include "real_mpi.h"

#include <sched.h>

/* A process that it waits for may need this one's core. */
enum { TURNS_BETWEEN_YIELDS = 256 };

atomic_bool expects_operations;

static bool is_multiple, is_finalizing;
static atomic_bool has_session;
static pthread_t main_thread;

/* Open MPI's functions that add and remove one that it calls from all its waits, or NULL. */
typedef int registration(int (*callback)(void));
static registration *register_with_mpi, *unregister_with_mpi;

bool prepare_progress(int level)
{
    is_multiple = level == MPI_THREAD_MULTIPLE;
    layer_is_threaded = is_multiple || has_session;
    main_thread = pthread_self();
#ifdef OPEN_MPI
    if (!is_multiple) {
        register_with_mpi = (registration *)loaded_function("opal_progress_register");
        unregister_with_mpi = (registration *)loaded_function("opal_progress_unregister");
    }
#endif
    return !is_multiple && !register_with_mpi;
}

void expect_other_threads(void)
{
    has_session = layer_is_threaded = true;
}

/* Below MPI_THREAD_MULTIPLE lwgrp takes no locks. */
bool may_advance(void)
{
    return !is_in_lwgrp &&
           (is_multiple || !has_session || pthread_equal(pthread_self(), main_thread));
}

static int called_by_mpi(void)
{
    if (must_poll())
        lwgrp_progress();
    return 0;
}

void expect_light_operations(void)
{
    if (atomic_load_explicit(&expects_operations, memory_order_relaxed) ||
        atomic_exchange(&expects_operations, true))
        return;
    if (register_with_mpi)
        register_with_mpi(called_by_mpi);
    else if (is_multiple && !is_finalizing)
        lwgrp_progress_thread(1);
}

void expect_finalize(void)
{
    is_finalizing = true;
}

void end_progress(void)
{
    if (atomic_exchange(&expects_operations, true) && unregister_with_mpi)
        unregister_with_mpi(called_by_mpi);
}

void pause_polling(unsigned *turns)
{
    if (must_poll())
        lwgrp_progress();
    if (++*turns % TURNS_BETWEEN_YIELDS == 0)
        sched_yield();
}

int wait_for_real(MPI_Request *request, MPI_Status *status)
{
    give_turn();
    for (unsigned turns = 0; must_poll(); pause_polling(&turns)) {
        int done = 0;
        const int result = real_Test(request, &done, status);
        if (done || result != MPI_SUCCESS)
            return result;
    }
    return real_Wait(request, status);
}
