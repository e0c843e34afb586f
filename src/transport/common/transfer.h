/* One send or one receive that is under way. */
#ifndef LW_TRANSPORT_COMMON_TRANSFER_H
#define LW_TRANSPORT_COMMON_TRANSFER_H

#include "data/type.h"
#include "transport/common/event.h"
#include "transport/common/payload.h"
#include "transport/common/record.h"
#include "util/queues.h"

/* What the poster of a transfer does until it is done. */
typedef enum {
    LW_LEAVES,    /* it may return to the program, so a send must need no more help from it */
    LW_WAITS,     /* it stays in the library */
    LW_WAITS_ONLY /* it has no other thread and no other work, so a receive may block it at once */
} lw_attention;

/* What a transfer is waiting for, and so where it is kept. */
typedef enum {
    LW_UNPOSTED,
    LW_MATCHING,    /* a message: in the matcher */
    LW_OFFERED,     /* an answer: in its node's `offers` */
    LW_STREAMING,   /* room for its pieces: in its pipe's `outflows` */
    LW_RECEIVING,   /* pieces: its inflow is in a list of its pipe's */
    LW_WITH_MPI,    /* the end of its MPI request */
    LW_MPI_MATCHES, /* the same, for a receive that MPI has by its alias */
    LW_CANCELLING,  /* the same, after MPI has been asked to take that back */
    LW_PROBING,     /* a message on its tag */
    LW_PAUSED,      /* the guard against floods */
    LW_SELF_OFFERED /* a receive of the caller's own */
} lw_stage;

/* A request of MPI's; see mpi/request.h. */
typedef struct lw_mpi_request {
    MPI_Request handle;
    void (*end)(struct lw_mpi_request *request, int result, const MPI_Status *status);
    /* While this is set there is no handle yet, and it is called in place of a test. */
    bool (*probe)(struct lw_mpi_request *request);
    lw_list *list; /* that it is watched in, or NULL */
    lw_list_link link;
} lw_mpi_request;

/* The receiving end of a stream; see shared/stream.h. */
typedef struct {
    lw_queued entry;
    lw_list_link link;
    lw_list *list;               /* that it is in, or NULL */
    struct lw_transfer *receive; /* NULL while the message is unexpected */
    const lw_payload *room;      /* NULL if the data is dropped */
    lw_announcement about;
    size_t streamed, filled; /* bytes that have come as pieces, and those in the room */
    bool may_pull, is_counted_as_taken, has_ended;
} lw_inflow;

/* Its sending end. */
typedef struct {
    size_t streamed, piece;
    uint32_t number;
    bool offered;
    _Atomic uint64_t ticket; /* not 0 while the receiver may pull */
} lw_outflow;

/* Data as a message of MPI's; see mpi/data.h. */
typedef struct {
    MPI_Comm comm;
    MPI_Datatype type;
    MPI_Count count;
    lw_mpi_request request;
    char *staging; /* a pooled block of `count` bytes that stands in for the payload, or NULL */
    MPI_Request following;          /* to wait for after `request`, or MPI_REQUEST_NULL */
    size_t *listeners;              /* a count that it has raised until its end, or NULL */
    struct lw_transfer *next_probe; /* the receive that starts to probe after this one */
} lw_mpi_transfer;

/* See mpi/guard.h. */
typedef struct {
    uint64_t receiver;
    double since;
} lw_pause_for_marker;

enum { LW_NO_CHANNEL = -1 };

typedef struct lw_transfer {
    lw_event event; /* the poster clears it, and sets its pipe */

    /* The poster fills in these too. */
    lw_payload payload;
    struct lw_endpoint *endpoint; /* NULL for a direct one, which MPI matches by its channel */
    lw_envelope envelope;         /* a receive's becomes that of its message */
    int channel;                  /* a short name for the envelope, or LW_NO_CHANNEL */
    int address;                  /* of the other member, or MPI_ANY_SOURCE */
    lw_attention attention;
    bool receives;
    bool synchronous;     /* a send that waits for its receive */
    bool uses_alias;      /* it may, if it goes through MPI */
    bool context_recurs;  /* its group may be made again, once it has been freed */
    const lw_data *typed; /* the same data as MPI may take it, if that has holes, or NULL */
    struct lw_multicast *multicast; /* that a send through a pipe belongs to, or NULL */

    /* The rest of the outcome. */
    bool withdrawn;
    size_t length; /* of the message that a receive has met, which may not be payload.bytes */

    lw_stage stage;
    uint64_t post;     /* a receive's place in the order of the matcher */
    lw_queued entry;   /* in one table at a time */
    lw_list_link link; /* in one list at a time */
    union {
        lw_inflow inflow;                 /* LW_RECEIVING */
        lw_outflow outflow;               /* LW_OFFERED and LW_STREAMING */
        lw_mpi_transfer mpi;              /* from LW_WITH_MPI to LW_PROBING */
        lw_pause_for_marker pause;        /* LW_PAUSED */
        struct lw_unexpected *self_offer; /* LW_SELF_OFFERED */
    };
} lw_transfer;

static inline bool lw_transfer_done(const lw_transfer *transfer)
{
    return lw_event_done(&transfer->event);
}

static inline void lw_transfer_complete(lw_transfer *transfer)
{
    lw_event_complete(&transfer->event, MPI_SUCCESS);
}

/* The first transfer of a list that is not empty. */
static inline lw_transfer *lw_first_transfer(const lw_list *list)
{
    return LW_CONTAINER(list->first, lw_transfer, link);
}

static inline lw_record_parts lw_whole_record(const lw_transfer *send)
{
    return (lw_record_parts){LW_WHOLE, send->envelope, send->payload.buf, send->payload.bytes};
}

#endif
