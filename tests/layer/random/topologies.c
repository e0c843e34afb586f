/* Topologies, the questions about them, and the neighbourhood collectives.
 *
 * No process is another's neighbour twice. MPI libraries differ there, so suites/topologies.c has
 * it.
 */
#include "data.h"
#include "forms.h"

typedef struct {
    int in_degree, out_degree, sources[MAX_RANKS], destinations[MAX_RANKS];
} Neighbours;

/* A block's length may depend on its sender, or on both ends. */
typedef enum { EQUAL, BY_SENDER, BY_EDGE } Lengths;

static void make_buffers(Player *p, const Neighbours *n, Lengths lengths, Buffer *out, Buffer *in)
{
    const int most = pick_units(p);
    if (lengths == EQUAL) {
        *out = new_buffer(p, pick_layout(p), n->out_degree + 1, most);
        *in = new_buffer(p, pick_layout(p), n->in_degree, most);
        return;
    }
    const bool by_edge = lengths == BY_EDGE;
    int sent[MAX_RANKS] = {pick_for(p, p->rank, 0, most + 1)}, received[MAX_RANKS] = {0};
    for (int i = 0; by_edge && i < n->out_degree; i++)
        sent[i] = n->destinations[i] < 0 ? 1 : pick_for(p, p->rank, n->destinations[i], most + 1);
    for (int i = 0; i < n->in_degree; i++)
        received[i] =
            n->sources[i] < 0 ? 1 : pick_for(p, n->sources[i], by_edge ? p->rank : 0, most + 1);
    *out = new_ragged_buffer(p, pick_layout(p), by_edge ? n->out_degree : 1, sent);
    *in = new_ragged_buffer(p, pick_layout(p), n->in_degree, received);
}

static void exchange_equal_blocks(Player *p, const Buffer *out, const Buffer *in)
{
    if (pick(p, 2))
        COLLECTIVE(p, Neighbor_allgather, neighbor_allgather, out->data, out->count, out->type,
                   in->data, in->count, in->type);
    else
        COLLECTIVE(p, Neighbor_alltoall, neighbor_alltoall, out->data, out->count, out->type,
                   in->data, in->count, in->type);
}

static void exchange_by_sender(Player *p, const Buffer *out, const Buffer *in)
{
    COLLECTIVE(p, Neighbor_allgatherv, neighbor_allgatherv, out->data, out->count, out->type,
               in->data, in->counts, in->places, in->type);
}

static void exchange_by_edge(Player *p, const Buffer *out, const Buffer *in)
{
    /* MPICH 4.0's alltoallw loses blocks if the two degrees differ. */
    if (pick(p, 2) || may_be_mpis(p))
        COLLECTIVE(p, Neighbor_alltoallv, neighbor_alltoallv, out->data, out->counts, out->places,
                   out->type, in->data, in->counts, in->places, in->type);
    else
        COLLECTIVE(p, Neighbor_alltoallw, neighbor_alltoallw, out->data, out->counts, out->offsets,
                   out->types, in->data, in->counts, in->offsets, in->types);
}

static void note_ranks(const Player *p, const char *what, int n, const int ranks[])
{
    for (int i = 0; i < n; i++)
        note(p, "%s %d", what, ranks[i] == MPI_PROC_NULL ? -1 : ranks[i]);
}

/* The ranks in @p comm are those of the parent, since no constructor here may reorder them. */
static void exchange_on(const Player *parent, MPI_Comm comm, const Neighbours *n)
{
    void (*const exchanges[])(Player *, const Buffer *, const Buffer *) = {
        exchange_equal_blocks, exchange_by_sender, exchange_by_edge};
    Player p = *parent;
    p.comm = comm;
    p.size = size_of(comm);
    note_ranks(&p, "source", n->in_degree, n->sources);
    note_ranks(&p, "destination", n->out_degree, n->destinations);
    for (Lengths lengths = EQUAL; lengths <= BY_EDGE; lengths++) {
        Buffer out, in;
        make_buffers(&p, n, lengths, &out, &in);
        exchanges[lengths](&p, &out, &in);
        note_and_free(&p, &out);
        note_and_free(&p, &in);
    }
}

enum { DIMENSIONS = 2 };

static void explore_grid(const Player *p, MPI_Comm grid)
{
    int sides[DIMENSIONS], periods[DIMENSIONS], place[DIMENSIONS], last[DIMENSIONS], found = -1;
    MPI_Cart_get(grid, DIMENSIONS, sides, periods, place);
    MPI_Cart_coords(grid, size_of(grid) - 1, DIMENSIONS, last);
    Neighbours n = {2 * DIMENSIONS, 2 * DIMENSIONS, {0}, {0}};
    for (int d = 0, i = 0; d < DIMENSIONS; d++, i += 2) {
        note(p, "at %d of %d, up to %d; periodic: %d", place[d], sides[d], last[d], periods[d]);
        MPI_Cart_shift(grid, d, 1, &n.sources[i], &n.sources[i + 1]);
        MPI_Cart_shift(grid, d, -1, &n.destinations[i + 1], &n.destinations[i]);
        last[d] += periods[d] ? 2 - 3 * sides[d] : 0;
    }
    MPI_Cart_rank(grid, last, &found);
    note(p, "found rank %d", found);
    exchange_on(p, grid, &n);

    const int kept = pick_for(p, 0, 0, DIMENSIONS);
    MPI_Comm line;
    MPI_Cart_sub(grid, (int[]){kept == 0, kept == 1}, &line);
    visit(p, line, 1 + place[1 - kept]);
}

static void cartesian(Player *p)
{
    const int rows = 1 + pick(p, p->size), sides[] = {rows, p->size / rows};
    int periods[DIMENSIONS];
    for (int d = 0; d < DIMENSIONS; d++)
        periods[d] = pick(p, 2) && sides[d] > 2;
    MPI_Comm grid;
    MPI_Cart_create(p->comm, DIMENSIONS, sides, periods, false, &grid);
    if (grid != MPI_COMM_NULL)
        explore_grid(p, grid);
    visit(p, grid, 0);
}

/* MPICH 4.0 may hang if a member has no neighbours, so every graph holds a ring. */
static bool has_edge(const Player *p, int from, int to)
{
    return to == (from + 1) % p->size || (from != to && pick_for(p, from, to, 2));
}

static void graph(Player *p)
{
    int ends[MAX_RANKS] = {0}, edges[MAX_RANKS * MAX_RANKS] = {0}, count = 0, nodes = -1;
    for (int from = 0; from < p->size; ends[from++] = count)
        for (int to = 0; to < p->size; to++)
            if (has_edge(p, from, to) || has_edge(p, to, from))
                edges[count++] = to;
    MPI_Comm comm;
    MPI_Graph_create(p->comm, p->size, ends, edges, false, &comm);
    MPI_Graphdims_get(comm, &nodes, &count);
    MPI_Graph_get(comm, nodes, count, ends, edges);
    note_ranks(p, "end", nodes, ends);
    note_ranks(p, "edge", count, edges);
    Neighbours n = {0};
    MPI_Graph_neighbors_count(comm, p->rank, &n.in_degree);
    n.out_degree = n.in_degree;
    MPI_Graph_neighbors(comm, p->rank, n.in_degree, n.sources);
    MPI_Graph_neighbors(comm, p->rank, n.out_degree, n.destinations);
    exchange_on(p, comm, &n);
    visit(p, comm, 0);
}

/* The weight of an edge is the sum of its ends. */
static Neighbours neighbours_in(const Player *p, MPI_Comm comm)
{
    Neighbours n = {0};
    int weighted = false, in_weights[MAX_RANKS], out_weights[MAX_RANKS];
    MPI_Dist_graph_neighbors_count(comm, &n.in_degree, &n.out_degree, &weighted);
    expect(weighted);
    MPI_Dist_graph_neighbors(comm, n.in_degree, n.sources, in_weights, n.out_degree, n.destinations,
                             out_weights);
    for (int i = 0; i < n.in_degree; i++)
        expect_eq(in_weights[i], n.sources[i] + p->rank);
    for (int i = 0; i < n.out_degree; i++)
        expect_eq(out_weights[i], n.destinations[i] + p->rank);
    return n;
}

/* Open MPI 5 would mix a distributed graph with its parent's topology. */
static bool has_topology(const Player *p)
{
    return topology_of(p->comm) != MPI_UNDEFINED;
}

static void adjacent_graph(Player *p)
{
    if (has_topology(p))
        return;
    Neighbours n = {0};
    int in_weights[MAX_RANKS] = {0}, out_weights[MAX_RANKS] = {0};
    for (int other = p->size - 1; other >= 0; other--) {
        in_weights[n.in_degree] = out_weights[n.out_degree] = other + p->rank;
        if (has_edge(p, other, p->rank))
            n.sources[n.in_degree++] = other;
        if (has_edge(p, p->rank, other))
            n.destinations[n.out_degree++] = other;
    }
    MPI_Comm comm;
    MPI_Dist_graph_create_adjacent(p->comm, n.in_degree, n.sources, in_weights, n.out_degree,
                                   n.destinations, out_weights, MPI_INFO_NULL, false, &comm);
    n = neighbours_in(p, comm);
    exchange_on(p, comm, &n);
    visit(p, comm, 0);
}

static unsigned set_of(int n, const int ranks[])
{
    unsigned set = 0;
    for (int i = 0; i < n; i++)
        set += 1U << ranks[i];
    return set;
}

/* Each member names the edges of the next one. The order of the neighbours is then MPI's choice. */
static void distributed_graph(Player *p)
{
    if (has_topology(p) || skips_dist_graph_create())
        return;
    const int next = (p->rank + 1) % p->size;
    int degree = 0, destinations[MAX_RANKS] = {0}, weights[MAX_RANKS] = {0}, heard[MAX_RANKS];
    for (int to = 0; to < p->size; to++)
        if (has_edge(p, next, to)) {
            weights[degree] = next + to;
            destinations[degree++] = to;
        }
    MPI_Comm comm;
    MPI_Dist_graph_create(p->comm, 1, &next, &degree, destinations, weights, MPI_INFO_NULL, false,
                          &comm);
    const Neighbours n = neighbours_in(p, comm);
    note(p, "from %x to %x", set_of(n.in_degree, n.sources), set_of(n.out_degree, n.destinations));
    MPI_Neighbor_allgather(&p->rank, 1, MPI_INT, heard, 1, MPI_INT, comm);
    for (int i = 0; i < n.in_degree; i++)
        expect_eq(heard[i], n.sources[i]);
    visit(p, comm, 0);
}

const Step topology_steps[] = {STEP(cartesian),      STEP(cartesian),         STEP(graph),
                               STEP(adjacent_graph), STEP(distributed_graph), {0}};
