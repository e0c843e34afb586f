/* A seeded random MPI program. What it writes must be the same with and without the layer.
 *
 *     layer-random SEED STEPS THREADS
 *
 * Each thread of each rank writes the file transcript.RANK.THREAD in the current directory. The
 * first thread plays on MPI_COMM_WORLD, and each other one on a dup of its own.
 */
#include <pthread.h>
#include <stdlib.h>

#include "data.h"
#include "random.h"

enum { MOST_THREADS = 4, BSEND_BYTES = 32 << 20 };

typedef struct {
    Player player;
    Transcript transcript;
    int steps;
    pthread_t id;
} Thread;

static void *play(void *argument)
{
    Thread *thread = argument;
    take_steps(&thread->player, thread->steps);
    expect_eq(fclose(thread->transcript.file), 0);
    return NULL;
}

static void prepare(Thread *thread, int number, uint64_t seed, int steps)
{
    char path[64];
    snprintf(path, sizeof path, "transcript.%d.%d", rank, number);
    thread->steps = steps;
    thread->transcript = (Transcript){fopen(path, "w"), number > 0};
    expect(thread->transcript.file);
    MPI_Comm comm = number > 0 ? dup_of(MPI_COMM_WORLD) : MPI_COMM_WORLD;
    thread->player = (Player){comm, rank, size, 0, mix(seed, number), &thread->transcript};
}

/* Returns how many light communicators the threads have made. */
static int run_threads(int n, uint64_t seed, int steps)
{
    const bool in_turn =
        IS_REFERENCE ||
        skips(
            n > 1 && OPEN_MPI_RELEASE == 4 && given_credit() != 0,
            "the threads take turns, since Open MPI 4 can hang if they make communicators at once");
    Thread threads[MOST_THREADS];
    for (int i = 0; i < n; i++)
        prepare(&threads[i], i, seed, steps);
    for (int i = 1; i < n; i++)
        if (in_turn)
            play(&threads[i]);
        else
            expect_eq(pthread_create(&threads[i].id, NULL, play, &threads[i]), 0);
    play(&threads[0]);
    int light = threads[0].transcript.light;
    for (int i = 1; i < n; i++) {
        if (!in_turn)
            expect_eq(pthread_join(threads[i].id, NULL), 0);
        MPI_Comm_free(&threads[i].player.comm);
        light += threads[i].transcript.light;
    }
    return light;
}

int main(int argc, char **argv)
{
    expect_eq(argc, 4);
    const uint64_t seed = strtoull(argv[1], NULL, 10);
    const int steps = (int)strtol(argv[2], NULL, 10), threads = (int)strtol(argv[3], NULL, 10);
    expect(steps > 0 && threads > 0 && threads <= MOST_THREADS);
    start_job(threads > 1 ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE);
    rank = rank_in(MPI_COMM_WORLD);
    make_layouts();
    void *space = malloc(BSEND_BYTES);
    MPI_Buffer_attach(space, BSEND_BYTES);

    int light = run_threads(threads, seed, steps), bytes = 0;
    MPI_Allreduce(MPI_IN_PLACE, &light, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
    expect_in_report("light: %d", light);

    MPI_Buffer_detach(&space, &bytes);
    free(space);
    free_layouts();
    MPI_Finalize();
    return EXIT_SUCCESS;
}
