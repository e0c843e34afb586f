/* The constructors that give no topology. Each step goes on to play on what it has made. */
#include "forms.h"
#include "random.h"

static void duplicate(Player *p)
{
    MPI_Comm comm;
    if (pick(p, 2))
        MPI_Comm_dup(p->comm, &comm);
    else
        MPI_Comm_dup_with_info(p->comm, MPI_INFO_NULL, &comm);
    visit(p, comm, 0);
}

static void duplicate_without_blocking(Player *p)
{
    MPI_Comm comm;
    MPI_Request request;
    const bool with_info = pick(p, 2);
    note(p, "with info: %d", with_info);
#ifdef HAS_MPI_4_CALLS
    if (with_info)
        MPI_Comm_idup_with_info(p->comm, MPI_INFO_NULL, &comm, &request);
    else
#endif
        MPI_Comm_idup(p->comm, &comm, &request);
    /* Open MPI may mix up an idup with collectives that start after it, so there is no interlude.
     */
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    visit(p, comm, 0);
}

static void duplicate_self(Player *p)
{
    /* Threads may not call collectives on MPI_COMM_SELF at once. */
    int level = MPI_THREAD_SINGLE;
    MPI_Comm comm;
    MPI_Query_thread(&level);
    if (level == MPI_THREAD_MULTIPLE)
        MPI_Comm_split(p->comm, p->rank, 0, &comm);
    else
        MPI_Comm_dup(MPI_COMM_SELF, &comm);
    visit(p, comm, p->rank);
}

/* Some keys are equal, and some are negative. */
static int pick_key(Player *p)
{
    const int keys[] = {0, p->rank, -p->rank, pick_for(p, 1, p->rank, 4) - 2};
    return keys[pick(p, LENGTH(keys))];
}

static void split(Player *p)
{
    const int colors = 1 + pick(p, 2), color = 1000 * pick_for(p, 0, p->rank, colors);
    const bool joins = pick_for(p, 2, p->rank, 6) != 0;
    MPI_Comm comm;
    MPI_Comm_split(p->comm, joins ? color : MPI_UNDEFINED, pick_key(p), &comm);
    visit(p, comm, color);
}

static void split_by_type(Player *p)
{
    MPI_Comm comm;
    MPI_Comm_split_type(p->comm, MPI_COMM_TYPE_SHARED, pick_key(p), MPI_INFO_NULL, &comm);
    visit(p, comm, 0);
}

static void create(Player *p)
{
    int order[MAX_RANKS], place = MPI_UNDEFINED;
    shuffle(p->seed, p->size, order);
    MPI_Group all, chosen;
    MPI_Comm_group(p->comm, &all);
    MPI_Group_incl(all, p->size - pick(p, (p->size + 1) / 2), order, &chosen);
    MPI_Group_rank(chosen, &place);
    /* Open MPI 4.1 wrongly copies a topology in MPI_Comm_create_group. */
    MPI_Comm comm = MPI_COMM_NULL;
    if (pick(p, 2) || topology_of(p->comm) != MPI_UNDEFINED)
        MPI_Comm_create(p->comm, chosen, &comm);
    else if (place != MPI_UNDEFINED)
        MPI_Comm_create_group(p->comm, chosen, pick_for(p, 0, 0, 100), &comm);
    MPI_Group_free(&chosen);
    MPI_Group_free(&all);
    visit(p, comm, 0);
}

const Step constructor_steps[] = {STEP(duplicate),
                                  STEP(duplicate_without_blocking),
                                  STEP(duplicate_self),
                                  STEP(split),
                                  STEP(split),
                                  STEP(split_by_type),
                                  STEP(create),
                                  STEP(create),
                                  {0}};
