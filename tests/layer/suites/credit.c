/* Which constructors give real communicators. Needs --real=N, for an N from 4 on. */
#include "kinds.h"
#include "suite.h"

/* After so many light verdicts in a row, one verdict serves so many constructors. */
enum { RUN = 8, MOST_CREDIT = 16 };

/* Make and free dups until one is light. Returns how many were real. */
static int spend_all(MPI_Comm parent)
{
    for (int real = 0;; real++) {
        expect(real <= given_credit());
        MPI_Comm copy = dup_of(parent);
        const bool light = is_light(copy);
        MPI_Comm_free(&copy);
        if (light)
            return real;
    }
}

static void the_credit_never_exceeds_its_start(MPI_Comm comm)
{
    expect_eq(spend_all(comm), given_credit() - 1);
    refill_credit();
    refill_credit();
    expect_eq(spend_all(comm), given_credit());
}

static void a_thousand_sends_earn_one(MPI_Comm comm)
{
    spend_all(comm);
    send_to_self(3 * SENDS_FOR_ONE_CREDIT);
    expect_eq(spend_all(comm), 3);
    int earned = 0;
    for (int quarter = 0; quarter < 4; quarter++) {
        send_to_self(SENDS_FOR_ONE_CREDIT / 4);
        earned += spend_all(comm);
    }
    expect_eq(earned, 1);
}

static void collectives_and_sends_earn_on_either_kind(MPI_Comm parent)
{
    MPI_Comm comms[] = {MPI_COMM_SELF, light_dup_of(MPI_COMM_SELF)};
    for (int k = 0; k < LENGTH(comms); k++) {
        spend_all(parent);
        for (int i = 0; i < SENDS_FOR_ONE_CREDIT; i++) {
            MPI_Request requests[2];
            MPI_Barrier(comms[k]);
            MPI_Ibarrier(comms[k], &requests[0]);
            MPI_Isend(NULL, 0, MPI_INT, 0, 0, comms[k], &requests[1]);
            MPI_Recv(NULL, 0, MPI_INT, 0, 0, comms[k], MPI_STATUS_IGNORE);
            MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
        }
        expect_eq(spend_all(parent), 3);
    }
    MPI_Comm_free(&comms[1]);
}

static void constructors_earn_nothing(MPI_Comm comm)
{
    spend_all(comm);
    for (int i = 0; i < 2 * SENDS_FOR_ONE_CREDIT; i++)
        expect_eq(spend_all(comm), 0);
}

static void real_ones_return_soon_after_a_run_of_light_ones(MPI_Comm comm)
{
    for (int i = 0; i < 5 * RUN; i++)
        spend_all(comm);
    refill_credit();
    int real = 0;
    for (int i = 0; i < RUN && real == 0; i++)
        real = spend_all(comm);
    expect_eq(real, given_credit());
}

static void a_process_holds_no_more_real_ones_than_its_credit(MPI_Comm comm)
{
    MPI_Comm held[MOST_CREDIT];
    const int n = given_credit() - 1;
    expect(n > 0 && n <= MOST_CREDIT);
    for (int i = 0; i < n; i++) {
        held[i] = dup_of(comm);
        expect_real(held[i]);
    }
    refill_credit();
    expect_eq(spend_all(comm), 0);
    MPI_Comm_free(&held[0]);
    expect_eq(spend_all(comm), given_credit());
    for (int i = 1; i < n; i++)
        MPI_Comm_free(&held[i]);
}

static MPI_Comm create_group_without(int left_out, MPI_Comm comm)
{
    MPI_Group all, group;
    MPI_Comm made;
    MPI_Comm_group(comm, &all);
    MPI_Group_excl(all, left_out, (int[]){0}, &group);
    MPI_Comm_create_group(comm, group, 0, &made);
    MPI_Group_free(&group);
    MPI_Group_free(&all);
    return made;
}

static void one_member_without_credit_makes_it_light_for_all(MPI_Comm comm)
{
    if (rank == 0)
        spend_all(MPI_COMM_SELF);
    expect_eq(spend_all(comm), 0);
    if (rank == 0)
        return;
    MPI_Comm others = create_group_without(1, comm);
    expect_real(others);
    MPI_Comm_free(&others);
    expect_eq(spend_all(MPI_COMM_SELF), given_credit() - 2);
}

enum {
    DUP,
    DUP_WITH_INFO,
    SPLIT,
    SPLIT_TYPE,
    CREATE,
    CREATE_GROUP,
    CART,
    CART_SUB,
    GRAPH,
    DIST_GRAPH,
    ADJACENT,
    CONSTRUCTORS
};

/* Each result has all members of @p line, which is a grid of one dimension. */
static MPI_Comm construct(int constructor, MPI_Comm line)
{
    const int none[MAX_RANKS] = {0}, one = 1;
    MPI_Comm made = MPI_COMM_NULL;
    MPI_Group group;
    MPI_Comm_group(line, &group);
    switch (constructor) {
    case DUP:
        MPI_Comm_dup(line, &made);
        break;
    case DUP_WITH_INFO:
        MPI_Comm_dup_with_info(line, MPI_INFO_NULL, &made);
        break;
    case SPLIT:
        MPI_Comm_split(line, 0, 0, &made);
        break;
    case SPLIT_TYPE:
        MPI_Comm_split_type(line, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &made);
        break;
    case CREATE:
        MPI_Comm_create(line, group, &made);
        break;
    case CREATE_GROUP:
        MPI_Comm_create_group(line, group, 0, &made);
        break;
    case CART:
        MPI_Cart_create(line, 1, &size, none, false, &made);
        break;
    case CART_SUB:
        MPI_Cart_sub(line, &one, &made);
        break;
    case GRAPH:
        MPI_Graph_create(line, size, none, none, false, &made);
        break;
    case DIST_GRAPH:
        MPI_Dist_graph_create(line, 1, &rank, &one, &right, &one, MPI_INFO_NULL, false, &made);
        break;
    default:
        MPI_Dist_graph_create_adjacent(line, 1, &left, &one, 1, &right, &one, MPI_INFO_NULL, false,
                                       &made);
    }
    MPI_Group_free(&group);
    return made;
}

static void expect_whole_and_free(MPI_Comm comm)
{
    expect_eq(size_of(comm), size);
    expect_working(comm);
    MPI_Comm_free(&comm);
}

static void every_constructor_spends_one_and_then_gives_light_ones(MPI_Comm comm)
{
    MPI_Comm line = construct(CART, comm);
    for (int constructor = 0; constructor < CONSTRUCTORS; constructor++) {
        if (constructor == DIST_GRAPH && skips_dist_graph_create())
            continue;
        refill_credit();
        MPI_Comm real = construct(constructor, line);
        expect_real(real);
        expect_eq(spend_all(line), given_credit() - 1);
        MPI_Comm light = construct(constructor, line);
        expect_light(light);
        expect_whole_and_free(real);
        expect_whole_and_free(light);
    }
    MPI_Comm_free(&line);
}

static void every_child_of_a_light_one_is_light_and_spends_nothing(MPI_Comm comm)
{
    spend_all(comm);
    MPI_Comm line = construct(CART, comm);
    refill_credit();
    for (int constructor = 0; constructor <= CONSTRUCTORS; constructor++) {
        MPI_Comm child = constructor < CONSTRUCTORS ? construct(constructor, line) : idup_of(line);
        expect_light(child);
        expect_whole_and_free(child);
    }
    expect_eq(spend_all(comm), given_credit());
    MPI_Comm_free(&line);
}

static void the_worlds_first_idup_is_real(MPI_Comm comm)
{
    (void)comm;
    MPI_Comm copy = idup_of(MPI_COMM_WORLD);
    expect_real(copy);
    expect_whole_and_free(copy);
}

static void an_intercommunicator_and_its_children_need_no_credit(MPI_Comm comm)
{
    spend_all(comm);
    MPI_Comm made[4] = {intercommunicator_of(comm)};
    made[1] = dup_of(made[0]);
    MPI_Comm_split(made[0], 0, 0, &made[2]);
    MPI_Intercomm_merge(made[0], rank % 2, &made[3]);
    for (int i = 0; i < LENGTH(made); i++) {
        expect_real(made[i]);
        MPI_Comm_free(&made[i]);
    }
}

static void the_children_of_a_merger_follow_the_credit(MPI_Comm comm)
{
    MPI_Comm merged = merger_of(comm);
    refill_credit();
    expect_eq(spend_all(merged), given_credit());
    expect_whole_and_free(light_dup_of(merged));
    MPI_Comm_free(&merged);
}

SUITE(MPI_THREAD_SINGLE, TEST(the_credit_never_exceeds_its_start), TEST(a_thousand_sends_earn_one),
      TEST(collectives_and_sends_earn_on_either_kind), TEST(constructors_earn_nothing),
      TEST(real_ones_return_soon_after_a_run_of_light_ones),
      TEST(a_process_holds_no_more_real_ones_than_its_credit),
      TEST(one_member_without_credit_makes_it_light_for_all),
      TEST(every_constructor_spends_one_and_then_gives_light_ones),
      TEST(every_child_of_a_light_one_is_light_and_spends_nothing),
      TEST(the_worlds_first_idup_is_real),
      TEST(an_intercommunicator_and_its_children_need_no_credit),
      TEST(the_children_of_a_merger_follow_the_credit))
