/* Getting shared memory, doing without it, and leaving none behind. Needs 4 ranks. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "support/affine.h"
#include "support/ledger.h"
#include "support/members.h"
#include "support/system.h"

/* The segments in this process's address space. */
typedef struct {
    int count;
    size_t bytes;
} Mappings;

static Mappings mappings(void)
{
    Mappings found = {0};
    char line[512];
    FILE *maps = fopen("/proc/self/maps", "r");
    expect(maps, "cannot read /proc/self/maps");
    while (fgets(line, sizeof line, maps)) {
        if (!strstr(line, "/memfd:lwgrp"))
            continue;
        char *rest = NULL;
        const size_t start = strtoull(line, &rest, 16);
        found.bytes += strtoull(rest + 1, NULL, 16) - start;
        found.count++;
    }
    fclose(maps);
    return found;
}

static int open_descriptors(void)
{
    int count = 0;
    for (int descriptor = 0; descriptor < 1024; descriptor++)
        count += fcntl(descriptor, F_GETFD) >= 0;
    return count;
}

/* Make a family, use it and free it. Rank 0 must print a line with these words in it. */
static void expect_family(bool shares, const char *words)
{
    char said[512] = "";
    FILE *log = tmpfile();
    const int original = dup(STDERR_FILENO);
    lwgrp_comm comm;
    setenv("LWGRP_VERBOSE", "1", true);
    dup2(fileno(log), STDERR_FILENO);
    const int error = lwgrp_comm_create(MPI_COMM_WORLD, &comm);
    dup2(original, STDERR_FILENO);
    close(original);
    unsetenv("LWGRP_VERBOSE");
    OK(error);
    rewind(log);
    const size_t length = fread(said, 1, sizeof said - 1, log);
    fclose(log);
    if (job_rank == 0)
        expect(strstr(said, words) && strchr(said, '\n') == said + length - 1, "it said: %s", said);
    else
        expect_eq(length, 0);

    OK(MPI_Barrier(MPI_COMM_WORLD));
    expect_eq(mappings().count, shares);
    /* With no name at any time, the memory goes when the processes do, even if they are killed. */
    expect_eq(named_segments, 0);
    const Members all = everybody(0);
    expect_composition(&comm, 1);
    expect_and_free(&comm, &all);
    expect_eq(mappings().count, 0);
}

START_TEST(a_node_shares_memory_that_never_has_a_name)
{
    expect_family(true,
                  "a family of 4 on 1 node, 4 members a node; shared memory is in use on 1 of "
                  "1, with up to 1018 KiB a process; 1 domain\n");
    place_on_nodes("abbb");
    expect_family(job_rank > 0,
                  "on 2 nodes, 1 to 3 members a node; shared memory is in use on 1 of 2");
    place_on_nodes("abcd");
    expect_family(false, "1 member a node; shared memory is not in use: process 0 is alone");
}
END_TEST

START_TEST(a_node_is_one_domain_unless_every_member_knows_its_own)
{
    place_in_domains("abca");
    expect_family(true, "; 3 domains\n");
    place_on_nodes("aabb");
    expect_family(true, "; 4 domains\n");
    pretend_unbound = true;
    expect_family(true, "; 4 domains\n");
    if (job_rank == 3)
        unsetenv("LWGRP_DOMAIN");
    expect_family(true, "; 3 domains\n");
    pretend_unbound = false;
}
END_TEST

START_TEST(the_setting_sizes_the_memory_or_turns_it_off)
{
    tune("shared=%dK", job_rank == 2 ? 30 : 60);
    expect_family(true, "up to 30 KiB");
    tune("shared=0");
    expect_family(false, "not in use: process 0 has the setting shared=0");
    tune("%s", job_rank == 3 ? "shared=2K" : "");
    expect_family(false, "not in use: process 3 has a setting shared= of less than 1K");
}
END_TEST

START_TEST(where_one_member_cannot_have_the_memory_its_node_runs_through_mpi)
{
    const struct {
        int *fault, number;
    } faults[] = {{&socket_fault, EMFILE}, {&fallocate_fault, ENOSPC}, {&mmap_fault, ENOMEM}};
    for (int i = 0; i < LENGTH(faults); i++) {
        for (int victim = 0; victim < job_size; victim++) {
            char words[128];
            snprintf(words, sizeof words, "process %d cannot get it from the system: %s", victim,
                     strerror(faults[i].number));
            *faults[i].fault = job_rank == victim ? faults[i].number : 0;
            place_on_nodes("a");
            expect_family(false, words);
            place_on_nodes("ab");
            expect_family(job_rank % 2 != victim % 2, words);
            *faults[i].fault = 0;
        }
    }
}
END_TEST

START_TEST(a_limit_on_the_size_of_files_does_not_end_the_job)
{
    struct rlimit before;
    expect_eq(getrlimit(RLIMIT_FSIZE, &before), 0);
    expect_eq(setrlimit(RLIMIT_FSIZE, &(struct rlimit){1 << 20, before.rlim_max}), 0);
    expect_family(false, "process 1 cannot get it from the system: File too large");
    expect_eq(setrlimit(RLIMIT_FSIZE, &before), 0);
}
END_TEST

START_TEST(a_thousand_families_take_bounded_memory_and_are_freed_without_waiting)
{
    enum { FAMILIES = 1000 };
    static lwgrp_comm families[FAMILIES];
    const int descriptors = open_descriptors();
    for (int i = 0; i < FAMILIES; i++)
        OK(lwgrp_comm_create(MPI_COMM_WORLD, &families[i]));
    expect_eq(open_descriptors(), descriptors);
    const Mappings held = mappings();
    expect(held.count > 1 && held.bytes / (size_t)job_size <= 8 << 20, "%d segments of %zu bytes",
           held.count, held.bytes);
    for (int i = 0; i < FAMILIES; i += 3)
        expect_composition(&families[i], (uint64_t)i);
    for (int turn = 0; turn < job_size; turn++) {
        for (int i = 0; turn == job_rank && i < FAMILIES; i++)
            OK(lwgrp_comm_free(&families[i]));
        OK(MPI_Barrier(MPI_COMM_WORLD));
    }
    expect_family(true, "is in use");
}
END_TEST

START_TEST(a_bad_value_of_lwgrp_verbose_is_refused)
{
    lwgrp_comm comm;
    setenv("LWGRP_VERBOSE", "yes", true);
    expect_error(lwgrp_comm_create(MPI_COMM_WORLD, &comm), MPI_ERR_ARG,
                 "LWGRP_VERBOSE \"yes\" 0 1");
    unsetenv("LWGRP_VERBOSE");
    expect_group(&comm, &nobody);
}
END_TEST

SUITE(MPI_THREAD_SINGLE, a_node_shares_memory_that_never_has_a_name,
      a_node_is_one_domain_unless_every_member_knows_its_own,
      the_setting_sizes_the_memory_or_turns_it_off,
      where_one_member_cannot_have_the_memory_its_node_runs_through_mpi,
      a_limit_on_the_size_of_files_does_not_end_the_job,
      a_thousand_families_take_bounded_memory_and_are_freed_without_waiting,
      a_bad_value_of_lwgrp_verbose_is_refused)
