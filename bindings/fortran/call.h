/* One call from Fortran: its error, and the memory that its converted arguments take. */
#ifndef LWF_CALL_H
#define LWF_CALL_H

#include <lwgrp.h>

#include <stdbool.h>
#include <stddef.h>

/* A converted argument. It lives until the operation has completed. */
typedef struct lwf_copy {
    struct lwf_copy *next;
    void (*give_back)(const struct lwf_copy *); /* writes the result to `original`; may be NULL */
    void *original;
    int n;
    max_align_t data[];
} lwf_copy;

/* TYPE(lwgrp_request). */
typedef struct {
    lwgrp_request handle;
    lwf_copy *copies;
} lwf_request;

typedef struct {
    const char *function;
    const lwgrp_comm *comm; /* NULL if the call has no group */
    lwf_request *request;   /* NULL unless the call starts an operation */
    lwf_copy *copies;
    int code;
    bool refused; /* by the binding, so the library must not be called */
} lwf_call;

static inline lwf_call lwf_open(const char *function, const lwgrp_comm *comm, lwf_request *request)
{
    if (request)
        *request = (lwf_request){LWGRP_REQUEST_NULL, NULL};
    return (lwf_call){function, comm, request, NULL, LWGRP_SUCCESS, false};
}

/* Fortran's null group is all zeros. */
static inline int lwf_size(const lwf_call *call)
{
    return call->comm->ring.group_size;
}

static inline bool lwf_is_root(const lwf_call *call, int root)
{
    return call->comm->ring.group_rank == root;
}

/* Record an error, unless there is one already. lwf_close() raises it. Returns NULL. */
__attribute__((cold, format(printf, 3, 4))) void *lwf_refuse(lwf_call *call, int code,
                                                             const char *format, ...);

/* Zeroed memory for a converted argument, or NULL if the call has been refused. */
lwf_copy *lwf_new_copy(lwf_call *call, size_t bytes);

/* Give back and free a list of copies. */
void lwf_release(lwf_copy *copies);

void lwf_close(lwf_call *call, int *ierror);

__attribute__((cold)) void lwf_note_error_of_library(void);

/* All that remains to do after a call that has converted nothing. */
static inline void lwf_return(int code, int *ierror)
{
    if (ierror)
        *ierror = code;
    if (code != LWGRP_SUCCESS)
        lwf_note_error_of_library();
}

/* For lwgrp_f08.f90: the message of the thread's latest error, with no null character. */
int lwf_error_length(void);
void lwf_copy_error(char *text);

#endif
