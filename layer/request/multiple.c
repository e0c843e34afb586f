/* MPI is given the array with nulls in the place of the light requests, so its indices are the
 * program's. The light results are then added to MPI's. */
#include "request/multiple.h"

#include "real_mpi.h"
#include "request/single.h"

#include <stdlib.h>

#ifdef HAS_REQUEST_GET_STATUS_ALL
#define REAL_TEST(set, which, ...) \
    ((set)->changed ? real_Test##which(__VA_ARGS__) : real_Request_get_status_##which(__VA_ARGS__))
#else
#define REAL_TEST(set, which, ...) real_Test##which(__VA_ARGS__)
#endif

/* MPI leaves the MPI_ERROR fields alone after a success. But its libraries set them in MPI_Waitall,
 * Open MPI does so in all such calls, and programs rely on that. */
#ifdef OPEN_MPI
enum { ALWAYS_SETS_ERRORS = true };
#else
enum { ALWAYS_SETS_ERRORS = false };
#endif

enum { SHORT_SET = 32 };

typedef struct {
    const char *function;
    int count;
    const MPI_Request *handles;
    MPI_Request *changed; /* as in the header */
    MPI_Request *real;    /* the array for MPI; NULL if that would have only nulls */
    int real_result;
    bool sets_errors;
    failure first;
    MPI_Request room[SHORT_SET];
} request_set;

static inline void count_call(void)
{
    if (may_advance())
        lwgrp_count_call();
}

static inline bool is_real(MPI_Request handle)
{
    return !is_light_request(handle) && handle != MPI_REQUEST_NULL;
}

/* Raises its own errors. */
static inline int open_set(request_set *set, const char *function, MPI_Request changed[], int count,
                           const MPI_Request handles[], bool has_outputs,
                           const MPI_Status *statuses)
{
    set->function = function;
    set->count = count;
    set->handles = handles;
    set->changed = changed;
    set->real = NULL;
    set->real_result = MPI_SUCCESS;
    set->sets_errors = ALWAYS_SETS_ERRORS;
    set->first.error = MPI_SUCCESS;
    if (!has_outputs || (!statuses && MPI_STATUSES_IGNORE != NULL)) {
        raise_on(NULL, function, refuse_null("an output"));
        return MPI_ERR_ARG;
    }
    int first_real = 0;
    while (first_real < count && !is_real(handles[first_real]))
        first_real++;
    if (first_real == count)
        return MPI_SUCCESS;
    set->real = count <= SHORT_SET ? set->room : malloc((size_t)count * sizeof(MPI_Request));
    for (int i = 0; set->real && i < count; i++)
        set->real[i] = is_real(handles[i]) ? handles[i] : MPI_REQUEST_NULL;
    return set->real ? MPI_SUCCESS : raise_on(NULL, function, refuse_for_memory());
}

/* `gives_statuses` says that a failure is MPI_ERR_IN_STATUS. */
static inline int close_set(request_set *set, bool gives_statuses)
{
    for (int i = 0; set->real && set->changed && i < set->count; i++)
        if (is_real(set->changed[i]))
            set->changed[i] = set->real[i];
    if (set->real && set->real != set->room)
        free(set->real);
    const int error = raise_failure(set->function, &set->first);
    if (error == MPI_SUCCESS)
        return set->real_result;
    return gives_statuses && set->first.comm ? MPI_ERR_IN_STATUS : error;
}

/* A stale handle counts as finished, so that the call gets to its error. */
static inline lwgrp_request_state state_at(const request_set *set, int i)
{
    if (!is_light_request(set->handles[i]))
        return LWGRP_INACTIVE;
    const lwgrp_request_state state =
        lwgrp_request_state_of(request_of((uintptr_t)set->handles[i]));
    return state == LWGRP_STALE || state == LWGRP_MATCHED ? LWGRP_FINISHED : state;
}

static inline int take_result(request_set *set, int i, MPI_Status *status)
{
    return set->changed ? complete_light(&set->changed[i], status, &set->first)
                        : look_at_light(set->handles[i], status, &set->first);
}

/* After a failure all statuses have their errors. The first `filled` of them are MPI's, or are
 * those of light requests that have succeeded. */
static inline void add_result(request_set *set, int i, MPI_Status *statuses, int place, int filled)
{
    if (statuses == MPI_STATUSES_IGNORE) {
        take_result(set, i, MPI_STATUS_IGNORE);
        return;
    }
    const int error = take_result(set, i, &statuses[place]);
    if (error != MPI_SUCCESS && !set->sets_errors) {
        for (int k = 0; k < filled; k++)
            statuses[k].MPI_ERROR = MPI_SUCCESS;
        set->sets_errors = true;
    }
    if (set->sets_errors)
        statuses[place].MPI_ERROR = error;
}

static void note_real_result(request_set *set, int result)
{
    set->real_result = result;
    set->sets_errors |= result != MPI_SUCCESS;
}

/* MPI has filled in all statuses if it has had a part. */
static inline int take_all(request_set *set, MPI_Status *statuses)
{
    const bool has_statuses = statuses != MPI_STATUSES_IGNORE;
    for (int i = 0; i < set->count; i++) {
        if (is_light_request(set->handles[i])) {
            add_result(set, i, statuses, i, set->count);
            continue;
        }
        if (has_statuses && !set->real)
            give_empty_status(&statuses[i]);
        if (has_statuses && set->sets_errors && set->real_result == MPI_SUCCESS)
            statuses[i].MPI_ERROR = MPI_SUCCESS;
    }
    return close_set(set, true);
}

/* Returns whether it has been completed. It then leaves the array for MPI. */
static bool test_real(request_set *set, int i, MPI_Status *statuses)
{
    MPI_Status *status = statuses == MPI_STATUSES_IGNORE ? MPI_STATUS_IGNORE : &statuses[i];
    int done = 0;
    const int error = real_Test(&set->real[i], &done, status);
    if (error != MPI_SUCCESS)
        set->real_result = MPI_ERR_IN_STATUS;
    if (statuses != MPI_STATUSES_IGNORE)
        status->MPI_ERROR = error;
    if (!done && error == MPI_SUCCESS)
        return false;
    if (is_real(set->changed[i]))
        set->changed[i] = set->real[i];
    set->real[i] = MPI_REQUEST_NULL;
    return true;
}

/* MPICH's MPI_Testall fails on requests of files and of persistent collectives, which its
 * MPI_Waitall takes. So each request is tested on its own. */
static void wait_for_all_real(request_set *set, MPI_Status *statuses)
{
    if (!must_poll()) {
        note_real_result(set, real_Waitall(set->count, set->real, statuses));
        return;
    }
    for (unsigned turns = 0, left = 1; left > 0; pause_polling(&turns)) {
        left = 0;
        for (int i = 0; i < set->count; i++)
            if (turns == 0 || set->real[i] != MPI_REQUEST_NULL)
                left += !test_real(set, i, statuses);
    }
    for (int i = 0; i < set->count; i++)
        set->real[i] = set->changed[i];
}

int wait_for_all(const char *function, int count, MPI_Request handles[], MPI_Status *statuses)
{
    request_set set;
    const int result = open_set(&set, function, handles, count, handles, true, statuses);
    if (result != MPI_SUCCESS)
        return result;
    set.sets_errors = true;
    count_call();
    if (set.real)
        wait_for_all_real(&set, statuses);
    return take_all(&set, statuses);
}

int test_all(const char *function, MPI_Request changed[], int count, const MPI_Request handles[],
             int *flag, MPI_Status *statuses)
{
    for (int i = 0; flag && i < count; i++) {
        if (is_light_request(handles[i]) && !test_light(handles[i])) {
            *flag = false;
            return MPI_SUCCESS;
        }
    }
    request_set set;
    const int result = open_set(&set, function, changed, count, handles, flag, statuses);
    if (result != MPI_SUCCESS)
        return result;
    count_call();
    *flag = true; /* NOLINT(clang-analyzer-core.NullDereference): open_set() has checked it */
    if (set.real)
        note_real_result(&set, REAL_TEST(&set, all, count, set.real, flag, statuses));
    return *flag || set.real_result != MPI_SUCCESS ? take_all(&set, statuses)
                                                   : close_set(&set, true);
}

/* The first light request that has finished, or the count. */
static inline int first_finished(const request_set *set, bool *has_active)
{
    for (int i = 0; i < set->count; i++) {
        const lwgrp_request_state state = state_at(set, i);
        if (state == LWGRP_FINISHED)
            return i;
        *has_active |= state == LWGRP_ACTIVE;
    }
    return set->count;
}

/* The work of lwgrp_progress() is bounded, so a long array needs several. */
static void advance_for(const request_set *set)
{
    enum { REQUESTS_A_CALL = 256 };
    if (!must_poll())
        count_call();
    for (int served = 0; served < set->count && must_poll(); served += REQUESTS_A_CALL)
        lwgrp_progress();
}

/* Between two tries of a wait. lwgrp's own wait serves if no request is MPI's. */
static void pause_for(const request_set *set, unsigned *turns)
{
    lwgrp_request room[SHORT_SET] = {0};
    lwgrp_request *active = NULL;
    if (!set->real)
        active =
            set->count <= SHORT_SET ? room : malloc((size_t)set->count * sizeof(lwgrp_request));
    if (!active) {
        pause_polling(turns);
        return;
    }
    for (int i = 0; i < set->count; i++)
        active[i] =
            is_light_request(set->handles[i]) ? request_of((uintptr_t)set->handles[i]) : NULL;
    lwgrp_request_await(set->count, active);
    if (active != room)
        free(active);
}

/* Returns the flag. As in MPI's libraries, the lowest index comes first. */
static inline bool try_any(request_set *set, int *index, MPI_Status *status)
{
    bool has_active = false;
    int flag = true;
    const int light = first_finished(set, &has_active);
    *index = MPI_UNDEFINED; /* NOLINT(clang-analyzer-core.NullDereference): it has been checked */
    if (set->real)
        set->real_result = REAL_TEST(set, any, light, set->real, index, &flag, status);
    if (*index != MPI_UNDEFINED || set->real_result != MPI_SUCCESS)
        return true;
    if (light < set->count) {
        take_result(set, *index = light, status);
        return true;
    }
    if (flag && !has_active)
        give_empty_status(status);
    return flag && !has_active;
}

int wait_for_any(const char *function, int count, MPI_Request handles[], int *index,
                 MPI_Status *status)
{
    request_set set;
    const int result = open_set(&set, function, handles, count, handles, index, status);
    if (result != MPI_SUCCESS)
        return result;
    count_call();
    for (unsigned turns = 0; !try_any(&set, index, status);)
        pause_for(&set, &turns);
    return close_set(&set, false);
}

int test_any(const char *function, MPI_Request changed[], int count, const MPI_Request handles[],
             int *index, int *flag, MPI_Status *status)
{
    request_set set;
    const int result = open_set(&set, function, changed, count, handles, index && flag, status);
    if (result != MPI_SUCCESS)
        return result;
    advance_for(&set);
    *flag = try_any(&set, index, status);
    return close_set(&set, false);
}

/* Returns the outcount. */
static inline int try_some(request_set *set, int indices[], MPI_Status *statuses)
{
    int found = MPI_UNDEFINED;
    if (set->real)
        note_real_result(set,
                         REAL_TEST(set, some, set->count, set->real, &found, indices, statuses));
    bool has_active = found != MPI_UNDEFINED;
    found = has_active ? found : 0;
    for (int i = 0; i < set->count; i++) {
        const lwgrp_request_state state = state_at(set, i);
        has_active |= state != LWGRP_INACTIVE;
        if (state == LWGRP_FINISHED) {
            add_result(set, i, statuses, found, found);
            indices[found++] = i;
        }
    }
    return has_active ? found : MPI_UNDEFINED;
}

int wait_for_some(const char *function, int count, MPI_Request handles[], int *outcount,
                  int indices[], MPI_Status *statuses)
{
    request_set set;
    const int result =
        open_set(&set, function, handles, count, handles, outcount && indices, statuses);
    if (result != MPI_SUCCESS)
        return result;
    count_call();
    int found = 0;
    for (unsigned turns = 0;
         (found = try_some(&set, indices, statuses)) == 0 && set.real_result == MPI_SUCCESS;)
        pause_for(&set, &turns);
    *outcount = found; /* NOLINT(clang-analyzer-core.NullDereference): open_set() has checked it */
    return close_set(&set, true);
}

int test_some(const char *function, MPI_Request changed[], int count, const MPI_Request handles[],
              int *outcount, int indices[], MPI_Status *statuses)
{
    request_set set;
    const int result =
        open_set(&set, function, changed, count, handles, outcount && indices, statuses);
    if (result != MPI_SUCCESS)
        return result;
    advance_for(&set);
    *outcount = try_some(&set, indices, statuses);
    return close_set(&set, true);
}
