/* The two sides of a gather, a scatter or an alltoall, whose datatypes may differ. */
#ifndef LWPY_OWN_BLOCK_H
#define LWPY_OWN_BLOCK_H

#include "call.h"

/* False for two types of numbers too, which lwpy_share_type() then accepts or refuses. */
bool lwpy_has_two_types(const lwpy_buffer *send, const lwpy_buffer *recv);

/* Check that the caller's block has one size on both sides. */
bool lwpy_check_own_block(const lwpy_call *call, const lwpy_buffer *send, const lwpy_buffer *recv,
                          bool may_leave_room);

#define LWPY_BLOCKS(buffer, form)                                                 \
    (&(lwgrp_blocks){form, (buffer)->data, (buffer)->count, (buffer)->type, NULL, \
                     (buffer)->counts, NULL, (buffer)->displs, (buffer)->types})

#endif
