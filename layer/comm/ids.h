/* The ids of the ranges and lists that the layer makes below a communicator's group.
 *
 * Messages never meet collectives, so the two uses may have the same numbers.
 */
#ifndef LAYER_COMM_IDS_H
#define LAYER_COMM_IDS_H

#include <lwgrp.h>

/* For messages: each id gives a space that the program's own receives cannot see. */
enum { NEIGHBOURHOOD_ID = 0 };

static inline int id_for_partitioned(unsigned number)
{
    return 1 + (int)(number % LWGRP_MAX_ID);
}

/* For collectives: the program's tag keeps apart the calls that threads make at once. */
enum { IDS_FOR_TAGS = (LWGRP_MAX_ID + 1) / 2 };

static inline int id_for_create_group(int tag)
{
    return tag % IDS_FOR_TAGS;
}

static inline int id_for_leaders(int tag)
{
    return IDS_FOR_TAGS + tag % IDS_FOR_TAGS;
}

#endif
