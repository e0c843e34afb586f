/* Making and freeing light communicators. After an error the new handle is MPI_COMM_NULL.
 *
 * A real parent must know its topology, and for all but MPI_Comm_idup and MPI_Comm_create_group it
 * must have its group. real/credit.c sees to both.
 */
#ifndef LAYER_MAKE_CONSTRUCTORS_H
#define LAYER_MAKE_CONSTRUCTORS_H

#include "comm/real.h"

/* `hints` may be MPI_INFO_NULL. */
int light_dup(communicator *parent, MPI_Info hints, MPI_Comm *made);
int light_idup(communicator *parent, MPI_Info hints, MPI_Comm *made, MPI_Request *handle);

int light_split(communicator *parent, int color, int key, MPI_Comm *made);
int light_create(communicator *parent, MPI_Group members, MPI_Comm *made);
int light_create_group(communicator *parent, MPI_Group members, int tag, MPI_Comm *made);

/* Local: a group of some of a communicator's members, for a call that involves only those. The tag
 * keeps apart the calls that threads make at once. A caller that is not listed gets the null group.
 */
int list_ranks(communicator *parent, int count, const int ranks[], const char *purpose, int tag,
               lwgrp_comm *list);

/* The first `size` members, in their order and with no attributes. The others get MPI_COMM_NULL. */
int take_first_members(communicator *parent, int size, MPI_Comm *made);

/* Give a new communicator its hints, and free it if that fails. */
int add_hints_to_new(MPI_Info hints, MPI_Comm *made);

/* Free a communicator that the program has not seen. It may be MPI_COMM_NULL. */
void discard_new(MPI_Comm *made);

int light_free(communicator *comm, MPI_Comm *handle);
int light_disconnect(communicator *comm, MPI_Comm *handle);

#endif
