/* Far more communicators than any MPI library has contexts for. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "kinds.h"
#include "suite.h"

/* The table of --report doubles at 2^20, which the many dups must pay for. */
enum { DUPS = 1100000, SPLITS = 100000, MOST_BYTES_EACH = 512 };

/* This sees the handles' own pages too, which a count of the heap would miss. */
static long resident_bytes(void)
{
    char line[256];
    FILE *file = fopen("/proc/self/statm", "r");
    expect(file && fgets(line, sizeof line, file));
    fclose(file);
    char *second = NULL;
    strtol(line, &second, 10);
    return strtol(second, NULL, 10) * sysconf(_SC_PAGESIZE);
}

static MPI_Comm split_of(MPI_Comm comm)
{
    MPI_Comm part = MPI_COMM_NULL;
    MPI_Comm_split(comm, 0, rank, &part);
    return part;
}

/* The communicators stay, so that the next ones cannot take their memory. */
static void hold(const char *kind, MPI_Comm (*make)(MPI_Comm), int n, MPI_Comm all[],
                 MPI_Comm parent)
{
    const long before = resident_bytes();
    for (int i = 0; i < n; i++)
        all[i] = make(parent);
    for (int i = 0; i < n; i += n / 100)
        expect_working(all[i]);
    const long each = (resident_bytes() - before) / n;
    if (rank == 0)
        printf("%d %s take %ld bytes each\n", n, kind, each);
    expect(each <= MOST_BYTES_EACH);
}

static void a_million_communicators_take_at_most_512_bytes_each(MPI_Comm comm)
{
    static MPI_Comm all[DUPS + SPLITS];
    hold("dups", dup_of, DUPS, all, comm);
    hold("splits", split_of, SPLITS, all + DUPS, comm);
    for (int i = 0; i < LENGTH(all); i++)
        MPI_Comm_free(&all[i]);
    expect_in_report("most alive at once: %d", LENGTH(all) + 1);
}

static int first_credit(void)
{
    return given_credit() < 0 ? DEFAULT_CREDIT : given_credit();
}

/* Most of these constructors hold no vote. The test's own communicator has spent 1. */
static void a_loop_gets_as_many_real_ones_as_its_credit(MPI_Comm comm)
{
    for (int i = 1; i < 2 * DEFAULT_CREDIT; i++) {
        MPI_Comm part = split_of(comm);
        expect_eq(is_light(part), i >= first_credit());
        MPI_Comm_free(&part);
    }
}

/* Together, these are more than MPICH's contexts, though no parent has many. */
static void idups_of_many_parents_do_not_exhaust_mpi(MPI_Comm comm)
{
    enum { PARENTS = 100, EACH = 30 };
    static MPI_Comm all[PARENTS][1 + EACH];
    for (int i = 0; i < PARENTS; i++)
        for (int k = 0; k <= EACH; k++)
            all[i][k] = k == 0 ? dup_of(comm) : idup_of(all[i][0]);
    for (int i = 0; i < PARENTS; i++) {
        expect_working(all[i][EACH]);
        for (int k = 0; k <= EACH; k++)
            MPI_Comm_free(&all[i][k]);
    }
}

static void thousands_of_idups_of_the_world_may_be_held(MPI_Comm comm)
{
    enum { MANY = 3000, AT_ONCE = 30 };
    static MPI_Comm all[MANY];
    for (int first = 0; first < MANY; first += AT_ONCE) {
        MPI_Request requests[AT_ONCE];
        for (int i = 0; i < AT_ONCE; i++)
            MPI_Comm_idup(MPI_COMM_WORLD, &all[first + i], &requests[i]);
        MPI_Waitall(AT_ONCE, requests, MPI_STATUSES_IGNORE);
    }
    expect_working(all[0]);
    expect_working(all[MANY - 1]);
    expect_working(comm);
    int real = 0;
    for (int i = 0; i < MANY; i++) {
        real += !is_light(all[i]);
        MPI_Comm_free(&all[i]);
    }
    expect(real <= (first_credit() + 3) / 4);
}

SUITE(MPI_THREAD_SINGLE, TEST(a_loop_gets_as_many_real_ones_as_its_credit),
      TEST(thousands_of_idups_of_the_world_may_be_held),
      TEST(idups_of_many_parents_do_not_exhaust_mpi),
      TEST(a_million_communicators_take_at_most_512_bytes_each))
