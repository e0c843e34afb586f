/* The thread polls in bursts while anything is pending, and sleeps on the engine while nothing is.
 *
 * A request may stay pending for hours, as a receive for a rare message does. So the thread pauses
 * between bursts that find nothing, for a small share of the time since anything last moved. It
 * also stands back while a thread of the program's waits in the library, and does the same work.
 */
#define _POSIX_C_SOURCE 200809L
#include "request/progress_thread.h"

#include "base/idle.h"
#include "request/wait.h"
#include "util/clock.h"

#include <signal.h>
#include <string.h>

enum { POLLS_IN_A_BURST = 16 };

/* MPI moves a long message a piece a poll, and has nothing to show until the last. But those polls
 * are slow, so a burst that takes this many seconds counts as having moved something. */
static const double slow_burst = 80e-6;

/* In seconds. Waking the thread costs the caller a system call, so it lingers before it sleeps. */
static const double shortest_pause = 50e-6, longest_pause = 1e-3, lingering = 1e-3;
static const double share_to_pause = 1.0 / 16;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_t thread;
static bool running, watches_finalize, finalizing;
static atomic_bool stopping;

/* Returns whether anything moved. */
static bool burst(void)
{
    const double start = lw_seconds();
    bool moved = false;
    for (int i = 0; i < POLLS_IN_A_BURST && lw_engine_busy() && !lw_engine_attended(); i++)
        moved |= lw_test_once(NULL);
    return moved || lw_seconds() - start > slow_burst;
}

static void *run(void *unused)
{
    (void)unused;
    for (double active = lw_seconds(); !stopping;) {
        const bool attended = lw_engine_attended();
        if (attended)
            lw_engine_forget_attendance();
        if (attended || burst())
            active = lw_seconds();
        const double quiet = lw_seconds() - active;
        const double pause = quiet * share_to_pause;
        if (!lw_engine_busy() && quiet > lingering) {
            lw_engine_sleep(&stopping);
            active = lw_seconds();
        } else if (attended || !lw_engine_busy()) {
            lw_pause(shortest_pause);
        } else if (pause >= shortest_pause) {
            lw_pause(pause < longest_pause ? pause : longest_pause);
        } else {
            lw_yield();
        }
    }
    return NULL;
}

static void stop(void)
{
    if (!running)
        return;
    stopping = true;
    lw_engine_wake();
    pthread_join(thread, NULL);
    running = false;
    stopping = false;
}

void lw_stop_progress_thread(void)
{
    pthread_mutex_lock(&mutex);
    stop();
    pthread_mutex_unlock(&mutex);
}

static int stop_for_good(MPI_Comm comm, int key, void *value, void *extra)
{
    (void)comm;
    (void)key;
    (void)value;
    (void)extra;
    pthread_mutex_lock(&mutex);
    finalizing = true;
    stop();
    pthread_mutex_unlock(&mutex);
    return MPI_SUCCESS;
}

static bool start(lw_error *error)
{
    if (finalizing || !lw_mpi_running())
        return LW_FAIL(error, MPI_ERR_OTHER, "the progress thread cannot start after MPI_Finalize");
    if (!watches_finalize && lw_world_running()) {
        lw_at_finalize(MPI_COMM_SELF, stop_for_good);
        watches_finalize = true;
    }

    /* The thread inherits a full mask, so the program's signal handlers never run on it. */
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const int result = pthread_create(&thread, NULL, run, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    running = result == 0;
    return running ||
           LW_FAIL(error, MPI_ERR_OTHER, "cannot start the progress thread: %s", strerror(result));
}

bool lw_start_progress_thread(lw_error *error)
{
    if (!lw_threaded)
        return LW_FAIL(error, MPI_ERR_OTHER,
                       "the progress thread (lwgrp_progress_thread or LWGRP_PROGRESS) needs "
                       "MPI_THREAD_MULTIPLE; ask MPI_Init_thread for that level");
    pthread_mutex_lock(&mutex);
    const bool started = running || start(error);
    pthread_mutex_unlock(&mutex);
    return started;
}
