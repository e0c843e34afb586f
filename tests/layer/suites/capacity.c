/* Far more communicators than any MPI library has contexts for. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "suite.h"

enum { DUPS = 1000000, SPLITS = 100000, MOST_BYTES_EACH = 512 };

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

SUITE(MPI_THREAD_SINGLE, TEST(a_million_communicators_take_at_most_512_bytes_each))
