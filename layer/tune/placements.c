#include "tune/placements.h"

/* The lowest rank with which the caller shares memory, which may be its own. */
static int first_on_node(const lwgrp_comm *world)
{
    int rank = -1, shares = 0;
    while (!shares)
        lwgrp_comm_shares_memory(world, ++rank, &shares);
    return rank;
}

static void split(const lwgrp_comm *world, int color, const char *name, Placement *out)
{
    out->name = name;
    MPI_Comm_split(MPI_COMM_WORLD, color, 0, &out->comm);
    lwgrp_comm_split_indexed(world, color, 0, &out->group);
    MPI_Comm_rank(out->comm, &out->rank);
    MPI_Comm_size(out->comm, &out->size);
    MPI_Allreduce(&out->size, &out->largest_size, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
}

int make_placements(Placement placements[MOST_PLACEMENTS])
{
    lwgrp_comm world;
    int count = 0, world_size = 0;
    lwgrp_comm_create(MPI_COMM_WORLD, &world);
    lwgrp_comm_size(&world, &world_size);

    split(&world, first_on_node(&world), "node", &placements[0]);
    const int largest_node = placements[0].largest_size;
    if (largest_node > 1)
        count++;
    else
        free_placement(&placements[0]);
    if (largest_node < world_size)
        split(&world, 0, "network", &placements[count++]);

    lwgrp_comm_free(&world);
    return count;
}

void free_placement(Placement *placement)
{
    lwgrp_comm_free(&placement->group);
    MPI_Comm_free(&placement->comm);
}
