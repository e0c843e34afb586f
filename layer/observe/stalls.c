#define _POSIX_C_SOURCE 200809L
#include "observe/stalls.h"

#include "base/figures.h"
#include "request/progress.h"
#include "request/single.h"
#include "util/list.h"

#include <semaphore.h>
#include <signal.h>
#include <string.h>
#include <time.h>

enum { MOST_NAMED = 3, NANOSECONDS = 1000000000 };

/* Its operations hold their objects. */
typedef struct {
    operation call; /* its function is NULL between calls */
    lw_callers callers;
    int named;
    bool has_more;
    operation requests[MOST_NAMED];
} blocked_call;

typedef struct {
    lw_list_link link;
    blocked_call blocked;
    moment seen_since; /* 0 until the watcher has seen this call */
    bool is_reported;
} watch;

static lw_list watches;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_key_t own_watch;
static lw_callers callers_of_finalize;

static pthread_t watcher;
static bool has_watcher;
static sem_t must_stop;
static MPI_Count seconds;
static int process;

static void release_requests(blocked_call *b)
{
    for (; b->named > 0; b->named--)
        release_object(b->requests[b->named - 1].held);
}

static void release_call(blocked_call *b)
{
    release_object(b->call.held);
    release_requests(b);
    b->call = (operation){0};
}

static void print(const blocked_call *b)
{
    char line[(MOST_NAMED + 2) * LW_SITE_TEXT];
    const lw_text text = lw_empty_text(line, sizeof line);
    name_operation(text, &b->call);
    for (int i = 0; i < b->named; i++) {
        lw_add_text(text, i == 0 ? " for " : " and ");
        name_operation(text, &b->requests[i]);
    }
    lw_add_text(text, "%s, ", b->named > 0 && b->has_more ? " and others" : "");
    lw_name_callers(text, &b->callers, LW_UP_TO_A_LINE);
    fprintf(stderr, "lwgrp: process %d has waited %lld s in %s\n", process, (long long)seconds,
            line);
}

/* Copy a call that is due to be reported, so that no thread waits while it is named. */
static bool find_stall(blocked_call *found)
{
    const moment time = now();
    bool is_found = false;
    pthread_mutex_lock(&mutex);
    for (lw_list_link *link = watches.first; link && !is_found;
         link = lw_list_after(&watches, link)) {
        watch *w = LW_CONTAINER(link, watch, link);
        w->seen_since = w->seen_since ? w->seen_since : time;
        is_found = w->blocked.call.function && !w->is_reported &&
                   (time - w->seen_since) / NANOSECONDS >= seconds;
        if (!is_found)
            continue;
        w->is_reported = true;
        *found = w->blocked;
        hold_again(found->call.held);
        for (int i = 0; i < found->named; i++)
            hold_again(found->requests[i].held);
    }
    pthread_mutex_unlock(&mutex);
    return is_found;
}

static void *look_for_stalls(void *unused)
{
    for (struct timespec next;;) {
        clock_gettime(CLOCK_REALTIME, &next);
        next.tv_nsec += NANOSECONDS / 4;
        next.tv_sec += next.tv_nsec / NANOSECONDS;
        next.tv_nsec %= NANOSECONDS;
        if (sem_timedwait(&must_stop, &next) == 0)
            return unused;
        for (blocked_call stalled; find_stall(&stalled); release_call(&stalled))
            print(&stalled);
    }
}

static void remove_watch(void *data)
{
    watch *w = data;
    pthread_mutex_lock(&mutex);
    lw_list_remove(&watches, &w->link);
    pthread_mutex_unlock(&mutex);
    release_call(&w->blocked);
    free(w);
}

/* The watcher inherits a full mask, so the program's signal handlers never run on it. */
void start_watching(MPI_Count patience)
{
    sigset_t all;
    sigset_t before;
    seconds = patience;
    real_Comm_rank(MPI_COMM_WORLD, &process);
    pthread_key_create(&own_watch, remove_watch);
    sem_init(&must_stop, 0, 0);
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const int error = pthread_create(&watcher, NULL, look_for_stalls, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    has_watcher = error == 0;
    if (!has_watcher)
        fprintf(stderr,
                "lwgrp: process %d cannot report its stalls, since it cannot start a thread: %s\n",
                process, strerror(error));
}

void stop_watching(void)
{
    if (has_watcher) {
        sem_post(&must_stop);
        pthread_join(watcher, NULL);
    }
    has_watcher = false;
}

/* Without memory, the thread is not watched. */
static void set_watch(operation call, const lw_callers *callers)
{
    watch *w = pthread_getspecific(own_watch);
    const bool is_new = !w && (w = calloc(1, sizeof *w));
    if (!w)
        return;
    if (is_new)
        pthread_setspecific(own_watch, w);
    call.held = hold_object(call.on);
    pthread_mutex_lock(&mutex);
    if (is_new)
        lw_list_append(&watches, &w->link);
    release_call(&w->blocked);
    w->blocked.call = call;
    w->blocked.callers = *callers;
    w->seen_since = 0;
    w->is_reported = false;
    pthread_mutex_unlock(&mutex);
}

void begin_watch(operation call, const void *caller)
{
    lw_callers callers;
    if (is_in_file_call)
        return;
    lw_find_callers_at(&callers, LW_CALLERS_SHOWN, caller);
    if (strcmp(call.function, "MPI_Finalize") == 0)
        callers_of_finalize = callers;
    set_watch(call, &callers);
}

void resume_watch_of_finalize(void)
{
    set_watch((operation){.function = "MPI_Finalize"}, &callers_of_finalize);
}

void end_watch(void)
{
    watch *w = is_in_file_call ? NULL : pthread_getspecific(own_watch);
    if (!w)
        return;
    pthread_mutex_lock(&mutex);
    release_call(&w->blocked);
    pthread_mutex_unlock(&mutex);
}

/* A look at any other request might fail, or might not advance it. */
static bool can_be_looked_at(const operation *made_by)
{
    return made_by->function && made_by->on.kind == COMMUNICATOR &&
           (!strstr(made_by->function, "_init") || made_by->partners[0].role == DESTINATION ||
            made_by->partners[0].role == SOURCE);
}

static bool has_finished(MPI_Request request)
{
    int flag = true;
    if (is_light_request(request))
        return test_light(request);
    real_Request_get_status(request, &flag, MPI_STATUS_IGNORE);
    return flag;
}

/* Name the first that are pending. Returns the place of the first that may be looked at, or else
 * the count. With `looks` false, all that are not null count as pending. */
static int name_pending(watch *w, int count, const MPI_Request requests[], bool looks)
{
    blocked_call found = {.named = 0};
    int first = count;
    for (int i = 0; i < count && !found.has_more; i++) {
        if (requests[i] == MPI_REQUEST_NULL)
            continue;
        const operation made_by = find_operation(requests[i]);
        const bool is_looked_at = looks && can_be_looked_at(&made_by);
        const bool is_pending = !is_looked_at || !has_finished(requests[i]);
        first = is_pending && is_looked_at && first == count ? i : first;
        found.has_more = is_pending && found.named == MOST_NAMED;
        if (is_pending && !found.has_more)
            found.requests[found.named++] = made_by;
        else
            release_object(made_by.held);
    }
    pthread_mutex_lock(&mutex);
    release_requests(&w->blocked);
    memcpy(w->blocked.requests, found.requests, sizeof found.requests);
    w->blocked.named = found.named;
    w->blocked.has_more = found.has_more;
    pthread_mutex_unlock(&mutex);
    return first;
}

void watch_requests(int count, const MPI_Request requests[], bool needs_all)
{
    enum { TURNS_BETWEEN_NAMINGS = 1024 };
    watch *w = is_in_file_call || !requests ? NULL : pthread_getspecific(own_watch);
    for (unsigned turns = 0; w;) {
        const int first = name_pending(w, count, requests, count > 1);
        if (!needs_all || first >= count || w->blocked.named == 1)
            return;
        do
            pause_polling(&turns);
        while (turns % TURNS_BETWEEN_NAMINGS != 0 && !has_finished(requests[first]));
        /* Those before it have finished, unless one of them is named. */
        const int passed = can_be_looked_at(&w->blocked.requests[0]) ? first : 0;
        requests += passed;
        count -= passed;
    }
}
