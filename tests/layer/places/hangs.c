/* Hangs in the way that its argument names, on three ranks. One way only takes its time. */
#include <mpi.h>
#include <pthread.h>
#include <string.h>
#include <time.h>

static int rank, value;
static MPI_Comm ocean, unnamed;

static void wrong_tag(void)
{
    if (rank == 0)
        MPI_Ssend(&value, 1, MPI_INT, 0, 76, ocean); /* @send */
    if (rank == 2)
        MPI_Recv(&value, 1, MPI_INT, 2, 77, ocean, MPI_STATUS_IGNORE); /* @receive */
}

static void cycle(void)
{
    MPI_Recv(&value, 1, MPI_INT, (rank + 1) % 3, MPI_ANY_TAG, MPI_COMM_WORLD, /* @cycle */
             MPI_STATUS_IGNORE);
}

static void skipped(void)
{
    if (rank != 1)
        MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_SUM, unnamed); /* @allreduce */
}

/* Of rank 0's six receives, the first and the third get their messages, but only after a while. */
static void requests(void)
{
    int values[6];
    MPI_Request all[6];
    MPI_Comm_set_name(ocean, "\033[2J\"%s\n\xff\xc3\xa9");
    for (int tag = 0; rank == 0 && tag < 6; tag++)
        MPI_Irecv(&values[tag], 1, MPI_INT, 1, tag, MPI_COMM_WORLD, &all[tag]);
    if (rank == 0)
        MPI_Waitall(6, all, MPI_STATUSES_IGNORE); /* @waitall */
    nanosleep(&(struct timespec){0, 100000000}, NULL);
    for (int tag = 0; rank == 1 && tag < 4; tag += 2)
        MPI_Send(&value, 1, MPI_INT, 0, tag, MPI_COMM_WORLD);
    if (rank == 1)
        MPI_Ibcast(&value, 1, MPI_INT, 0, ocean, all);
    else
        MPI_Irecv(&value, 1, MPI_INT, MPI_ANY_SOURCE, 9, ocean, all);
    MPI_Wait(all, MPI_STATUS_IGNORE); /* @wait */
}

static void *probe(void *unused)
{
    MPI_Probe(1, 4, MPI_COMM_WORLD, MPI_STATUS_IGNORE); /* @probe */
    return unused;
}

static void others(void)
{
    MPI_Win window;
    void *memory;
    pthread_t thread;
    MPI_Win_allocate(8, 1, MPI_INFO_NULL, ocean, &memory, &window); /* @window */
    if (rank == 0)
        pthread_create(&thread, NULL, probe, NULL);
    if (rank == 2)
        MPI_Sendrecv(&value, 1, MPI_INT, MPI_PROC_NULL, 1, memory, 1, MPI_INT, 1, 2, /* @both */
                     ocean, MPI_STATUS_IGNORE);
    MPI_Win_fence(0, window); /* @fence */
}

/* Many waits that are each short, and a long time outside MPI. */
static void patient(void)
{
    for (int i = 0; i < 6; i++) {
        nanosleep(&(struct timespec){0, rank == 0 ? 250000000 : 0}, NULL);
        MPI_Barrier(ocean);
    }
    nanosleep(&(struct timespec){1, 400000000}, NULL);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } ways[] = {{"tag", wrong_tag},     {"cycle", cycle},   {"skipped", skipped},
                {"requests", requests}, {"others", others}, {"patient", patient}};
    MPI_Init_thread(&argc, &argv,
                    strcmp(argv[1], "others") == 0 ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE,
                    &value);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &ocean);
    MPI_Comm_set_name(ocean, "ocean");
    MPI_Comm_dup(MPI_COMM_WORLD, &unnamed); /* @dup */
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++)
        if (strcmp(argv[1], ways[i].name) == 0)
            ways[i].run();
    return MPI_Finalize(); /* @finalize */
}
