/* A group's own error handler. Needs at least 2 ranks. */
#include <string.h>

#include "support/affine.h"
#include "support/ledger.h"
#include "support/post.h"

enum { FIRST, SECOND, OF_COMMUNICATOR, HANDLERS, NONE = HANDLERS };

static int calls[HANDLERS], last_class;

static void count(int which, const int *code)
{
    calls[which]++;
    MPI_Error_class(*code, &last_class);
}

/* NOLINTBEGIN(readability-non-const-parameter): MPI fixes the signature */
static void first(MPI_Comm *comm, int *code, ...)
{
    (void)comm;
    count(FIRST, code);
}

static void second(MPI_Comm *comm, int *code, ...)
{
    (void)comm;
    count(SECOND, code);
}

static void of_communicator(MPI_Comm *comm, int *code, ...)
{
    (void)comm;
    count(OF_COMMUNICATOR, code);
}
/* NOLINTEND(readability-non-const-parameter) */

/* The program's own reference is gone before the handler is needed. */
static void give_handler(lwgrp_comm *comm, MPI_Comm_errhandler_function *function)
{
    MPI_Errhandler handler;
    OK(MPI_Comm_create_errhandler(function, &handler));
    OK(lwgrp_comm_set_errhandler(comm, handler));
    OK(MPI_Errhandler_free(&handler));
}

static void expect_heard(int which, int class)
{
    for (int i = 0; i < HANDLERS; i++) {
        expect_eq(calls[i], i == which);
        calls[i] = 0;
    }
    expect(which == NONE || last_class == class, "the handler was given class %d", last_class);
}

static void expect_heard_by(int which, int error, int class)
{
    expect_eq(error, class);
    expect_heard(which, class);
}

static void expect_handler(const lwgrp_comm *comm, int which)
{
    expect_heard_by(which, lwgrp_comm_bcast(NULL, 0, MPI_INT, -7, comm), MPI_ERR_ROOT);
}

/* NULL stands for MPI_ERRORS_ARE_FATAL. */
static lwgrp_comm family_with(MPI_Comm_errhandler_function *function)
{
    MPI_Comm parent;
    MPI_Errhandler handler = MPI_ERRORS_ARE_FATAL;
    lwgrp_comm root;
    OK(MPI_Comm_dup(MPI_COMM_WORLD, &parent));
    if (function)
        OK(MPI_Comm_create_errhandler(function, &handler));
    OK(MPI_Comm_set_errhandler(parent, handler));
    if (function)
        OK(MPI_Errhandler_free(&handler));
    OK(lwgrp_comm_create(parent, &root));
    OK(MPI_Comm_free(&parent));
    return root;
}

START_TEST(a_handler_serves_its_group_and_those_made_from_it_afterwards)
{
    enum { EARLIER, BEGUN, COPY, DUP, SPLIT, RANGE, GROUPS };
    lwgrp_comm root = family_with(of_communicator);
    lwgrp_comm made[GROUPS];
    lwgrp_request request;
    OK(lwgrp_comm_dup(&root, &made[EARLIER]));
    OK(lwgrp_comm_copy(&root, &made[COPY]));
    OK(lwgrp_comm_idup(&root, &made[BEGUN], &request));
    give_handler(&root, first);
    OK(lwgrp_wait(&request));
    OK(lwgrp_comm_dup(&root, &made[DUP]));
    OK(lwgrp_comm_split(&made[DUP], 0, 0, &made[SPLIT]));
    OK(lwgrp_comm_range(&root, 0, job_size - 1, 1, 0, &made[RANGE]));
    for (int i = 0; i < GROUPS; i++)
        expect_handler(&made[i], i < COPY ? OF_COMMUNICATOR : FIRST);

    give_handler(&root, second);
    OK(lwgrp_comm_set_errhandler(&made[DUP], MPI_ERRORS_RETURN));
    expect_handler(&made[COPY], SECOND);
    expect_handler(&made[DUP], NONE);
    expect_handler(&made[SPLIT], FIRST);
    for (int i = 0; i < GROUPS; i++)
        OK(lwgrp_comm_free(&made[i]));
    OK(lwgrp_comm_free(&root));
}
END_TEST

/* Rank 0 sends too much to rank 1. MPI itself must not hear of it, since it would stop the job. */
static void expect_truncations_heard_by(int which, const lwgrp_comm *root)
{
    lwgrp_comm pair;
    lwgrp_request request;
    int values[2] = {0};
    lwgrp_errors_are_fatal(false);
    OK(lwgrp_comm_split(root, job_rank < 2 ? 0 : MPI_UNDEFINED, 0, &pair));
    for (int i = 0; job_rank == 0 && i < 2; i++)
        OK(lwgrp_comm_send(values, 2, MPI_INT, 1, 0, &pair));
    if (job_rank == 0)
        OK(lwgrp_comm_bcast(values, 2, MPI_INT, 0, &pair));
    if (job_rank == 1) {
        OK(lwgrp_comm_irecv(values, 1, MPI_INT, 0, 0, &pair, MPI_STATUS_IGNORE, &request));
        expect_heard_by(which, lwgrp_wait(&request), MPI_ERR_TRUNCATE);
        /* Nobody completes this one, so only the handler can hear of its error. */
        OK(lwgrp_comm_probe(0, 0, &pair, MPI_STATUS_IGNORE));
        OK(lwgrp_comm_irecv(values, 1, MPI_INT, 0, 0, &pair, MPI_STATUS_IGNORE, &request));
        OK(lwgrp_request_free(&request));
        expect_heard(which, MPI_ERR_TRUNCATE);
        expect_heard_by(which, lwgrp_comm_bcast(values, 1, MPI_INT, 0, &pair), MPI_ERR_TRUNCATE);
    }
    OK(lwgrp_comm_free(&pair));
}

START_TEST(errors_that_come_with_a_message_go_to_the_groups_handler_alone)
{
    lwgrp_comm root = family_with(NULL);
    OK(lwgrp_comm_set_errhandler(&root, MPI_ERRORS_RETURN));
    expect_truncations_heard_by(NONE, &root);
    give_handler(&root, first);
    expect_truncations_heard_by(FIRST, &root);
    expect_composition(&root, 1);
    OK(lwgrp_comm_free(&root));
}
END_TEST

START_TEST(a_communicator_inherits_its_groups_handler)
{
    lwgrp_comm root = family_with(NULL);
    MPI_Comm real;
    give_handler(&root, first);
    OK(lwgrp_comm_to_mpicomm(&root, &real));
    OK(lwgrp_comm_free(&root));
    OK(MPI_Comm_call_errhandler(real, MPI_ERR_DIMS));
    expect_heard(FIRST, MPI_ERR_DIMS);
    OK(MPI_Comm_free(&real));
}
END_TEST

START_TEST(a_caller_can_raise_its_own_error)
{
    lwgrp_comm root = family_with(NULL);
    give_handler(&root, first);
    expect_heard_by(FIRST, lwgrp_comm_call_errhandler(&root, MPI_ERR_DIMS, "solve: 100%s"),
                    MPI_ERR_DIMS);
    expect(strcmp(lwgrp_last_error(), "solve: 100%s") == 0, "%s", lwgrp_last_error());
    expect_heard_by(FIRST, lwgrp_comm_call_errhandler(&root, MPI_SUCCESS, ""), MPI_ERR_ARG);
    expect_heard_by(FIRST, lwgrp_comm_call_errhandler(&root, MPI_ERR_DIMS, NULL), MPI_ERR_ARG);
    expect_composition(&root, 1);
    OK(lwgrp_comm_free(&root));
}
END_TEST

START_TEST(groups_that_share_a_handler_take_one_communicator_for_it)
{
    enum { GROUPS = 3000 };
    static lwgrp_comm groups[GROUPS];
    lwgrp_comm root = family_with(NULL);
    MPI_Errhandler handler;
    OK(MPI_Comm_create_errhandler(first, &handler));
    const long before = ledger.comms;
    for (int i = 0; i < GROUPS; i++) {
        OK(lwgrp_comm_range(&root, 0, job_size - 1, 1, i, &groups[i]));
        OK(lwgrp_comm_set_errhandler(&groups[i], handler));
    }
    expect_eq(ledger.comms, before + 1);
    OK(MPI_Errhandler_free(&handler));
    for (int i = 0; i < GROUPS; i++) {
        expect_handler(&groups[i], FIRST);
        OK(lwgrp_comm_free(&groups[i]));
    }
    OK(lwgrp_comm_free(&root));
}
END_TEST

SUITE(MPI_THREAD_SINGLE, a_handler_serves_its_group_and_those_made_from_it_afterwards,
      errors_that_come_with_a_message_go_to_the_groups_handler_alone,
      a_communicator_inherits_its_groups_handler, a_caller_can_raise_its_own_error,
      groups_that_share_a_handler_take_one_communicator_for_it)
