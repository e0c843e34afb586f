/* Light children of real parents. Needs 3 ranks and --real=2. */
#include <string.h>

#include "holdup.h"
#include "kinds.h"
#include "suite.h"

static MPI_Comm (*const light_copies[])(MPI_Comm) = {light_dup_of, light_idup_of};

enum { BARRIER, ALLREDUCE, REDUCE_SCATTER, ALLTOALLW, BCAST, GATHERV, COLLECTIVES };

/* Each of these keeps rank 0 of the test's communicator until rank 1 has called it. */
static void call_collective(int which, MPI_Comm real)
{
    int ones[MAX_RANKS], places[MAX_RANKS], bytes[MAX_RANKS], in[MAX_RANKS] = {rank == 1};
    MPI_Datatype types[MAX_RANKS];
    for (int i = 0; i < MAX_RANKS; i++) {
        ones[i] = 1;
        places[i] = i;
        bytes[i] = i * (int)sizeof(int);
        types[i] = MPI_INT;
    }
    const bool world = real == MPI_COMM_WORLD;
    if (which == BARRIER)
        in[0] = MPI_Barrier(real) == MPI_SUCCESS;
    else if (which == ALLREDUCE)
        MPI_Allreduce(ones, in, 1, MPI_INT, MPI_MAX, real);
    else if (which == REDUCE_SCATTER)
        MPI_Reduce_scatter(ones, in, ones, MPI_INT, MPI_MAX, real);
    else if (which == ALLTOALLW)
        MPI_Alltoallw(ones, ones, bytes, types, in, ones, bytes, types, real);
    else if (which == BCAST)
        MPI_Bcast(in, 1, MPI_INT, world ? in_world(1) : 1, real);
    else
        MPI_Gatherv(ones, 1, MPI_INT, in, ones, places, MPI_INT, world ? in_world(0) : 0, real);
    if (rank == 0)
        expect_eq(in[0], 1);
}

/* Frees @p light, which is null for those who are not in it. */
static void expect_progress(MPI_Comm light, MPI_Comm comm)
{
    expect_real(comm);
    for (int round = 0; round < 2 * COLLECTIVES; round++) {
        MPI_Request request = hold_up_rank_1(light);
        call_collective(round / 2, round % 2 ? MPI_COMM_WORLD : comm);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    if (light != MPI_COMM_NULL)
        MPI_Comm_free(&light);
}

/* Rank 2 does not know that the others have a light communicator. */
static void the_child_of_a_part_advances_in_collectives_of_the_whole(MPI_Comm comm)
{
    MPI_Comm pair;
    MPI_Comm_split(comm, rank < 2, 0, &pair);
    expect_real(pair);
    expect_progress(rank < 2 ? light_dup_of(pair) : MPI_COMM_NULL, comm);
    MPI_Comm_free(&pair);
}

static void an_idup_advances_in_collectives_of_its_parent(MPI_Comm comm)
{
    expect_progress(light_idup_of(comm), comm);
}

static void the_child_of_the_world_advances_in_collectives_of_another(MPI_Comm comm)
{
    MPI_Comm spent = dup_of(MPI_COMM_WORLD), light;
    MPI_Comm_split(MPI_COMM_WORLD, 0, rank, &light);
    expect_light(light);
    expect_progress(light, comm);
    MPI_Comm_free(&spent);
}

/* The value points into a row of bytes. A copy points to the next byte. */
static int copy_to_next(MPI_Comm comm, int key, void *state, void *in, void *out, int *flag)
{
    (void)comm, (void)key, (void)state;
    *(char **)out = (char *)in + 1;
    *flag = true;
    return MPI_SUCCESS;
}

static void a_child_gets_the_attributes_that_its_parent_got_by_a_dup(MPI_Comm comm)
{
    enum { COPIED, NOT_COPIED, DELETED, OWN, KEYS };
    static char row[3];
    int keys[KEYS];
    for (int k = 0; k < KEYS; k++) {
        MPI_Comm_create_keyval(k == NOT_COPIED ? MPI_COMM_NULL_COPY_FN : copy_to_next,
                               MPI_COMM_NULL_DELETE_FN, &keys[k], NULL);
        MPI_Comm_set_attr(comm, keys[k], row);
    }
    MPI_Comm parent = dup_of(comm);
    expect_real(parent);
    MPI_Comm_delete_attr(parent, keys[DELETED]);
    MPI_Comm_set_attr(parent, keys[OWN], row);
    const char *const want[KEYS] = {[COPIED] = row + 2, [OWN] = row + 1};
    for (int i = 0; i < LENGTH(light_copies); i++) {
        MPI_Comm child = light_copies[i](parent);
        for (int k = 0; k < KEYS; k++)
            expect(value_of(child, keys[k]) == want[k]);
        MPI_Comm_free(&child);
    }
    MPI_Comm_free(&parent);
    for (int k = 0; k < KEYS; k++)
        MPI_Comm_free_keyval(&keys[k]);
}

static MPI_Comm heard;

static void hear(MPI_Comm *comm, int *error, ...)
{
    (void)error;
    heard = *comm;
}

static void a_child_gets_the_handler_that_its_parent_inherited(MPI_Comm comm)
{
    MPI_Errhandler handler;
    MPI_Comm_create_errhandler(hear, &handler);
    MPI_Comm_set_errhandler(comm, handler);
    MPI_Errhandler_free(&handler);
    MPI_Comm parent = dup_of(comm), children[3] = {light_dup_of(parent), light_idup_of(parent)};
    expect_real(parent);
    MPI_Comm_split(parent, 0, 0, &children[2]);
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_ARE_FATAL);
    MPI_Comm_free(&parent);
    for (int i = 0; i < LENGTH(children); i++) {
        expect_light(children[i]);
        MPI_Send(NULL, 0, MPI_INT, size, 0, children[i]);
        expect(heard == children[i]);
        MPI_Comm_free(&children[i]);
    }
}

/* All that a topology says about the caller, with what its neighbours send. */
typedef struct {
    int kind, counts[3], lists[4][2 * MAX_RANKS], blocks[2 * MAX_RANKS];
} Description;

static Description describe(MPI_Comm comm)
{
    Description d = {.kind = topology_of(comm)};
    if (d.kind == MPI_CART) {
        MPI_Cartdim_get(comm, &d.counts[0]);
        MPI_Cart_get(comm, d.counts[0], d.lists[0], d.lists[1], d.lists[2]);
    } else if (d.kind == MPI_GRAPH) {
        MPI_Graphdims_get(comm, &d.counts[0], &d.counts[1]);
        MPI_Graph_get(comm, d.counts[0], d.counts[1], d.lists[0], d.lists[1]);
    } else {
        MPI_Dist_graph_neighbors_count(comm, &d.counts[0], &d.counts[1], &d.counts[2]);
        MPI_Dist_graph_neighbors(comm, d.counts[0], d.lists[0], d.lists[1], d.counts[1], d.lists[2],
                                 d.lists[3]);
    }
    MPI_Neighbor_allgather(&rank, 1, MPI_INT, d.blocks, 1, MPI_INT, comm);
    return d;
}

static void expect_like(MPI_Comm child, const Description *want)
{
    expect_light(child);
    const Description got = describe(child);
    expect(memcmp(&got, want, sizeof got) == 0);
    MPI_Comm_free(&child);
}

static void expect_topology_in_dups_and_free(MPI_Comm parent)
{
    expect_real(parent);
    const Description want = describe(parent);
    for (int i = 0; i < LENGTH(light_copies); i++)
        expect_like(light_copies[i](parent), &want);
    MPI_Comm_free(&parent);
}

static void a_dup_gets_its_parents_grid(MPI_Comm comm)
{
    MPI_Comm grid;
    MPI_Cart_create(comm, 2, (int[]){1, size}, (int[]){false, true}, false, &grid);
    expect_topology_in_dups_and_free(grid);
}

static void a_dup_gets_its_parents_graph(MPI_Comm comm)
{
    MPI_Comm star;
    MPI_Graph_create(comm, 3, (int[]){2, 3, 4}, (int[]){2, 1, 0, 0}, false, &star);
    expect_topology_in_dups_and_free(star);
}

static void a_dup_gets_its_parents_distributed_graph(MPI_Comm comm)
{
    MPI_Comm graph;
    MPI_Dist_graph_create_adjacent(comm, 2, (int[]){left, rank}, (int[]){left, 9}, 2,
                                   (int[]){rank, right}, (int[]){9, rank}, MPI_INFO_NULL, false,
                                   &graph);
    expect_topology_in_dups_and_free(graph);
}

static void a_cart_sub_gets_its_part_of_its_parents_grid(MPI_Comm comm)
{
    MPI_Comm grid, ring, point;
    MPI_Cart_create(comm, 2, (int[]){1, size}, (int[]){false, true}, false, &grid);
    expect_real(grid);
    MPI_Cart_sub(grid, (int[]){false, true}, &ring);
    MPI_Cart_sub(grid, (int[]){true, false}, &point);
    MPI_Comm_free(&grid);
    expect_like(ring, &(Description){MPI_CART, {1}, {{size}, {true}, {rank}}, {left, right}});
    expect_like(point, &(Description){MPI_CART, {1}, {{1}}});
}

SUITE(MPI_THREAD_SINGLE, TEST(the_child_of_a_part_advances_in_collectives_of_the_whole),
      TEST(an_idup_advances_in_collectives_of_its_parent),
      TEST(the_child_of_the_world_advances_in_collectives_of_another),
      TEST(a_child_gets_the_attributes_that_its_parent_got_by_a_dup),
      TEST(a_child_gets_the_handler_that_its_parent_inherited), TEST(a_dup_gets_its_parents_grid),
      TEST(a_dup_gets_its_parents_graph), TEST(a_dup_gets_its_parents_distributed_graph),
      TEST(a_cart_sub_gets_its_part_of_its_parents_grid))
