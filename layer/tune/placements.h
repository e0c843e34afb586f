/* The two kinds of communicator that a rule can name, as far as this job has them. */
#ifndef LAYER_TUNE_PLACEMENTS_H
#define LAYER_TUNE_PLACEMENTS_H

#include <lwgrp.h>

enum { MOST_PLACEMENTS = 2 };

/* Every process of the job is in one communicator of a placement. */
typedef struct {
    const char *name; /* as a rule spells it */
    MPI_Comm comm;
    lwgrp_comm group; /* the same members, in the same order */
    int rank, size;
    int largest_size; /* of all the placement's communicators */
} Placement;

/* Collective over a world of two or more. Returns how many placements there are. */
int make_placements(Placement placements[MOST_PLACEMENTS]);

void free_placement(Placement *placement);

#endif
