/* One send or one receive that is under way, in the form that both back ends share. */
#ifndef LW_TRANSPORT_TRANSFER_H
#define LW_TRANSPORT_TRANSFER_H

#include "base/lock.h"
#include "base/queues.h"
#include "data/copy.h"
#include "transport/envelope.h"
#include "transport/streaming.h"

#include <stdatomic.h>

/* It guards all of the transport. A thread that holds it takes no other lock but the pool's. */
extern pthread_mutex_t lw_transport_mutex;

/* The packed bytes of a send, or the room of a receive. */
typedef struct {
    char *buf;
    size_t bytes;
    /* Through shared memory only. If there is a kernel, buf gets the fold of operand and what
     * arrives. */
    lw_kernel *kernel;
    const char *operand;
    bool arrives_left; /* as the left operand */
    bool takes_less;   /* a receive that accepts a shorter message, and then shrinks to fit it */
} lw_payload;

/* The way that an envelope takes, as far as its receiver knows beforehand. */
typedef enum { LW_BY_PIPE, LW_BY_WIRE, LW_WITH_SELF, LW_FROM_ANYWHERE, LW_ROUTES } lw_route;

typedef struct lw_transfer {
    lw_queued entry; /* first, so that a pointer to it is one to the transfer */

    /* The poster fills in these. */
    lw_payload payload;
    struct lw_pipe *pipe;         /* NULL for a transfer through MPI */
    struct lw_endpoint *endpoint; /* NULL for one that has a channel in place of an envelope */
    lw_envelope envelope;         /* a receive's becomes that of its message */
    int address, channel;         /* with an envelope, the address may be MPI_ANY_SOURCE */
    bool receives;
    bool synchronous; /* a send by envelope that waits for its receive */

    /* The outcome, which may be read once `done` is set. */
    atomic_bool done;
    bool withdrawn;
    int result;    /* an MPI error code */
    size_t length; /* of the message that a receive has met, which may not be payload.bytes */

    void *owner;              /* if not NULL, the transfer joins lw_completed when it is done */
    struct lw_transfer *next; /* in one list at a time */
    uint64_t post;            /* while a matcher holds a receive, its number there; else 0 */
    lw_route route;
    union {
        struct {
            int stage;
            uint32_t offer; /* its number */
            size_t moved;
        } shared;
        struct {
            MPI_Comm comm; /* the poster fills in these three as well */
            MPI_Datatype type;
            MPI_Count count;
            MPI_Request request;
            struct lw_transfer *previous;   /* in the list of those that are polled, or NULL */
            struct lw_transfer *next_probe; /* the receive that starts to probe after this one */
            uint64_t *loans;                /* of the wire that has lent a send its tag */
            /* Unless NULL, this is called just before the transfer completes. */
            void (*release)(struct lw_transfer *transfer);
            bool probing, cancelled;
            bool adopted;   /* the request is the program's, and the payload is its status */
            bool offered;   /* a send by envelope that waits for an answer */
            uint32_t offer; /* the number of an unexpected one; see wire.c */
        } mpi;
    };
} lw_transfer;

/* Transfers in order, linked by `next`. */
typedef struct {
    lw_transfer *first, *last;
} lw_transfer_list;

static inline void lw_list_append(lw_transfer_list *list, lw_transfer *transfer)
{
    transfer->next = NULL;
    *(list->first ? &list->last->next : &list->first) = transfer;
    list->last = transfer;
}

static inline lw_transfer *lw_list_pop(lw_transfer_list *list)
{
    lw_transfer *first = list->first;
    if (first)
        list->first = first->next;
    return first;
}

/* Take out a transfer that the list holds. */
void lw_list_remove(lw_transfer_list *list, const lw_transfer *transfer);

/* The transfers with an owner that are done, and whose owners have not heard of it. */
extern lw_transfer_list lw_completed;

/* For the back ends, which must not touch the transfer again: another thread may free it. */
static inline void lw_transfer_complete(lw_transfer *transfer)
{
    if (transfer->owner)
        lw_list_append(&lw_completed, transfer);
    atomic_store_explicit(&transfer->done, true, memory_order_release);
}

static inline bool lw_transfer_done(const lw_transfer *transfer)
{
    return atomic_load_explicit(&transfer->done, memory_order_acquire);
}

static inline bool lw_room_takes(const lw_payload *room, size_t length)
{
    return room->takes_less ? length <= room->bytes : length == room->bytes;
}

/* Tell a receive the length of its message. Unless its payload then has just that length, the data
 * is dropped. */
static inline void lw_note_length(lw_transfer *receive, size_t length)
{
    receive->length = length;
    if (lw_room_takes(&receive->payload, length))
        receive->payload.bytes = length;
}

/* Whether a send by envelope must finish with no help from a receive. */
static inline bool lw_is_prompt(const lw_transfer *send)
{
    return !send->synchronous && lw_is_prompt_size(&send->envelope, send->payload.bytes);
}

/* Complete a receive that has met its message, whose data lies in the caller's own memory. */
static inline void lw_complete_with(lw_transfer *receive, const void *data)
{
    if (receive->length == receive->payload.bytes)
        lw_copy_bytes(receive->payload.buf, data, receive->length);
    lw_transfer_complete(receive);
}

/* Copy into or out of a ring. */
static inline void lw_copy_shared(char *to, const char *from, size_t bytes)
{
    if (bytes <= LW_FEW_BYTES)
        lw_copy_few_bytes(to, from, bytes);
    else
        lw_stream_copy(to, from, bytes);
}

/* Put bytes that have arrived at their offset in a receive's room. Prefetching helps only if they
 * lie in another core's cache. */
static inline void lw_payload_fill(const lw_payload *to, size_t at, const char *data, size_t bytes,
                                   bool prefetch)
{
    if (bytes == 0)
        return;
    char *out = to->buf + at;
    if (!to->kernel) {
        if (prefetch)
            lw_copy_shared(out, data, bytes);
        else
            memcpy(out, data, bytes);
        return;
    }
    const char *left = to->arrives_left ? data : to->operand + at;
    const char *right = to->arrives_left ? to->operand + at : data;
    if (bytes <= LW_FEW_BYTES || !prefetch)
        to->kernel(out, left, right, bytes);
    else
        lw_stream_fold(to->kernel, out, left, right, bytes);
}

#endif
