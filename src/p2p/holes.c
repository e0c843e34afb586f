#include "p2p/holes.h"

struct lw_holes {
    size_t bytes; /* of this block */
    lw_rows rows;
    lw_data data;
    MPI_Datatype held_type; /* of a pending receive, or MPI_DATATYPE_NULL */
    max_align_t packed[];
};

lw_holes *lw_prepare_holes(lw_error *error, const lw_message_args *args, lw_transfer *t)
{
    const lw_data data = {args->buf, args->count, *args->type};
    lw_rows rows;
    const bool has_rows = (t->receives || (t->attention != LW_LEAVES && t->event.pipe)) &&
                          lw_find_rows(error, &data, &rows);
    /* The packed room of a receive ends with a spare element. */
    const size_t room = has_rows ? 0 : args->bytes + (t->receives ? data.type.size : 0);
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
    if (!has_rows && !t->receives)
        lw_copy_data(error, lw_endpoint_loopback(t->endpoint), &packed, &data);
    else if (!has_rows && t->attention == LW_LEAVES &&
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
    if (!receive->payload.rows)
        lw_unpack_prefix(&error, lw_endpoint_loopback(receive->endpoint), &holes->data, packed,
                         receive->length, packed + lw_bytes(&holes->data));
    receive->event.result = error.code;
}

void lw_free_holes(lw_holes *holes)
{
    lw_release_type(holes->held_type);
    lw_pool_give(holes, holes->bytes);
}
