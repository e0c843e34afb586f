/* The corners of topologies, where MPI libraries have differed. MPI 4.1 decides. */
#include "kinds.h"
#include "suite.h"

/* Block k of rank r is 10 r + k. Each form of neighbourhood alltoall must bring @p want. */
static void expect_blocks(MPI_Comm comm, int n, const int want[])
{
    enum { MOST = 4 };
    const int counts[MOST] = {1, 1, 1, 1}, places[MOST] = {0, 1, 2, 3};
    const MPI_Aint bytes[MOST] = {0, sizeof(int), 2 * sizeof(int), 3 * sizeof(int)};
    const MPI_Datatype types[MOST] = {MPI_INT, MPI_INT, MPI_INT, MPI_INT};
    int out[MOST], in[4][MOST];
    for (int k = 0; k < MOST; k++) {
        out[k] = 10 * rank_in(comm) + k;
        in[0][k] = in[1][k] = in[2][k] = in[3][k] = -1;
    }
    MPI_Request request;
    MPI_Ineighbor_alltoall(out, 1, MPI_INT, in[0], 1, MPI_INT, comm, &request);
    MPI_Neighbor_alltoall(out, 1, MPI_INT, in[1], 1, MPI_INT, comm);
    MPI_Neighbor_alltoallv(out, counts, places, MPI_INT, in[2], counts, places, MPI_INT, comm);
    MPI_Neighbor_alltoallw(out, counts, bytes, types, in[3], counts, bytes, types, comm);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    for (int form = 0; form < LENGTH(in); form++)
        for (int k = 0; k < MOST; k++)
            expect_eq(in[form][k], k < n ? want[k] : -1);
}

static void expect_blocks_if_light(MPI_Comm comm, int n, const int want[])
{
    if (!skips_if_real(comm, "some MPI libraries bring other blocks"))
        expect_blocks(comm, n, want);
}

/* What goes in the negative direction arrives from the positive one, whoever the neighbour is. */
static void blocks_cross_in_a_periodic_dimension_of_one_or_two(MPI_Comm comm)
{
    MPI_Comm grid;
    MPI_Cart_create(comm, 2, (int[]){2, 1}, (int[]){true, true}, false, &grid);
    expect_eq(grid == MPI_COMM_NULL, rank >= 2);
    if (grid == MPI_COMM_NULL)
        return;
    const int other = 10 * (1 - rank), own = 10 * rank;
    expect_blocks_if_light(grid, 4, (int[]){other + 1, other, own + 3, own + 2});
    MPI_Comm_free(&grid);
}

static void the_block_of_a_missing_neighbour_is_not_written(MPI_Comm comm)
{
    MPI_Comm line;
    MPI_Cart_create(comm, 1, &size, (int[]){false}, false, &line);
    expect_blocks(line, 2, (int[]){rank > 0 ? 10 * left + 1 : -1, right > 0 ? 10 * right : -1});
    MPI_Comm_free(&line);
}

static void a_cart_sub_with_no_dimension_is_a_point(MPI_Comm comm)
{
    if (!OPEN_MPI_RELEASE && skips_if_real(comm, "MPICH 4.0 gives a point only to rank 0"))
        return;
    MPI_Comm grid, point;
    MPI_Cart_create(comm, 2, (int[]){size, 1}, (int[]){false, true}, false, &grid);
    MPI_Cart_sub(grid, (int[]){false, false}, &point);
    expect(point != MPI_COMM_NULL);
    int dimensions = -1;
    MPI_Cartdim_get(point, &dimensions);
    expect_eq(dimensions, 0);
    expect_eq(size_of(point), 1);
    expect_eq(topology_of(point), MPI_CART);
    expect_blocks(point, 0, NULL);
    MPI_Comm_free(&point);
    MPI_Comm_free(&grid);
}

static void repeated_edges_of_a_distributed_graph_keep_their_order(MPI_Comm comm)
{
    const int sources[] = {left, rank, left}, destinations[] = {right, right, rank};
    const int weights[] = {1, 1, 1};
    MPI_Comm graph;
    MPI_Dist_graph_create_adjacent(comm, 3, sources, weights, 3, destinations, weights,
                                   MPI_INFO_NULL, false, &graph);
    expect_blocks_if_light(graph, 3, (int[]){10 * left, 10 * rank + 2, 10 * left + 1});
    MPI_Comm_free(&graph);
}

static void repeated_edges_of_a_graph_keep_their_order(MPI_Comm comm)
{
    MPI_Comm graph;
    MPI_Graph_create(comm, 2, (int[]){2, 4}, (int[]){1, 1, 0, 0}, false, &graph);
    expect_eq(graph == MPI_COMM_NULL, rank >= 2);
    if (graph == MPI_COMM_NULL)
        return;
    expect_blocks_if_light(graph, 2, (int[]){10 * (1 - rank), 10 * (1 - rank) + 1});
    MPI_Comm_free(&graph);
}

static void a_member_may_have_no_neighbours(MPI_Comm comm)
{
    MPI_Comm graph;
    MPI_Dist_graph_create_adjacent(comm, rank == 1, (int[]){0}, (int[]){1}, rank == 0, (int[]){1},
                                   (int[]){1}, MPI_INFO_NULL, false, &graph);
    expect_blocks_if_light(graph, rank == 1, (int[]){0});
    expect_working(graph);
    MPI_Comm_free(&graph);
}

static void only_a_dup_copies_a_topology(MPI_Comm comm)
{
    MPI_Comm ring, split, chosen;
    MPI_Group group;
    MPI_Cart_create(comm, 1, &size, (int[]){true}, false, &ring);
    MPI_Comm_group(ring, &group);
    MPI_Comm copy = dup_of(ring);
    MPI_Comm_split(ring, 0, 0, &split);
    MPI_Comm_create_group(ring, group, 0, &chosen);
    MPI_Comm_free(&ring);
    expect_eq(topology_of(split), MPI_UNDEFINED);
    if (!OPEN_MPI_RELEASE || !skips_if_real(chosen, "Open MPI copies it in MPI_Comm_create_group"))
        expect_eq(topology_of(chosen), MPI_UNDEFINED);
    expect_blocks(copy, 2, (int[]){10 * left + 1, 10 * right});
    MPI_Comm_free(&copy);
    MPI_Comm_free(&split);
    MPI_Comm_free(&chosen);
    MPI_Group_free(&group);
}

SUITE(MPI_THREAD_SINGLE, TEST(blocks_cross_in_a_periodic_dimension_of_one_or_two),
      TEST(the_block_of_a_missing_neighbour_is_not_written),
      TEST(a_cart_sub_with_no_dimension_is_a_point),
      TEST(repeated_edges_of_a_distributed_graph_keep_their_order),
      TEST(repeated_edges_of_a_graph_keep_their_order), TEST(a_member_may_have_no_neighbours),
      TEST(only_a_dup_copies_a_topology))
