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

/* This completes no request of the layer's, since that could run the program's callbacks. */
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

/* A queue, linked through the slots. */
static slot *first_in_background, *last_in_background;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static void enqueue(light_request *request)
{
    request->slot.next = NULL;
    lock(&mutex);
    if (first_in_background)
        last_in_background->next = &request->slot;
    else
        first_in_background = &request->slot;
    last_in_background = &request->slot;
    unlock(&mutex);
}

static light_request *dequeue(void)
{
    lock(&mutex);
    slot *first = first_in_background;
    if (first)
        first_in_background = first->next;
    unlock(&mutex);
    return (light_request *)first;
}

/* Returns whether the request has finished. */
static bool settle_or_enqueue(light_request *request)
{
    if (!test_request(request)) {
        enqueue(request);
        return false;
    }
    failure failed = {0};
    report_request(request, NULL, MPI_STATUS_IGNORE, &failed);
    destroy_request(request);
    raise_failure("a buffered send or a freed request", &failed);
    return true;
}

/* Stops at the first request that is still pending, which goes to the end of the queue. */
static void sweep_background(void)
{
    light_request *request = dequeue();
    while (request && settle_or_enqueue(request))
        request = dequeue();
}

void keep_in_background(light_request *request)
{
    request->slot.is_named = false;
    sweep_background();
    settle_or_enqueue(request);
}

/* The requests stay allocated, since a buffered send owns the data that lwgrp is still to read. */
void end_progress(void)
{
    if (atomic_exchange(&expects_operations, true) && unregister_with_mpi)
        unregister_with_mpi(called_by_mpi);
    for (light_request *request; (request = dequeue());) {
        for (int i = 0; i < request->part_count; i++)
            if (request->parts[i] != LWGRP_REQUEST_NULL)
                lwgrp_request_free(&request->parts[i]);
        add_to(&pending_requests, -1);
    }
}

void advance_light_operations(void)
{
    lwgrp_progress();
    sweep_background();
}

void pause_polling(unsigned *turns)
{
    give_turn();
    if (++*turns % TURNS_BETWEEN_YIELDS == 0)
        sched_yield();
}

int wait_for_real(MPI_Request *request, MPI_Status *status)
{
    for (unsigned turns = 0; must_poll(); pause_polling(&turns)) {
        int done = 0;
        const int result = real_Test(request, &done, status);
        if (done || result != MPI_SUCCESS)
            return result;
    }
    return real_Wait(request, status);
}

void wait_for_light(light_request *request)
{
    for (unsigned turns = 0; state_of(request) == FILLING && !test_request(request);)
        pause_polling(&turns);
    if (state_of(request) == ACTIVE)
        finish_request(request, lwgrp_waitall(request->part_count, request->parts));
}
