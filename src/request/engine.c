/* The transport watches one event for each request that is running, and hands the request back when
 * that is done. So the engine keeps no list that it must search.
 */
#include "request/engine.h"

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

static void count_finished_part(lw_compound *whole, const lw_request *part)
{
    if (whole->request.error == LWGRP_SUCCESS)
        whole->request.error = part->error;
    whole->unfinished--;
}

/* A compound finishes with its last part. Another thread may free each as soon as it has finished.
 */
static inline void mark_finished(lw_request *request)
{
    while (request) {
        lw_compound *whole = request->whole;
        if (request->ownership == LW_FREED)
            lw_list_remove(&freed, &request->orphan_link);
        if (request->ownership != LW_OWNED)
            lw_list_append(&to_release, &request->orphan_link);
        if (whole)
            count_finished_part(whole, request);
        lw_set_state(request, LWGRP_FINISHED);
        request = whole && whole->unfinished == 0 && !whole->is_open ? &whole->request : NULL;
    }
    add(&lw_finished_count, 1);
}

/* Returns the request that has its turn now, or NULL. */
static lw_request *finish(lw_request *request)
{
    lw_request *next = NULL;
    if (request->kind->take_turn) {
        lw_cycle_remove(&request->group->queue, &request->turn_link);
        next = first_in_queue(request->group);
    }
    mark_finished(request);
    add(&lw_pending_count, -1);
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
            request->kind->take_turn(request, false);
    }
}

void lw_engine_submit(lw_request *request)
{
    lw_lock(&mutex);
    add(&lw_pending_count, 1);
    const bool has_turn = !request->kind->take_turn || !request->group->queue;
    if (request->kind->take_turn) {
        lw_cycle_append(&request->group->queue, &request->turn_link);
        if (has_turn)
            request->kind->take_turn(request, true);
    }
    if (has_turn)
        run(request);
    if (lw_threaded && lw_engine_busy())
        pthread_cond_signal(&became_busy);
    lw_unlock(&mutex);
}

void lw_engine_add_part(lw_compound *whole, lw_request *part)
{
    lw_lock(&mutex);
    part->whole = whole;
    part->next_part = NULL;
    *(whole->first_part ? &whole->last_part->next_part : &whole->first_part) = part;
    whole->last_part = part;
    if (!whole->awaited_part)
        whole->awaited_part = part;
    whole->unfinished++;
    if (lw_state_of(part) == LWGRP_FINISHED)
        count_finished_part(whole, part);
    lw_unlock(&mutex);
}

static void close_compound(lw_compound *compound)
{
    const bool was_open = compound->is_open;
    compound->is_open = false;
    if (was_open && compound->unfinished == 0)
        mark_finished(&compound->request);
}

void lw_engine_close(lw_compound *compound)
{
    lw_lock(&mutex);
    close_compound(compound);
    lw_unlock(&mutex);
}

bool lw_has_queue(const lw_group *group)
{
    lw_lock(&mutex);
    const bool has_queue = first_in_queue(group);
    lw_unlock(&mutex);
    return has_queue;
}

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
        lw_release_request(request);
    }
}

/* The request whose event a subject is waiting for, or NULL. */
static lw_request *running(lw_subject subject)
{
    lw_request *request = subject.group ? first_in_queue(subject.group) : subject.request;
    while (request && request->kind->is_compound) {
        lw_request **part = &((lw_compound *)request)->awaited_part;
        while (*part && lw_state_of(*part) == LWGRP_FINISHED)
            *part = (*part)->next_part;
        request = *part;
    }
    if (request && request->kind->take_turn)
        request = first_in_queue(request->group);
    return request && request->awaited ? request : NULL;
}

/* While nothing is pending, no other thread touches the request of a blocking call. */
bool lw_engine_poll(lw_subject subject, lw_effort effort)
{
    const bool busy = lw_engine_busy();
    if (busy)
        lw_lock(&mutex);
    lw_request *request =
        busy || (subject.request && subject.request->kind->is_on_stack) ? running(subject) : NULL;
    lw_error error;
    lw_clear_error(&error);
    const bool moved = lw_transport_poll(&error, request ? request->awaited : NULL, effort);
    if (error.code != LWGRP_SUCCESS && request)
        request->kind->interrupt(request, &error);
    if (busy)
        run_ready_and_unlock();
    return moved;
}

bool lw_engine_glance(lw_subject subject)
{
    lw_request *request = running(subject);
    if (!request)
        return false;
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
    lw_lock(&mutex);
    if (lw_state_of(request) == LWGRP_ACTIVE)
        request->kind->interrupt(request, cause);
    if (request->kind->is_compound)
        close_compound((lw_compound *)request);
    const bool may_end = request->kind->is_compound || (request->group && request->awaited);
    lw_unlock(&mutex);
    return may_end;
}

void lw_engine_cancel(lw_request *request)
{
    lw_lock(&mutex);
    request->is_cancelled_send = request->kind->cancel(request);
    lw_unlock(&mutex);
}

void lw_engine_adopt_orphan(lw_request *request, lw_ownership ownership)
{
    lw_drop_handle(request);
    lw_lock(&mutex);
    if (request->kind->is_compound)
        close_compound((lw_compound *)request);
    const bool is_active = lw_state_of(request) == LWGRP_ACTIVE;
    request->ownership = ownership;
    if (is_active && ownership == LW_FREED)
        lw_list_append(&freed, &request->orphan_link);
    lw_unlock(&mutex);
    if (!is_active)
        lw_release_request(request);
}

void lw_engine_cancel_freed(void)
{
    lw_lock(&mutex);
    for (lw_list_link *link = freed.first; link; link = lw_list_after(&freed, link)) {
        lw_request *request = LW_CONTAINER(link, lw_request, orphan_link);
        if (request->kind->cancel)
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
