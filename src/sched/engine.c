/* The transport watches one event for each request that is running, and hands the request back when
 * that is done. So the engine keeps no list that it must search.
 */
#include "sched/engine.h"

atomic_size_t lw_pending_count, lw_finished_count;

/* A thread that holds it may take the transport's lock. */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static pthread_cond_t became_busy = PTHREAD_COND_INITIALIZER;

/* The freed requests that are pending, and the orphans that have finished. */
static lw_list freed, to_release;

/* Only the holder of the lock writes a counter, so this needs no atomic addition. */
static void add(atomic_size_t *counter, int change)
{
    const size_t before = atomic_load_explicit(counter, memory_order_relaxed);
    atomic_store_explicit(counter, before + (size_t)change, memory_order_release);
}

static lw_request *first_in_queue(const lw_group *group)
{
    return group && group->queue ? LW_CONTAINER(group->queue, lw_request, turn_link) : NULL;
}

/* Returns the request that has its turn now, or NULL. */
static lw_request *finish(lw_request *request)
{
    lw_request *next = NULL;
    if (request->kind->start) {
        lw_cycle_remove(&request->group->queue, &request->turn_link);
        next = first_in_queue(request->group);
    }
    if (request->ownership == LW_FREED)
        lw_list_remove(&freed, &request->orphan_link);
    if (request->ownership != LW_OWNED)
        lw_list_append(&to_release, &request->orphan_link);
    atomic_store_explicit(&request->finished, true, memory_order_release);
    add(&lw_pending_count, -1);
    add(&lw_finished_count, 1);
    return next;
}

/* Advance a request, and those behind it in its group's queue, until one has to wait. */
static void run(lw_request *request)
{
    while (request) {
        request->awaited = request->kind->advance(request);
        if (request->awaited && lw_event_watch(request->awaited, request))
            return;
        if (!request->awaited && (request = finish(request)))
            request->kind->start(request, false);
    }
}

void lw_engine_submit(lw_request *request)
{
    atomic_init(&request->finished, false);
    request->ownership = LW_OWNED;
    request->awaited = NULL;
    lw_lock(&mutex);
    add(&lw_pending_count, 1);
    const bool has_turn = !request->kind->start || !request->group->queue;
    if (request->kind->start) {
        lw_cycle_append(&request->group->queue, &request->turn_link);
        if (has_turn)
            request->kind->start(request, true);
    }
    if (has_turn)
        run(request);
    if (lw_threaded && lw_engine_busy())
        pthread_cond_signal(&became_busy);
    lw_unlock(&mutex);
}

bool lw_has_queue(const lw_group *group)
{
    lw_lock(&mutex);
    const bool has_queue = first_in_queue(group);
    lw_unlock(&mutex);
    return has_queue;
}

static void release_orphan(lw_request *request)
{
    if (request->ownership == LW_FREED && lw_request_failed(request))
        lw_raise_for(request);
    request->kind->release(request);
}

/* A release may end a family, and so run the program's callbacks. That must happen with no lock. */
static void run_ready_and_unlock(void)
{
    for (lw_request *request; (request = lw_next_owner());)
        run(request);
    lw_list finished = to_release;
    to_release = (lw_list){0};
    lw_unlock(&mutex);
    while (finished.first) {
        lw_request *request = LW_CONTAINER(finished.first, lw_request, orphan_link);
        lw_list_remove(&finished, &request->orphan_link);
        release_orphan(request);
    }
}

static lw_request *running(lw_subject subject)
{
    lw_request *request = subject.group ? first_in_queue(subject.group) : subject.request;
    return request && request->awaited ? request : NULL;
}

/* While nothing is pending, only a blocking call has a subject, and no other thread touches that.
 */
bool lw_engine_poll(lw_subject subject, lw_effort effort, bool may_block)
{
    const bool busy = lw_engine_busy();
    if (busy)
        lw_lock(&mutex);
    lw_request *request = busy || !subject.group ? running(subject) : NULL;
    lw_error error;
    lw_clear_error(&error);
    const bool moved =
        lw_transport_poll(&error, request ? request->awaited : NULL, effort, may_block);
    if (error.code != LWGRP_SUCCESS && request)
        request->kind->interrupt(request, &error);
    if (busy)
        run_ready_and_unlock();
    return moved;
}

bool lw_engine_glance(lw_subject subject)
{
    lw_request *request = running(subject);
    lw_event *awaited = request->awaited;
    lw_error error;
    lw_clear_error(&error);
    const bool done = lw_event_done(awaited) || lw_transport_glance(&error, awaited);
    if (error.code != LWGRP_SUCCESS)
        request->kind->interrupt(request, &error);
    if (lw_happened.first)
        run_ready_and_unlock();
    return done;
}

bool lw_engine_describe(lw_subject subject, const char **function, char partner[LW_PARTNER_TEXT])
{
    lw_lock(&mutex);
    const lw_request *request = running(subject);
    if (request) {
        *function = request->function;
        request->kind->name_partner(request, partner);
    }
    lw_unlock(&mutex);
    return request;
}

bool lw_engine_interrupt(lw_request *request, const lw_error *cause)
{
    if (request->ownership == LW_SHARED_BY_ALL)
        return false;
    lw_lock(&mutex);
    request->status = MPI_STATUS_IGNORE;
    if (!lw_request_finished(request))
        request->kind->interrupt(request, cause);
    const bool waits = request->awaited;
    lw_unlock(&mutex);
    return waits;
}

void lw_engine_adopt_orphan(lw_request *request, bool is_abandoned)
{
    if (request->ownership == LW_SHARED_BY_ALL)
        return;
    lw_lock(&mutex);
    const bool finished = lw_request_finished(request);
    request->ownership = is_abandoned ? LW_ABANDONED : LW_FREED;
    request->status = MPI_STATUS_IGNORE;
    if (!finished && !is_abandoned)
        lw_list_append(&freed, &request->orphan_link);
    lw_unlock(&mutex);
    if (finished)
        release_orphan(request);
}

void lw_engine_cancel_freed(void)
{
    lw_lock(&mutex);
    for (lw_list_link *link = freed.first; link; link = lw_list_after(&freed, link)) {
        lw_request *request = LW_CONTAINER(link, lw_request, orphan_link);
        request->kind->cancel(request);
    }
    lw_unlock(&mutex);
}

bool lw_engine_has_freed(void)
{
    lw_lock(&mutex);
    const bool any = freed.first;
    lw_unlock(&mutex);
    return any;
}

void lw_engine_sleep(const atomic_bool *stop)
{
    pthread_mutex_lock(&mutex);
    while (!lw_engine_busy() && !*stop)
        pthread_cond_wait(&became_busy, &mutex);
    pthread_mutex_unlock(&mutex);
}

void lw_engine_wake(void)
{
    pthread_mutex_lock(&mutex);
    pthread_cond_signal(&became_busy);
    pthread_mutex_unlock(&mutex);
}
