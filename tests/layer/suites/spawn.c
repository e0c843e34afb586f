/* Jobs that a light communicator spawns, with the layer and without it. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "kinds.h"
#include "suite.h"

static char *program;

/* Both jobs call this. The spawned one has one process, which is the last of the merger. */
static void work_together(MPI_Comm inter, bool spawned)
{
    int parents = size_of(inter), one = 1, others = 0;
    if (spawned)
        MPI_Comm_remote_size(inter, &parents);
    MPI_Allreduce(&one, &others, 1, MPI_INT, MPI_SUM, inter);
    expect_eq(others, spawned ? parents : 1);

    MPI_Comm made[3];
    MPI_Intercomm_merge(inter, spawned, &made[0]);
    made[1] = dup_of(made[0]);
    MPI_Comm_split(made[0], 0, 0, &made[2]);
    for (int i = 0; i < LENGTH(made); i++) {
        expect_real(made[i]);
        expect_eq(rank_in(made[i]), spawned ? parents : rank);
        expect_working(made[i]);
        MPI_Comm_free(&made[i]);
    }
    MPI_Comm_disconnect(&inter);
}

static bool can_spawn(void)
{
    char port[MPI_MAX_PORT_NAME];
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    const bool opened = MPI_Open_port(MPI_INFO_NULL, port) == MPI_SUCCESS;
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_ARE_FATAL);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_ARE_FATAL);
    if (opened)
        MPI_Close_port(port);
    return opened;
}

static void spawn(const char *preloaded, MPI_Comm parent)
{
    if (skips(!can_spawn(), "this MPI cannot connect two jobs"))
        return;
    excuse_real_ones();
    char preload[4096];
    snprintf(preload, sizeof preload, "LD_PRELOAD=%s", preloaded ? preloaded : "");
    char *arguments[] = {"-u", "LWGRP_REPORT", preload, program, "spawned", NULL};
    MPI_Comm comm = light_dup_of(parent), inter;
    MPI_Comm_spawn("env", arguments, 1, MPI_INFO_NULL, 0, comm, &inter, MPI_ERRCODES_IGNORE);
    work_together(inter, false);
    expect_working(comm);
    MPI_Comm_free(&comm);
}

static void a_spawned_job_may_have_the_layer(MPI_Comm comm)
{
    spawn(getenv("LD_PRELOAD"), comm);
}

static void a_spawned_job_need_not_have_the_layer(MPI_Comm comm)
{
    spawn(NULL, comm);
}

static int be_spawned(void)
{
    MPI_Comm parents;
    MPI_Init(NULL, NULL);
    MPI_Comm_get_parent(&parents);
    MPI_Comm own = dup_of(MPI_COMM_WORLD);
    work_together(parents, true);
    expect_working(own);
    MPI_Comm_free(&own);
    MPI_Finalize();
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    program = argv[0];
    if (argc == 2 && strcmp(argv[1], "spawned") == 0)
        return be_spawned();
    return run_suite(argc, argv, MPI_THREAD_SINGLE,
                     (const Test[]){TEST(a_spawned_job_may_have_the_layer),
                                    TEST(a_spawned_job_need_not_have_the_layer),
                                    {0}});
}
