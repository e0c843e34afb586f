#include "p2p/holes.h"
#include "data/known.h"
#include "transport/mpi/data.h"

struct lw_holes {
    size_t bytes; /* of this block */
    lw_rows rows;
    lw_data data;
    MPI_Datatype held_type; /* of a pending receive, or MPI_DATATYPE_NULL */
    max_align_t packed[];
};

/* Whether the data will go through MPI as a message of its own, or may come so. */
static bool may_be_typed(const lw_transfer *t)
{
    return !t->event.pipe && t->address != t->endpoint->address &&
           t->payload.bytes > LW_LONGEST_ON_WIRE && lw_has_members_beyond_node(t->endpoint) &&
           (LW_MPI_UNPACKS || !t->receives);
}

/* A sender that leaves cannot write pieces later, and its rows cannot be pulled. So its data must
 * be short enough to be written at once. If it finds no room, it goes through MPI. */
static bool may_be_rows(const lw_transfer *t)
{
    return t->receives ||
           (t->event.pipe && (t->attention != LW_LEAVES ||
                              (!t->synchronous && t->payload.bytes <= lw_limit(LW_SHARED_EAGER))));
}

lw_holes *lw_prepare_holes(lw_error *error, const lw_message_args *args, lw_transfer *t)
{
    const lw_data data = {args->buf, args->count, *args->type};
    lw_rows rows;
    const bool has_rows = may_be_rows(t) && lw_find_long_rows(error, &data, &rows);
    /* The packed room of a receive ends with a spare element. */
    const bool is_typed = may_be_typed(t) || (has_rows && !t->receives);
    const bool is_packed = !has_rows && (t->receives || !is_typed);
    const size_t room = is_packed ? args->bytes + (t->receives ? data.type.size : 0) : 0;
    lw_holes *holes = lw_pool_take(error, sizeof *holes + room);
    if (!holes)
        return NULL;
    holes->bytes = sizeof *holes + room;
    holes->data = data;
    holes->held_type = MPI_DATATYPE_NULL;
    if (has_rows)
        holes->rows = rows;
    const lw_data packed = lw_packed(holes->packed, args->bytes);
    t->payload.buf = has_rows ? lw_first_row(&data) : packed.buf;
    t->payload.rows = has_rows ? &holes->rows : NULL;
    t->typed = is_typed ? &holes->data : NULL;
    if (is_packed && !t->receives)
        lw_copy_data(error, lw_endpoint_loopback(t->endpoint), &packed, &data);
    else if (t->receives && (is_packed || is_typed) && t->attention == LW_LEAVES &&
             lw_hold_type(error, &holes->data.type.handle))
        holes->held_type = holes->data.type.handle;
    if (error->code == LWGRP_SUCCESS)
        return holes;
    lw_free_holes(holes);
    return NULL;
}

void lw_unpack_holes(lw_holes *holes, lw_transfer *receive)
{
    char *packed = (char *)holes->packed;
    lw_error error;
    lw_clear_error(&error);
    if (receive->payload.buf == packed)
        lw_unpack_prefix(&error, lw_endpoint_loopback(receive->endpoint), &holes->data, packed,
                         receive->length, packed + lw_bytes(&holes->data));
    receive->event.result = error.code;
}

void lw_free_holes(lw_holes *holes)
{
    lw_release_type(holes->held_type);
    lw_pool_give(holes, holes->bytes);
}
