#include "suite.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "kinds.h"

int size, rank, left, right;

void fail_at(const char *file, int line, const char *format, ...)
{
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    fprintf(stderr, "%s:%d: failed on rank %d: %s\n", file, line, rank, text);
    /* A launcher may drop what it has not yet forwarded when a process ends the job. */
    sleep(1);
    _exit(EXIT_FAILURE);
}

void expect_eq_at(const char *file, int line, const char *what, long long got, long long want)
{
    if (got != want)
        fail_at(file, line, "%s is %lld, not %lld", what, got, want);
}

int class_of(int error)
{
    int class = -1;
    MPI_Error_class(error, &class);
    return class;
}

int rank_in(MPI_Comm comm)
{
    int value = -1;
    MPI_Comm_rank(comm, &value);
    return value;
}

int size_of(MPI_Comm comm)
{
    int value = -1;
    MPI_Comm_size(comm, &value);
    return value;
}

int topology_of(MPI_Comm comm)
{
    int kind = -1;
    MPI_Topo_test(comm, &kind);
    return kind;
}

int count_of(const MPI_Status *status, MPI_Datatype type)
{
    int count = -1;
    MPI_Get_count(status, type, &count);
    return count;
}

MPI_Comm dup_of(MPI_Comm comm)
{
    MPI_Comm copy = MPI_COMM_NULL;
    MPI_Comm_dup(comm, &copy);
    return copy;
}

MPI_Comm idup_of(MPI_Comm comm)
{
    MPI_Comm copy = MPI_COMM_NULL;
    MPI_Request request;
    MPI_Comm_idup(comm, &copy, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    return copy;
}

void *value_of(MPI_Comm comm, int key)
{
    void *value = NULL;
    int found = false;
    MPI_Comm_get_attr(comm, key, &value, &found);
    return found ? value : NULL;
}

int in_world(int member)
{
    return size - 1 - member;
}

MPI_Comm intercommunicator_of(MPI_Comm comm)
{
    const int parity = rank_in(comm) % 2;
    excuse_real_ones();
    MPI_Comm half, inter;
    MPI_Comm_split(comm, parity, 0, &half);
    MPI_Intercomm_create(half, 0, comm, 1 - parity, 7, &inter);
    MPI_Comm_free(&half);
    return inter;
}

MPI_Comm merger_of(MPI_Comm comm)
{
    MPI_Comm inter = intercommunicator_of(comm), merged;
    MPI_Intercomm_merge(inter, rank_in(comm) % 2, &merged);
    MPI_Comm_free(&inter);
    return merged;
}

bool skips(bool condition, const char *reason)
{
    if (condition && rank == 0)
        printf("    skipped: %s\n", reason);
    return condition;
}

bool skips_dist_graph_create(void)
{
    char version[MPI_MAX_LIBRARY_VERSION_STRING];
    MPI_Get_library_version(version, &(int){0});
    return skips(strstr(version, "MVAPICH"), "MVAPICH hangs in MPI_Dist_graph_create");
}

void expect_working(MPI_Comm comm)
{
    const int mine = rank_in(comm) + 1;
    int all[MAX_RANKS] = {0};
    MPI_Allgather(&mine, 1, MPI_INT, all, 1, MPI_INT, comm);
    for (int i = 0; i < size_of(comm); i++)
        expect_eq(all[i], i + 1);
}

int *new_sequence(int first)
{
    int *sequence = malloc(LONG_COUNT * sizeof *sequence);
    expect(sequence);
    for (int i = 0; i < LONG_COUNT; i++)
        sequence[i] = first + i;
    return sequence;
}

void expect_sequence(int *sequence, int first)
{
    for (int i = 0; i < LONG_COUNT; i++)
        expect_eq(sequence[i], first + i);
    free(sequence);
}

void excuse_real_ones(void)
{
    static bool said;
    if (rank == 0 && !said)
        printf("    some communicators are always real\n");
    said = true;
}

void expect_in_report(const char *format, ...)
{
    if (rank_in(MPI_COMM_WORLD) != 0)
        return;
    va_list arguments;
    va_start(arguments, format);
    printf("the report must say ");
    vprintf(format, arguments);
    printf("\n");
    va_end(arguments);
}

static bool is_chosen(const Test *test, int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        if (strcmp(argv[i], test->name) == 0)
            return true;
    return argc == 1 && !test->only_by_name;
}

static void run_test(const Test *test)
{
    if (rank == 0)
        printf("%s\n", test->name);
    fflush(stdout);
    refill_credit();
    MPI_Comm comm = MPI_COMM_NULL;
    MPI_Comm_split(MPI_COMM_WORLD, 0, rank, &comm);
    expect_eq(rank_in(comm), rank);
    test->run(comm);
    MPI_Comm_free(&comm);
    MPI_Barrier(MPI_COMM_WORLD);
}

void start_job(int threading)
{
    int provided = MPI_THREAD_SINGLE;
    MPI_Init_thread(NULL, NULL, threading, &provided);
    expect(provided >= threading);
    size = size_of(MPI_COMM_WORLD);
    /* Under another MPI's launcher each process is a job of one, in which much would pass. */
    expect(size >= 2 && size <= MAX_RANKS);
}

int run_suite(int argc, char **argv, int threading, const Test tests[])
{
    start_job(threading);
    rank = size - 1 - rank_in(MPI_COMM_WORLD);
    left = (rank + size - 1) % size;
    right = (rank + 1) % size;

    int ran = 0;
    for (const Test *test = tests; test->name; test++)
        if (is_chosen(test, argc, argv)) {
            run_test(test);
            ran++;
        }
    expect(ran > 0);
    MPI_Finalize();
    return EXIT_SUCCESS;
}
