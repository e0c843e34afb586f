/* The collectives that only move data. The two sides of each use different datatypes. */
#include "data.h"
#include "forms.h"

/* The buffers of a call. One of them may be replaced with MPI_IN_PLACE. */
typedef struct {
    Buffer own, all;
    void *own_data;
    int root;
} Sides;

typedef enum { EQUAL, RAGGED } Blocks;

/* One block for the caller, and one for each member. Without a root, all may work in place. */
static Sides new_sides(Player *p, Blocks blocks, bool rooted)
{
    Sides s = {.root = pick(p, p->size)};
    const int most = pick_units(p);
    int units[MAX_RANKS] = {0};
    for (int i = 0; i < p->size; i++)
        units[i] = blocks == EQUAL ? most : pick_for(p, i, 0, most + 1);
    s.own = new_buffer(p, pick_layout(p), 1, units[p->rank]);
    s.all = blocks == EQUAL ? new_buffer(p, pick_layout(p), p->size, most)
                            : new_ragged_buffer(p, pick_layout(p), p->size, units);
    const bool in_place = pick(p, 3) == 0 && (!rooted || p->rank == s.root);
    s.own_data = in_place ? MPI_IN_PLACE : s.own.data;
    return s;
}

static void note_sides(const Player *p, Sides *s)
{
    note_and_free(p, &s->own);
    note_and_free(p, &s->all);
}

#define OWN(s) (s).own_data, (s).own.count, (s).own.type
#define ALL(s) (s).all.data, (s).all.count, (s).all.type
#define ALL_RAGGED(s) (s).all.data, (s).all.counts, (s).all.places, (s).all.type

static void barrier(Player *p)
{
    MPI_Request request = MPI_REQUEST_NULL;
    const Form form = pick_form(p, "barrier");
    if (form == BLOCKING)
        MPI_Barrier(p->comm);
    else if (form == NONBLOCKING || !STARTED(MPI_Barrier_init, &request, p->comm))
        MPI_Ibarrier(p->comm, &request);
    finish(p, 1, &request);
}

static void bcast(Player *p)
{
    Sides s = new_sides(p, EQUAL, true);
    COLLECTIVE(p, Bcast, bcast, ALL(s), s.root);
    note_sides(p, &s);
}

static void gather(Player *p)
{
    Sides s = new_sides(p, EQUAL, true);
    COLLECTIVE(p, Gather, gather, OWN(s), ALL(s), s.root);
    note_sides(p, &s);
}

static void gatherv(Player *p)
{
    Sides s = new_sides(p, RAGGED, true);
    COLLECTIVE(p, Gatherv, gatherv, OWN(s), ALL_RAGGED(s), s.root);
    note_sides(p, &s);
}

static void scatter(Player *p)
{
    Sides s = new_sides(p, EQUAL, true);
    COLLECTIVE(p, Scatter, scatter, ALL(s), OWN(s), s.root);
    note_sides(p, &s);
}

static void scatterv(Player *p)
{
    Sides s = new_sides(p, RAGGED, true);
    COLLECTIVE(p, Scatterv, scatterv, ALL_RAGGED(s), OWN(s), s.root);
    note_sides(p, &s);
}

static void allgather(Player *p)
{
    Sides s = new_sides(p, EQUAL, false);
    COLLECTIVE(p, Allgather, allgather, OWN(s), ALL(s));
    note_sides(p, &s);
}

static void allgatherv(Player *p)
{
    Sides s = new_sides(p, RAGGED, false);
    COLLECTIVE(p, Allgatherv, allgatherv, OWN(s), ALL_RAGGED(s));
    note_sides(p, &s);
}

/* Here both buffers have a block for each member. In place, a pair's two blocks are equally long.
 */
static Sides new_exchange(Player *p, Blocks blocks)
{
    const bool in_place = pick(p, 3) == 0;
    const int most = pick_units(p);
    int out[MAX_RANKS] = {0}, in[MAX_RANKS] = {0};
    for (int i = 0; i < p->size; i++) {
        out[i] = pick_for(p, p->rank, i, most + 1);
        in[i] =
            in_place ? pick_for(p, p->rank + i, 0, most + 1) : pick_for(p, i, p->rank, most + 1);
    }
    Sides s = {0};
    s.own = blocks == EQUAL ? new_buffer(p, pick_layout(p), p->size, most)
                            : new_ragged_buffer(p, pick_layout(p), p->size, out);
    s.all = blocks == EQUAL ? new_buffer(p, pick_layout(p), p->size, most)
                            : new_ragged_buffer(p, pick_layout(p), p->size, in);
    s.own_data = in_place ? MPI_IN_PLACE : s.own.data;
    return s;
}

static void alltoall(Player *p)
{
    Sides s = new_exchange(p, EQUAL);
    COLLECTIVE(p, Alltoall, alltoall, OWN(s), ALL(s));
    note_sides(p, &s);
}

static void alltoallv(Player *p)
{
    Sides s = new_exchange(p, RAGGED);
    COLLECTIVE(p, Alltoallv, alltoallv, s.own_data, s.own.counts, s.own.places, s.own.type,
               ALL_RAGGED(s));
    note_sides(p, &s);
}

static void alltoallw(Player *p)
{
    Sides s = new_exchange(p, RAGGED);
    COLLECTIVE(p, Alltoallw, alltoallw, s.own_data, s.own.counts, s.own.bytes, s.own.types,
               s.all.data, s.all.counts, s.all.bytes, s.all.types);
    note_sides(p, &s);
}

const Step collective_steps[] = {STEP(barrier),  STEP(bcast),     STEP(gather),    STEP(gatherv),
                                 STEP(scatter),  STEP(scatterv),  STEP(allgather), STEP(allgatherv),
                                 STEP(alltoall), STEP(alltoallv), STEP(alltoallw), {0}};
