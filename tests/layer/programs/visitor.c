/* A small MPI program for the tests of the launcher and the report.
 *
 *     layer-visitor [level N | window | bad-root | many]
 *
 * It makes three communicators, of which at most two are alive at once. With `many` it
 * makes 1,100 more, one at a time.
 */
#include "visitor.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "suite.h"

static bool asks_for(const char *word, int argc, char **argv)
{
    return argc > 1 && strcmp(argv[1], word) == 0;
}

static void start(int argc, char **argv)
{
    const int levels[] = {MPI_THREAD_SINGLE, MPI_THREAD_FUNNELED, MPI_THREAD_SERIALIZED,
                          MPI_THREAD_MULTIPLE};
    int flag = true, provided = -1, queried = -1;
    MPI_Initialized(&flag);
    expect(!flag);
    if (asks_for("level", argc, argv))
        MPI_Init_thread(&argc, &argv, levels[strtol(argv[2], NULL, 10)], &provided);
    else
        MPI_Init(&argc, &argv);
    MPI_Initialized(&flag);
    expect(flag);
    MPI_Query_thread(&queried);
    rank = rank_in(MPI_COMM_WORLD);
    if (rank == 0)
        printf("%d ranks; the level is %d, and was given as %d\n", size_of(MPI_COMM_WORLD), queried,
               provided);
}

static void open_window_and_file(MPI_Comm comm)
{
    MPI_Win window;
    MPI_File file;
    void *memory = NULL;
    MPI_Win_allocate(0, 1, MPI_INFO_NULL, comm, &memory, &window);
    MPI_Win_free(&window);
    expect_eq(MPI_File_open(comm, "data", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file),
              MPI_SUCCESS);
    MPI_File_close(&file);
}

int visit(int argc, char **argv)
{
    start(argc, argv);
    MPI_Comm first = dup_of(MPI_COMM_WORLD), second = dup_of(first);
    MPI_Comm_free(&first);
    MPI_Comm_split(second, 0, -rank, &first);
    expect_working(first);
    if (asks_for("window", argc, argv))
        open_window_and_file(first);
    if (asks_for("bad-root", argc, argv))
        MPI_Bcast(&rank, 1, MPI_INT, 77, first);
    MPI_Comm_free(&first);
    MPI_Comm_free(&second);
    for (int i = 0; asks_for("many", argc, argv) && i < 1100; i++) {
        first = dup_of(MPI_COMM_WORLD);
        MPI_Comm_free(&first);
    }
    MPI_Finalize();
    if (rank == 0)
        printf("ran to its end\n");
    return EXIT_SUCCESS;
}
