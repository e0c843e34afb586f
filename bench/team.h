/* The members under test, as a group and as a communicator in the same order. */
#ifndef BENCH_TEAM_H
#define BENCH_TEAM_H

#include <lwgrp.h>
#include <stdbool.h>

/* Every layout has all the job's processes, so that their times can be compared. */
enum layout { WHOLE, IN_ORDER, APART, PERMUTED, INDEXED, LAYOUTS };
extern const char *const layout_names[LAYOUTS];

struct team {
    enum layout layout;
    int rank, size;
    int root;       /* of the calls that have one */
    int *addresses; /* by rank; NULL if they are in order */
    lwgrp_comm group;
    MPI_Comm comm; /* MPI_COMM_NULL if no peer runs */
};

/* Collective over MPI_COMM_WORLD, so that the family has the sleepers too. They get no group. */
void team_create(enum layout layout, bool with_peer, struct team *team);
/* Make one long call, in which the group finds its levels if it has yet to. */
void team_warm_up(const struct team *team);

void team_free(struct team *team);
int team_address(const struct team *team, int rank);

/* The members from the last to the first. The caller frees the result. */
MPI_Group team_reversed(const struct team *team);

/* A communicator of @p members, ready to be timed. Collective over the job. */
MPI_Comm communicator_of(MPI_Group members);

#endif
