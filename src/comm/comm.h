/* Calls on an lwgrp_comm, and the making of one. */
#ifndef LW_COMM_COMM_H
#define LW_COMM_COMM_H

#include "base/leaks.h"
#include "call/arguments.h"

#include <lwgrp/comm.h>

/* Open a blocking call, or a non-blocking one. Both return call. */
lw_call *lw_on_comm(lw_call *call, const char *function, const lwgrp_comm *comm);
lw_call *lw_start_on_comm(lw_call *call, const char *function, const lwgrp_comm *comm,
                          lwgrp_request *request);

lwgrp_comm lw_null_comm(void);

/* Make a constructor's output null, once its inputs have been read. Returns whether to go on. */
bool lw_clear_output(lw_call *call, const char *name, lwgrp_comm *out);

/* Make a new group in `out`, at a place on the view's communicator, unless the place is empty. The
 * index may be NULL. This takes it over, even if it fails. */
bool lw_make_comm(lw_error *error, const lw_view *view, lw_group_kind kind, lw_family *family,
                  int channel, const lw_place *place, lw_index *index, lwgrp_comm *out);

/* Say where a group was made that may be null. `site` is NULL without LWGRP_CHECK. */
static inline void lw_note_site(const lwgrp_comm *made, lw_site *site)
{
    if (site && made->group) {
        made->group->site = site;
        lw_count_made(site);
    }
}

/* Give levels to a group that has just been made, unless it is null. If that fails, it is freed. */
void lw_give_levels(lw_error *error, const lw_tiers *tiers, lwgrp_comm *out);

/* Make `out` a second handle to `comm`, and close the call. */
int lw_copy_comm(lw_call *call, const lwgrp_comm *comm, lwgrp_comm *out);

bool lw_check_indexed(lw_call *call);

/* Split the call's group, and leave the call open. */
void lw_split_by_colour(lw_call *call, int color, int key, lwgrp_comm *out);
void lw_split_by_string(lw_call *call, const char *string, int key, lwgrp_comm *out);

/* A group that a collective call is making, from the choice of its channel on. */
typedef struct {
    lw_group *parent;
    lw_family *family;
    lw_peer self;
    lw_context context;  /* see comm/naming.h */
    lw_handler *handler; /* a hold on the one that the parent had at the call */
    lw_site *site;
    lwgrp_comm *out;
} lw_pending_group;

/* Take a channel for a child of the call's group. lw_finish_group() must follow if this succeeds.
 */
bool lw_reserve_channel(lw_call *call, lw_pending_group *pending, lwgrp_comm *out);

/* Make the group, unless there was an error or the place is empty. `unknown` says that no other
 * member has heard of the channel. If no group is made, it can then be used again. */
void lw_finish_group(lw_error *error, const lw_view *parent, const lw_pending_group *pending,
                     const lw_place *place, lw_index *index, bool unknown);

#endif
