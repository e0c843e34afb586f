/* What MPI_Finalize finds: callbacks of MPI_COMM_SELF, and communicators that nobody has freed. */
#include <stdlib.h>

#include "kinds.h"
#include "suite.h"

enum { CALLBACKS = 3 };

static MPI_Comm kept[CALLBACKS];
static int callbacks_left;

static int use_and_free(MPI_Comm self, int key, void *value, void *state)
{
    (void)key, (void)state;
    expect(self == MPI_COMM_SELF);
    /* MPI runs these in the reverse of the order in which they were set. */
    expect(value == &kept[--callbacks_left]);
    MPI_Comm *comm = value, copy = dup_of(*comm);
    expect_working(copy);
    expect_working(MPI_COMM_WORLD);
    MPI_Comm_free(&copy);
    return MPI_Comm_free(comm);
}

static void expect_no_callback_left(void)
{
    expect_eq(callbacks_left, 0);
}

static void a_callback_of_self_may_use_make_and_free_communicators(MPI_Comm comm)
{
    for (; callbacks_left < CALLBACKS; callbacks_left++) {
        int key;
        kept[callbacks_left] = dup_of(comm);
        MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, use_and_free, &key, NULL);
        MPI_Comm_set_attr(MPI_COMM_SELF, key, &kept[callbacks_left]);
        MPI_Comm_free_keyval(&key);
    }
    expect_eq(atexit(expect_no_callback_left), 0);
}

static void communicators_need_not_be_freed(MPI_Comm comm)
{
    MPI_Comm ring;
    MPI_Cart_create(dup_of(comm), 1, &size, (int[]){true}, false, &ring);
    MPI_Comm_set_name(ring, "left behind");
    expect_working(ring);
}

static void a_send_that_is_cancelled_and_freed_needs_no_receiver(MPI_Comm parent)
{
    MPI_Comm comm = dup_of(parent);
    MPI_Request request;
    if (skips_if_real(comm, "an MPI library may wait for a send that it cannot cancel"))
        return;
    MPI_Issend(NULL, 0, MPI_INT, right, 0, comm, &request);
    MPI_Cancel(&request);
    MPI_Request_free(&request);
}

SUITE(MPI_THREAD_SINGLE, TEST(a_callback_of_self_may_use_make_and_free_communicators),
      TEST(communicators_need_not_be_freed),
      TEST(a_send_that_is_cancelled_and_freed_needs_no_receiver))
