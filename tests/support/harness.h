/* Check suites as MPI jobs.
 *
 * Every rank runs every test. A failure on one rank ends the job, and so does a test that leaves
 * a heap block of the library's or an MPI handle behind. MPI errors return.
 */
#ifndef TESTS_HARNESS_H
#define TESTS_HARNESS_H

#include <check.h>
#include <lwgrp.h>
#include <stdbool.h>

#include "random.h"

/* The largest job, which bounds the tests' arrays. */
enum { MAX_RANKS = 130 };

extern int job_rank, job_size;

#define LENGTH(array) ((int)(sizeof(array) / sizeof *(array)))

/* Define main() for the listed tests. Its argument is the size that the job was started for. */
#define SUITE(threading, ...)                                                          \
    int main(int argc, char **argv)                                                    \
    {                                                                                  \
        return run_suite(argc, argv, threading, (const TTest *[]){__VA_ARGS__, NULL}); \
    }
int run_suite(int argc, char **argv, int threading, const TTest *const tests[]);

/* Say what is being tried. A failure, a crash or a hang prints the latest such text. */
__attribute__((format(printf, 1, 2))) void trying(const char *format, ...);

/* As ck_assert_msg(), which writes to a file each time it passes: too slow for these loops. */
#define expect(condition, ...) ((condition) ? (void)0 : ck_abort_msg(__VA_ARGS__))

#define expect_eq(got, want) \
    expect_eq_at(__FILE__, __LINE__, #got, (long long)(got), (long long)(want))
void expect_eq_at(const char *file, int line, const char *what, long long got, long long want);

#define OK(call) expect_error_at(__FILE__, __LINE__, #call, call, LWGRP_SUCCESS, "")

/* The call returns the class, and its message holds each of the @p words. A ~ in one is a space. */
#define expect_error(call, class, words) \
    expect_error_at(__FILE__, __LINE__, #call, call, class, words)
void expect_error_at(const char *file, int line, const char *what, int got, int want,
                     const char *words);

/* Zeroed memory, never NULL. */
void *allocate(size_t count, size_t size);

/* The number in an environment variable, if it is set. */
long long number_from_environment(const char *name, long long otherwise);

/* lwgrp_tune() with a formatted string. Each test starts from the defaults. */
__attribute__((format(printf, 1, 2))) void tune(const char *format, ...);

/* Put rank r of later families on the pretend node letters[r], with the letters repeated as needed.
 * Each test starts from LWGRP_TEST_NODES, or with one node. */
void place_on_nodes(const char *letters);

/* The same for pretend domains, and LWGRP_TEST_DOMAINS. */
void place_in_domains(const char *letters);

/* The name of a call's algorithm, or NULL past the last. */
const char *algorithm_of(const char *call, int index);

/* A receive of anything on MPI_COMM_WORLD, and the check that nothing has come, which ends it. */
MPI_Request post_wildcard(void);
void expect_unmatched(MPI_Request *wildcard);

#endif
