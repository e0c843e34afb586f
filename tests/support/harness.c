#include "harness.h"

#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "affine.h"
#include "layers.h"
#include "ledger.h"

static unsigned seconds_to_a_hang;

int job_rank, job_size;

static int wanted_size;
static char attempt[1024];
static struct sigaction earlier_actions[NSIG];

void trying(const char *format, ...)
{
    const int used = snprintf(attempt, sizeof attempt, "rank %d of %d: ", job_rank, job_size);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(attempt + used, sizeof attempt - (size_t)used, format, arguments);
    va_end(arguments);
    alarm(seconds_to_a_hang);
}

static void print_attempt(void)
{
    const size_t length = strlen(attempt);
    attempt[length] = '\n';
    if (write(STDERR_FILENO, attempt, length + 1) < 0)
        _exit(EXIT_FAILURE);
    attempt[length] = '\0';
}

static void print_attempt_and_die(int number)
{
    print_attempt();
    sigaction(number, &earlier_actions[number], NULL);
    raise(number);
}

static void catch_fatal_signals(void)
{
    const int numbers[] = {SIGALRM, SIGABRT, SIGSEGV, SIGBUS, SIGFPE};
    const struct sigaction action = {.sa_handler = print_attempt_and_die};
    for (int i = 0; i < LENGTH(numbers); i++)
        sigaction(numbers[i], &action, &earlier_actions[numbers[i]]);
}

void expect_eq_at(const char *file, int line, const char *what, long long got, long long want)
{
    expect(got == want, "%s:%d: %s is %lld, not %lld", file, line, what, got, want);
}

void expect_error_at(const char *file, int line, const char *what, int got, int want,
                     const char *words)
{
    const char *message = lwgrp_last_error();
    expect(got == want, "%s:%d: %s returned %d, not %d; the last error is \"%s\"", file, line, what,
           got, want, message);
    char word[64];
    for (int used = 0; sscanf(words, "%63s%n", word, &used) == 1; words += used) {
        for (char *tie = strchr(word, '~'); tie; tie = strchr(tie, '~'))
            *tie = ' ';
        expect(strstr(message, word), "%s:%d: \"%s\" lacks \"%s\"", file, line, message, word);
    }
}

void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count + 1, size ? size : 1);
    expect(memory, "no memory for %zu items of %zu bytes", count, size);
    return memory;
}

long long number_from_environment(const char *name, long long otherwise)
{
    const char *text = getenv(name);
    if (!text)
        return otherwise;
    char *end = NULL;
    const long long number = strtoll(text, &end, 10);
    expect(end != text && !*end, "%s is \"%s\", not a number", name, text);
    return number;
}

void tune(const char *format, ...)
{
    char settings[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(settings, sizeof settings, format, arguments);
    va_end(arguments);
    OK(lwgrp_tune(settings));
}

const char *algorithm_of(const char *call, int index)
{
    const char *name = NULL;
    OK(lwgrp_algorithm_name(call, index, &name));
    return name;
}

MPI_Request post_wildcard(void)
{
    MPI_Request request;
    OK(MPI_Irecv(NULL, 0, MPI_BYTE, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &request));
    return request;
}

void expect_unmatched(MPI_Request *wildcard)
{
    MPI_Status status;
    int cancelled = false;
    OK(MPI_Barrier(MPI_COMM_WORLD));
    OK(MPI_Cancel(wildcard));
    OK(MPI_Wait(wildcard, &status));
    OK(MPI_Test_cancelled(&status, &cancelled));
    expect(cancelled, "the program got a message with tag %d", status.MPI_TAG);
}

static void set_own_letter(const char *variable, const char *letters)
{
    if (!letters || !*letters)
        letters = "a";
    const char name[] = {letters[(size_t)job_rank % strlen(letters)], '\0'};
    expect_eq(setenv(variable, name, true), 0);
}

void place_on_nodes(const char *letters)
{
    set_own_letter("LWGRP_NODE", letters);
}

void place_in_domains(const char *letters)
{
    set_own_letter("LWGRP_DOMAIN", letters);
}

static void set_up(void)
{
    /* Under another MPI's launcher each process is a job of one, in which everything passes. */
    expect_eq(job_size, wanted_size);
    expect(job_size <= MAX_RANKS, "the tests take up to %d ranks", MAX_RANKS);
    choose_layer();
    place_on_nodes(getenv("LWGRP_TEST_NODES"));
    place_in_domains(getenv("LWGRP_TEST_DOMAINS"));
    OK(lwgrp_tune(""));
}

/* A short send may outlive its family, until the end of a later one finds that MPI is done. */
static void tear_down(void)
{
    for (const double start = MPI_Wtime(); ledger.requests > 0 && MPI_Wtime() < start + 5;) {
        lwgrp_comm alone;
        OK(lwgrp_comm_create(MPI_COMM_SELF, &alone));
        OK(lwgrp_comm_free(&alone));
    }
    expect_nothing_left();
}

/* A runner for each test, since the others would hang in the next one after a failure here. */
static int run_test(const TTest *test)
{
    Suite *suite = suite_create(program_invocation_short_name);
    TCase *tcase = tcase_create(test->name);
    tcase_add_checked_fixture(tcase, set_up, tear_down);
    tcase_add_test(tcase, test);
    suite_add_tcase(suite, tcase);
    SRunner *runner = srunner_create(suite);
    srunner_set_fork_status(runner, CK_NOFORK);

    trying("%s", test->name);
    const double start = MPI_Wtime();
    srunner_run_all(runner, CK_SILENT);
    if (srunner_ntests_failed(runner) > 0) {
        srunner_print(runner, CK_NORMAL);
        fflush(stdout);
        print_attempt();
        /* A launcher may drop what it has not yet forwarded when the job aborts. */
        sleep(1);
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    }
    const int ran = srunner_ntests_run(runner);
    srunner_free(runner);

    MPI_Barrier(MPI_COMM_WORLD);
    if (ran && job_rank == 0)
        printf("%6.2f s  %s\n", MPI_Wtime() - start, test->name);
    fflush(stdout);
    return ran;
}

int run_suite(int argc, char **argv, int threading, const TTest *const tests[])
{
    if (argc != 2) {
        fprintf(stderr, "usage: mpiexec -n SIZE %s SIZE\n", argv[0]);
        return EXIT_FAILURE;
    }
    wanted_size = (int)strtol(argv[1], NULL, 10);

    seconds_to_a_hang = (unsigned)number_from_environment("LWGRP_TEST_SECONDS", 200);

    int provided = 0;
    MPI_Init_thread(&argc, &argv, threading, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &job_rank);
    MPI_Comm_size(MPI_COMM_WORLD, &job_size);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    MPI_Op_create(affine_function, false, &affine_op);
    catch_fatal_signals();

    int ran = 0;
    for (int i = 0; tests[i]; i++)
        ran += run_test(tests[i]);
    if (!ran)
        fprintf(stderr, "CK_RUN_CASE or CK_RUN_SUITE matches no test\n");

    /* Over TCP, MPICH 4.0 sometimes hangs in MPI_Finalize. Such a job is judged by its output. */
    if (getenv("LWGRP_TEST_SKIP_FINALIZE")) {
        sleep(1);
        MPI_Abort(MPI_COMM_WORLD, EXIT_SUCCESS);
    }
    MPI_Op_free(&affine_op);
    MPI_Finalize();
    return ran ? EXIT_SUCCESS : EXIT_FAILURE;
}
