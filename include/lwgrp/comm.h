/** @file
 * lwgrp_comm, the group that most programs use, and the ways to make one.
 *
 * A group made by lwgrp_comm_create(), and all that descend from it, form a *private* family. It
 * travels on one duplicate of the communicator, where each group has a channel that no other
 * message can meet.
 *
 * A group made by a build_from function, and all that descend from it, are *borrowed*. They travel
 * on the caller's communicator, which must stay alive, and on which the program must not use
 * #LWGRP_MSG_TAG_0 or MPI_ANY_TAG while their calls run. They need MPI's order of messages, so the
 * communicator must not have the hint mpi_assert_allow_overtaking.
 *
 * A group is *indexed* when each member can name every other's address. Groups made from an MPI
 * communicator are, and so are ranges, lists and dups of an indexed group. The result of a split
 * is not, until lwgrp_comm_index().
 *
 * A group outlives its parent. Free each with lwgrp_comm_free().
 */
#ifndef LWGRP_COMM_H
#define LWGRP_COMM_H

#include "logchain.h"

/** The largest id of a range or list. */
#define LWGRP_MAX_ID 262143

/** A handle to a group. The descriptor functions accept its two public fields. */
typedef struct lwgrp_comm {
    lwgrp_ring ring;           /**< the communicator, the rank, the size and both neighbours */
    lwgrp_logring logring;     /**< the far neighbours; the group owns the lists */
    struct lwgrp_group *group; /**< private to the library */
} lwgrp_comm;

/** Make a private group of all of a communicator's processes.
 *
 * Collective over @p comm, which may be freed afterwards. Costs one duplicate of it, which
 * inherits the error handler, and for which MPI calls the copy callbacks of the program's
 * attributes. Where MPI_TAG_UB is under 65,535, it costs two. So does each of a process's first 16
 * families that do not share memory throughout, but then no callback runs again. Also finds the
 * members on each node and gives them shared memory, where that can be had; see lwgrp/settings.h.
 * MPI_COMM_NULL gives the null group. If the members' settings differ, all get MPI_ERR_OTHER, which
 * names one.
 */
LWGRP_API int lwgrp_comm_create(MPI_Comm comm, lwgrp_comm *out);

/** Make a borrowed group of all of a communicator's processes.
 *
 * Local. MPI_COMM_NULL gives the null group.
 */
LWGRP_API int lwgrp_comm_build_from_mpicomm(MPI_Comm comm, lwgrp_comm *out);

/** Make a borrowed group of a chain's members. Collective over @p chain only; 2q rounds. */
LWGRP_API int lwgrp_comm_build_from_chain(const lwgrp_chain *chain, lwgrp_comm *out);

/** Make a second handle to the same group. Local; each handle is freed separately. */
LWGRP_API int lwgrp_comm_copy(const lwgrp_comm *comm, lwgrp_comm *out);

/** Make a group of the same members on a new channel.
 *
 * Collective; one round, or q / 2 for a range or list. Of a borrowed group, just a copy.
 */
LWGRP_API int lwgrp_comm_dup(const lwgrp_comm *comm, lwgrp_comm *out);

/** Release a handle and make it null. Local; NULL is ignored, and pending operations go on.
 *
 * The last free of a private family calls MPI_Comm_free on its duplicate, and so the delete
 * callbacks of the program's attributes.
 */
LWGRP_API int lwgrp_comm_free(lwgrp_comm *comm);

/** Give a group its own error handler, through all its handles.
 *
 * Local. The groups that are made from it afterwards inherit the handler, and the program may free
 * its own reference. A handler of the program's is passed a communicator of just the calling
 * process, which the library makes once for each such handler.
 */
LWGRP_API int lwgrp_comm_set_errhandler(lwgrp_comm *comm, MPI_Errhandler errhandler);

/** Raise an error of the caller's own, as the library raises its errors on this group.
 *
 * Local. It is for libraries that are built on lwgrp. @p text becomes lwgrp_last_error(), and is
 * printed if the handler stops the job. If the handler returns, so does this call, with
 * @p errorcode.
 */
LWGRP_API int lwgrp_comm_call_errhandler(const lwgrp_comm *comm, int errorcode, const char *text);

/** The caller's rank, or -1 in the null group. Local. */
LWGRP_API int lwgrp_comm_rank(const lwgrp_comm *comm, int *rank);

/** The number of members, or 0 in the null group. Local. */
LWGRP_API int lwgrp_comm_size(const lwgrp_comm *comm, int *size);

/** Split a group as MPI_Comm_split does: by colour, ordered by key and then by rank.
 *
 * Collective; O(log P) rounds and O(sqrt P) bytes a member. A member whose colour is invalid takes
 * part as if it had opted out, and then raises MPI_ERR_ARG.
 *
 * @param color  0 or more, or MPI_UNDEFINED for the null group
 */
LWGRP_API int lwgrp_comm_split(const lwgrp_comm *comm, int color, int key, lwgrp_comm *out);

/** lwgrp_comm_split() and then lwgrp_comm_index(), in one call.
 *
 * A split that gathers all records, as that of a small group does, needs no further message for it.
 * A negative colour other than MPI_UNDEFINED is a colour like any other, as it is in MPICH.
 */
LWGRP_API int lwgrp_comm_split_indexed(const lwgrp_comm *comm, int color, int key, lwgrp_comm *out);

/** Split a group by bin, keeping the members' order. Collective, at the cost of a split.
 *
 * @param bins  the same on all members
 * @param bin   in [0, bins), or negative for the null group
 */
LWGRP_API int lwgrp_comm_split_bin(const lwgrp_comm *comm, int bins, int bin, lwgrp_comm *out);

/** lwgrp_comm_split() with a string of any length as the colour; NULL opts out. */
LWGRP_API int lwgrp_comm_split_str(const lwgrp_comm *comm, const char *str, int key,
                                   lwgrp_comm *out);

/** Number the members' distinct strings from 0, in strcmp order.
 *
 * Collective, at the cost of about two splits. The null group has 0 groups and the id -1.
 *
 * @param groups   how many distinct strings there are
 * @param groupid  the number of the caller's
 */
LWGRP_API int lwgrp_comm_rank_str(const lwgrp_comm *comm, const char *str, int *groups,
                                  int *groupid);

/** Make local groups of the members with equal @p place, and the group of their leaders.
 *
 * Collective. Both keep the parent's order.
 *
 * @param place  any string, or NULL for the host's name
 * @param lev2   the leaders, rank 0 of each local group; null on the others
 */
LWGRP_API int lwgrp_comm_split_levels(const lwgrp_comm *comm, const char *place, lwgrp_comm *lev1,
                                      lwgrp_comm *lev2);

/** lwgrp_split_bin_2level() on two groups of one family. */
LWGRP_API int lwgrp_comm_split_bin_2level(const lwgrp_comm *lev1, const lwgrp_comm *lev2, int bins,
                                          int bin, lwgrp_comm *new_lev1, lwgrp_comm *new_lev2);

/** The ranks first, first + stride, ... up to last of an indexed group, in that order.
 *
 * Local: it sends nothing and keeps no table. A caller outside the range, or of an empty one, gets
 * the null group.
 *
 * An id belongs to the nearest ancestor that was made by create, dup or a split. Groups with
 * different ids, or below different such ancestors, never meet. Groups with the same ancestor and
 * id, if they have two or more members in common, must run their collectives in the same order on
 * those members and never at once. So 0 serves all blocking code, the rows and columns of a grid,
 * and ranges that share only an end.
 *
 * @param stride  not 0; may be negative
 * @param id      the same on all members, from 0 to #LWGRP_MAX_ID
 */
LWGRP_API int lwgrp_comm_range(const lwgrp_comm *comm, int first, int last, int stride, int id,
                               lwgrp_comm *out);

/** The @p n listed ranks of an indexed group, in that order.
 *
 * Local, with O(n) memory; otherwise as lwgrp_comm_range(). A repeated rank is MPI_ERR_RANK.
 */
LWGRP_API int lwgrp_comm_incl(const lwgrp_comm *comm, int n, const int ranks[], int id,
                              lwgrp_comm *out);

/** Make a duplicate of an indexed group with no message, by giving it a name.
 *
 * Local. In a private family, duplicates with different names meet neither each other nor @p comm,
 * so any number of them can run at once. Those of one name are like ranges of one id. Each has ids
 * of its own. The collectives of lwgrp_comm_dup()'s result are a little quicker.
 *
 * @param name  any string, the same on all members
 */
LWGRP_API int lwgrp_comm_dup_named(const lwgrp_comm *comm, const char *name, lwgrp_comm *out);

/** Make a group indexed, through all its handles.
 *
 * Collective. A row, a column, a block of a grid or a few runs of evenly spaced addresses take O(1)
 * memory, and the rounds of one or two barriers. An irregular group takes an allgather and O(P)
 * memory.
 */
LWGRP_API int lwgrp_comm_index(lwgrp_comm *comm);

/** The address of @p rank in an indexed group, for the program's own messages. Local. */
LWGRP_API int lwgrp_comm_address(const lwgrp_comm *comm, int rank, int *address);

/** The rank of @p address in an indexed group, or MPI_UNDEFINED for a non-member. Local. */
LWGRP_API int lwgrp_comm_rank_of(const lwgrp_comm *comm, int address, int *rank);

/** Whether the caller reaches @p rank of an indexed group through shared memory.
 *
 * Local. The answer for the caller's own rank is yes.
 */
LWGRP_API int lwgrp_comm_shares_memory(const lwgrp_comm *comm, int rank, int *flag);

/** Make an MPI communicator of the members, in rank order, for libraries that need one.
 *
 * Collective over the group only. The caller frees the result; the null group gives MPI_COMM_NULL.
 * It inherits a handler from lwgrp_comm_set_errhandler().
 */
LWGRP_API int lwgrp_comm_to_mpicomm(const lwgrp_comm *comm, MPI_Comm *out);

#endif
