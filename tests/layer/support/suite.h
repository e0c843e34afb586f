/* Tests that are plain MPI programs, and know nothing of lwgrp.
 *
 * Every rank runs every test, on a new communicator that has the world's ranks in reverse. Errors
 * are fatal unless a test sets a handler. A failure on one rank ends the job. Under --real=N, each
 * test starts with a credit of N, of which its communicator takes 1.
 */
#ifndef TESTS_LAYER_SUITE_H
#define TESTS_LAYER_SUITE_H

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>

/* The largest job, which bounds the tests' arrays. */
enum { MAX_RANKS = 8 };

/* So many ints are too long for any buffer between a sender and a receiver. */
enum { LONG_COUNT = 100000 };

/* The major release of Open MPI, or 0 under MPICH and the libraries that descend from it. */
#ifdef OPEN_MPI
enum { OPEN_MPI_RELEASE = OMPI_MAJOR_VERSION };
#else
enum { OPEN_MPI_RELEASE = 0 };
#endif

enum { IS_MPICH_5 = !OPEN_MPI_RELEASE && MPI_VERSION >= 5 };

/* In the test's communicator: its size, the caller's rank, and the ranks beside it in a ring. */
extern int size, rank, left, right;

#define LENGTH(array) ((int)(sizeof(array) / sizeof *(array)))

typedef struct {
    const char *name;
    void (*run)(MPI_Comm comm);
    bool only_by_name;
} Test;

#define TEST(function) ((Test){#function, function, false})

/* A test that runs only if the command line names it. */
#define SLOW_TEST(function) ((Test){#function, function, true})

/* Define main() for the listed tests. Its arguments, if there are any, name the tests to run. */
#define SUITE(threading, ...)                                                      \
    int main(int argc, char **argv)                                                \
    {                                                                              \
        return run_suite(argc, argv, threading, (const Test[]){__VA_ARGS__, {0}}); \
    }
int run_suite(int argc, char **argv, int threading, const Test tests[]);

/* Start MPI and set `size`. SUITE calls this. */
void start_job(int threading);

_Noreturn void fail_at(const char *file, int line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#define expect(condition) ((condition) ? (void)0 : fail_at(__FILE__, __LINE__, "%s", #condition))

#define expect_eq(got, want) \
    expect_eq_at(__FILE__, __LINE__, #got, (long long)(got), (long long)(want))
void expect_eq_at(const char *file, int line, const char *what, long long got, long long want);

int class_of(int error);
int rank_in(MPI_Comm comm);
int size_of(MPI_Comm comm);
int topology_of(MPI_Comm comm);
int count_of(const MPI_Status *status, MPI_Datatype type);
MPI_Comm dup_of(MPI_Comm comm);
MPI_Comm idup_of(MPI_Comm comm);

/* The attribute's value, or NULL if it is not set. */
void *value_of(MPI_Comm comm, int key);

/* The world's rank of a member of the test's communicator. */
int in_world(int member);

/* An intercommunicator between the even and the odd ranks of @p comm, and the merger of one. The
 * merger has the even ranks first. */
MPI_Comm intercommunicator_of(MPI_Comm comm);
MPI_Comm merger_of(MPI_Comm comm);

/* Say that the test leaves something out, if the condition holds. Returns the condition. */
bool skips(bool condition, const char *reason);

/* The same for MPI_Dist_graph_create, which MVAPICH 4.1 never returns from. */
bool skips_dist_graph_create(void);

/* An allgather of the ranks: the quickest proof that a communicator works. */
void expect_working(MPI_Comm comm);

/* LONG_COUNT ints that count up from @p first. The second function checks them and frees them. */
int *new_sequence(int first);
void expect_sequence(int *sequence, int first);

/* Say that the report may count real communicators under --real=0 too. */
void excuse_real_ones(void);

/* Name a line that the layer's report must have under --real=0. All ranks call this alike. */
void expect_in_report(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
