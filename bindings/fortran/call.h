/* One call from Fortran: its error, and the memory that its converted arguments take. */
#ifndef LWF_CALL_H
#define LWF_CALL_H

#include <lwgrp.h>

#include <stdbool.h>
#include <stddef.h>

/* A converted argument. It lives until the operation has completed. */
typedef struct lwf_copy {
    struct lwf_copy *next;
    void (*give_back)(struct lwf_copy *); /* writes the result to `original`; may be NULL */
    void *original;
    int n;
    bool on_heap;
    max_align_t data[];
} lwf_copy;

enum { LWF_SCRATCH_BYTES = 512 };

typedef struct {
    const char *function;
    const lwgrp_comm *comm; /* NULL if the call has no group */
    lwf_copy *copies;
    int code;
    bool refused; /* by the binding, so the library must not be called */
    bool starts;  /* an operation that outlives the call */
    size_t scratch_left;
    _Alignas(max_align_t) char scratch[LWF_SCRATCH_BYTES]; /* for a blocking call's first copies */
} lwf_call;

static inline void lwf_open(lwf_call *call, const char *function, const lwgrp_comm *comm,
                            bool starts)
{
    call->function = function;
    call->comm = comm;
    call->copies = NULL;
    call->code = LWGRP_SUCCESS;
    call->refused = false;
    call->starts = starts;
    call->scratch_left = starts ? 0 : LWF_SCRATCH_BYTES;
}

/* Fortran's null group is all zeros. */
static inline int lwf_size(const lwf_call *call)
{
    return call->comm->ring.group_size;
}

static inline int lwf_rank(const lwf_call *call)
{
    return call->comm->ring.group_rank;
}

/* Record an error, unless there is one already. lwf_close() raises it. Returns NULL. */
__attribute__((cold, format(printf, 3, 4))) void *lwf_refuse(lwf_call *call, int code,
                                                             const char *format, ...);

/* Memory for the C form of `n` items of `size` bytes. It is NULL if the call has been refused, and
 * if `n` is not positive. The library reports a negative `n`.
 */
void *lwf_convert(lwf_call *call, int n, size_t size, void *original, void (*giver)(lwf_copy *));

/* Give back and free a list of copies. */
void lwf_release(lwf_copy *copies);

/* After a call that starts an operation: its request takes over the copies, unless it is null. */
void lwf_keep_copies(lwf_call *call, lwgrp_request request);

__attribute__((cold)) void lwf_raise_refusal(const lwf_call *call);

/* All that remains to do after a call that has converted nothing. */
static inline void lwf_return(int code, int *ierror)
{
    if (ierror)
        *ierror = code;
}

static inline void lwf_close(lwf_call *call, int *ierror)
{
    if (call->copies)
        lwf_release(call->copies);
    if (call->refused)
        lwf_raise_refusal(call);
    if (ierror)
        *ierror = call->code;
}

/* For lwgrp_f08.f90: the message of the thread's latest error, with no null character. */
int lwf_error_length(void);
void lwf_copy_error(char *text);

#endif
