/* lwgrp_tune() and LWGRP_TUNE. Run at 8 ranks, with LWGRP_TUNE=scan=linear,shared=0. */
#include "support/entries.h"
#include "support/ledger.h"

/* Algorithms show in the number of messages that all members send. */
static long messages_of(Collective collective, int count)
{
    static int values[2][1024];
    Shape shape = make_shape("create", 1);
    Arguments a = arguments_on(&shape, NULL);
    a.send = values[0];
    a.recv = values[1];
    a.count = count;
    a.type = MPI_INT;
    a.op = MPI_SUM;
    ledger.messages = 0;
    OK(entry_of(collective, BLOCKING)->call(&a));
    const long sent = messages_of_all();
    free_shape(&shape);
    return sent;
}

START_TEST(a_forced_algorithm_runs_until_the_next_call)
{
    const long standard = messages_of(ALLTOALL, 1);
    OK(lwgrp_tune("alltoall=pairwise"));
    expect_eq(messages_of(ALLTOALL, 1), 8 * 7);
    OK(lwgrp_tune(" barrier = auto ,, alltoall = brucks,"));
    expect_eq(messages_of(ALLTOALL, 1), 8 * 3);
    OK(lwgrp_tune(""));
    expect_eq(messages_of(ALLTOALL, 1), standard);
}
END_TEST

START_TEST(a_threshold_moves_the_choice)
{
    OK(lwgrp_tune("bcast.short=0,bcast.long=1M"));
    MPI_Count value = 0;
    OK(lwgrp_threshold("bcast.long", &value));
    expect_eq(value, 1 << 20);
    expect_error(lwgrp_threshold("bcast", &value), MPI_ERR_ARG, "\"bcast\" threshold");
    expect_eq(messages_of(BCAST, 1024), 7);
    OK(lwgrp_tune("bcast.short=0,bcast.long=4K"));
    expect(messages_of(BCAST, 1024) > 7, "a long message went down a tree");
}
END_TEST

START_TEST(the_environment_holds_unless_a_call_overrides_it)
{
    expect_eq(messages_of(SCAN, 1), 7);
    OK(lwgrp_tune("scan=recursive"));
    expect_eq(messages_of(SCAN, 1), 7 + 6 + 4);
    OK(lwgrp_tune("barrier=auto"));
    expect_eq(messages_of(SCAN, 1), 7);
}
END_TEST

START_TEST(a_bad_setting_lists_the_good_ones_and_changes_nothing)
{
    OK(lwgrp_tune("alltoall=pairwise"));
    const char *name = NULL;
    for (int i = 0; (name = algorithm_of("scan", i)); i++)
        expect_error(lwgrp_tune("alltoall=brucks,scan=lineal"), MPI_ERR_ARG, name);
    expect_error(lwgrp_tune("scan"), MPI_ERR_ARG, "lwgrp_tune: scan linear");
    expect_error(lwgrp_tune("scam=linear"), MPI_ERR_ARG, "\"scam\" scan split slab");
    expect_error(lwgrp_tune("slab=big"), MPI_ERR_ARG, "slab \"big\" number");
    expect_error(lwgrp_tune("slab=-1"), MPI_ERR_ARG, "slab \"-1\"");
    expect_error(lwgrp_tune("slab=0"), MPI_ERR_ARG, "slab \"0\"");
    expect_error(lwgrp_tune("slab=4KB"), MPI_ERR_ARG, "slab \"4KB\"");
    expect_error(lwgrp_tune("slab=99999999999999999999G"), MPI_ERR_ARG, "slab");
    expect_error(lwgrp_tune(NULL), MPI_ERR_ARG, "settings NULL");
    expect_eq(messages_of(ALLTOALL, 1), 8 * 7);
}
END_TEST

START_TEST(each_call_lists_its_algorithms)
{
    const char *name = NULL;
    for (Collective collective = 0; collective < COLLECTIVES; collective++)
        expect(algorithm_of(name_of(collective), 0), "%s has none", name_of(collective));
    expect(algorithm_of("split", 1) && !algorithm_of("split", 1000), "the split's list is wrong");
    expect_error(lwgrp_algorithm_name("scam", 0, &name), MPI_ERR_ARG,
                 "lwgrp_algorithm_name: \"scam\" scan");
    expect_error(lwgrp_algorithm_name("scan", -77, &name), MPI_ERR_ARG, "index -77");
    expect_error(lwgrp_algorithm_name(NULL, 0, &name), MPI_ERR_ARG, "call NULL");
    expect_error(lwgrp_algorithm_name("scan", 0, NULL), MPI_ERR_ARG, "name NULL");
}
END_TEST

SUITE(MPI_THREAD_SINGLE, a_forced_algorithm_runs_until_the_next_call, a_threshold_moves_the_choice,
      the_environment_holds_unless_a_call_overrides_it,
      a_bad_setting_lists_the_good_ones_and_changes_nothing, each_call_lists_its_algorithms)
