/* A pipe: all records between the caller and one other member of its node, in order.
 *
 * A record goes through the ring for its direction. If that is full, it takes a *detour* over the
 * wire, so a writer never has to wait for its reader. The writer counts its detours where the
 * reader can see that, and puts the count in the ring before its next record there:
 *
 *     ring:  a  b                DETOURS(2)  e
 *     wire:        c  d
 *
 * The reader takes c once it has read the ring as far as it can, and passes DETOURS(2) once it has
 * taken two records from the wire.
 */
#ifndef LW_TRANSPORT_SHARED_PIPE_H
#define LW_TRANSPORT_SHARED_PIPE_H

#include "base/settings.h"
#include "transport/common/counters.h"
#include "transport/mpi/wire.h"
#include "transport/shared/bypass.h"
#include "transport/shared/cells.h"
#include "transport/shared/doorbell.h"

#include <sys/types.h>

typedef struct lw_node lw_node;

typedef struct lw_pipe {
    lw_ring_end out, in;
    lw_button button;         /* the caller's, on the other member's doorbell */
    size_t longest_in_ring;   /* of a message's data */
    bool is_far;              /* the other member is in another domain */
    uint32_t detours, marked; /* that the caller has made, and has counted in the ring */
    uint32_t detours_read;    /* of the other member's */
    uint32_t takens_read;     /* the other member's TAKEN records; see stream.h */
    int address;              /* of the other member */
    size_t
        collective_messages; /* receives and unexpected messages of collectives, in the matcher */
    size_t needs;            /* how many transfers and streams need this pipe to be polled */
    bool polled;
    lw_list_link link;
    lw_node *node;
    lw_cell *cells;    /* the other member's */
    lw_cell_user user; /* of the caller's cells */
    uint64_t watched;  /* how many records had been read at the doorbell's last watch */
    int domain;        /* the first address in the other member's */

    lw_list outflows, pullable, answers; /* see outflow.c and inflow.c */
    double full_since, quiet_since;      /* of the ring out and the ring in, or 0 */
    uint64_t seen_read; /* how much the other member had read when its ring was found full */
    size_t stored;      /* unexpected messages that count as a flood */
    bool holds_back;    /* the other member has been asked to */
    pid_t process;      /* the other member's */
    lw_bypass bypass;
} lw_pipe;

/* The members of a family that share memory with the caller, and a pipe to each. */
struct lw_node {
    int members, own;
    int first_address;
    unsigned consecutive; /* how many members there are, or 0 if their addresses have gaps */
    struct lw_endpoint *endpoint;
    const lw_wire *wire;
    char *memory;
    size_t part_bytes; /* of that, for each member */
    int domains;
    lw_doorbell doorbell;
    lw_cell_pool pool;
    size_t stored_bytes; /* of all pipes' `stored` */
    bool can_pull;
    uint64_t secret; /* that all members know; see pull.h */
    uint32_t streams;
    lw_queues offers;  /* the caller's that are not done, by number */
    lw_queues inflows; /* that have not ended, by sender and number */
    lw_pipe
        pipes[]; /* in the order of addresses; the caller's own has only its address and domain */
};

/* Longer data goes in pieces, which both members copy at once. */
enum { LW_LONGEST_WHOLE = 4096 };

/* Give a pipe its two new rings, of ring_bytes each. */
void lw_pipe_open(lw_pipe *pipe, char *out, char *in, size_t ring_bytes);

/* The pipes that may have needs. A poll takes out those that have none. */
extern lw_list lw_polled_pipes;

static inline void lw_pipe_add_need(lw_pipe *pipe)
{
    pipe->needs++;
    if (!pipe->polled)
        lw_list_append(&lw_polled_pipes, &pipe->link);
    pipe->polled = true;
}

static inline void lw_pipe_stop_polling(lw_pipe *pipe)
{
    if (pipe->polled)
        lw_list_remove(&lw_polled_pipes, &pipe->link);
    pipe->polled = false;
}

/* These are added to the kind of a record. The first says that it has its envelope before its body;
 * otherwise a channel stands in the header as the record's number, and so saves the envelope. The
 * second says that its body is an lw_cell_part. */
enum { LW_WITH_ENVELOPE = 16, LW_IN_CELL = 32 };

/* What a record in a ring says of itself. The envelope is NULL if the number is all it needs. */
typedef struct {
    lw_record_kind kind;
    const lw_envelope *envelope;
    uint32_t number;
} lw_label;

static inline lw_label lw_label_of(const lw_record_parts *record, int channel)
{
    const bool needs_envelope = lw_opens_message(record->kind) && channel == LW_NO_CHANNEL;
    return (lw_label){record->kind, needs_envelope ? &record->envelope : NULL, (uint32_t)channel};
}

/* Copy data into a ring or a cell. Returns whether it is in the caches. */
static inline bool lw_pipe_fill(lw_pipe *pipe, char *room, const void *data, size_t bytes)
{
    if (bytes > LW_FEW_BYTES && bytes >= lw_limit(LW_SHARED_BYPASS))
        return !lw_copy_or_bypass(&pipe->bypass, room, data, bytes);
    lw_copy_shared(room, data, bytes);
    return true;
}

/* Put a record in the ring, unless that is full. All detours must have been counted there. `form`
 * is LW_IN_CELL or 0. */
static inline bool lw_pipe_put_as(lw_pipe *pipe, unsigned form, lw_label label, const void *body,
                                  size_t bytes)
{
    const size_t front = label.envelope ? sizeof *label.envelope : 0;
    char *room = lw_ring_reserve(&pipe->out, front + bytes);
    if (!room)
        return false;
    if (label.envelope)
        memcpy(room, label.envelope, sizeof *label.envelope);
    lw_pipe_fill(pipe, room + front, body, bytes);
    lw_ring_publish(&pipe->out, label.kind + form + (label.envelope ? LW_WITH_ENVELOPE : 0),
                    front + bytes, label.number);
    lw_press(pipe->button);
    lw_counters.records++;
    if (form != LW_IN_CELL && (label.kind == LW_WHOLE || label.kind == LW_PIECE))
        lw_counters.written += bytes;
    return true;
}

static inline bool lw_pipe_put(lw_pipe *pipe, lw_label label, const void *body, size_t bytes)
{
    return lw_pipe_put_as(pipe, 0, label, body, bytes);
}

/* The same with the data in one of the pipe's cells, unless it can get none. */
bool lw_pipe_put_in_cell(lw_pipe *pipe, lw_label label, const void *data, size_t bytes,
                         lw_demand demand);

/* Whether the ring has room for a record that names a cell. */
static inline bool lw_pipe_has_slot(lw_pipe *pipe)
{
    return lw_ring_reserve(&pipe->out, 0);
}

static inline void lw_count_as_read(const lw_pipe *pipe, size_t bytes)
{
    lw_counters.read[pipe->is_far] += bytes;
}

/* Whether the ring has room for a record with this body, and for a count of detours before it. As
 * much again may be lost at the end of the ring. */
static inline bool lw_pipe_has_room(lw_pipe *pipe, size_t bytes)
{
    return lw_ring_has_room(&pipe->out, 2, 2 * (sizeof(lw_envelope) + bytes));
}

/* For a writer that has found no room: whether its reader has read nothing for a while. */
bool lw_reader_has_stopped(lw_pipe *pipe);

/* Put the count of detours in the ring, if there are new ones. The ring has room for it. */
void lw_mark_detours(lw_pipe *pipe);

/* Call this after each record that has gone over the wire, with the pipe's stamp. */
void lw_count_detour(lw_pipe *pipe);

/* Write a record through the ring if that has room. Otherwise the second takes a detour. The
 * channel may be LW_NO_CHANNEL. */
bool lw_pipe_try_ring(lw_pipe *pipe, const lw_record_parts *record, int channel);
bool lw_pipe_write(lw_error *error, lw_pipe *pipe, const lw_record_parts *record, int channel);

/* The header of the next record in the ring, or 0 if none has come or a detour comes first. */
static inline lw_header lw_pipe_peek(const lw_pipe *pipe)
{
    const lw_header header = lw_ring_peek(&pipe->in);
    const bool is_held_up =
        lw_header_kind(header) == LW_DETOURS && lw_header_number(header) != pipe->detours_read;
    return is_held_up ? 0 : header;
}

/* What a record from the wire must be stamped with, if it is from the other end of a pipe, or from
 * beyond the node if that is NULL. MPI may deliver an earlier family's records too. */
static inline uint32_t lw_stamp_of(const lw_pipe *pipe)
{
    return pipe ? (uint32_t)pipe->node->secret | 1 : 0;
}

static inline void lw_count_detour_as_read(lw_pipe *pipe)
{
    atomic_store_explicit(&pipe->in.notes->detours_read, ++pipe->detours_read,
                          memory_order_relaxed);
}

/* Whether the other member has made a detour that the caller has not read. */
static inline bool lw_detour_is_due(const lw_pipe *pipe)
{
    return atomic_load_explicit(&pipe->in.notes->detours, memory_order_acquire) !=
           pipe->detours_read;
}

#endif
