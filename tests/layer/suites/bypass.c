/* Code that reaches MPI's own library behind the layer's back. It needs real communicators. */
#include <dlfcn.h>

#include "suite.h"

/* A look-up through this handle finds MPI's own functions, on which the plug-in depends. */
static void *open_plugin(void)
{
    void *plugin = dlopen(PLUGIN, RTLD_NOW | RTLD_DEEPBIND);
    expect(plugin);
    return plugin;
}

static void a_plugin_that_binds_deeply_can_use_a_communicator(MPI_Comm comm)
{
    const union {
        void *object;
        int (*function)(MPI_Comm);
    } count_members = {dlsym(open_plugin(), "count_members")};
    expect(count_members.function);
    expect_eq(count_members.function(comm), size);
    expect_working(comm);
}

static void a_function_from_mpis_own_library_knows_the_handle(MPI_Comm comm)
{
    const union {
        void *object;
        int (*function)(MPI_Comm, int *);
    } own_rank = {dlsym(open_plugin(), "MPI_Comm_rank")};
    int got = -1;
    expect(own_rank.function);
    own_rank.function(comm, &got);
    expect_eq(got, rank);
#ifdef OPEN_MPI /* MPICH's handles need no conversion. */
    const union {
        void *object;
        MPI_Fint (*function)(MPI_Comm);
    } own_c2f = {dlsym(open_plugin(), "MPI_Comm_c2f")};
    expect(own_c2f.function && MPI_Comm_f2c(own_c2f.function(comm)) == comm);
#endif
}

SUITE(MPI_THREAD_SINGLE, TEST(a_plugin_that_binds_deeply_can_use_a_communicator),
      TEST(a_function_from_mpis_own_library_knows_the_handle))
