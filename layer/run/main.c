/* lwgrp-run: start a program with the layer preloaded. LAYER_FROM_LAUNCHER is the path of the
 * layer's library, from the folder that this program is in. */
#define _GNU_SOURCE
#include "base/settings.h"

#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The statuses that env(1) and the shells use. */
enum { OWN_FAILURE = 125, CANNOT_EXECUTE = 126, NOT_FOUND = 127 };

static const char usage[] =
    "Usage: mpiexec -n P lwgrp-run [OPTION]... [--] PROGRAM [ARGUMENT]...\n"
    "Run an unchanged MPI program with no limit on its communicators.\n"
    "\n"
    "  --real=N             give MPI's own communicators up to a credit of N, and then light\n"
    "                       ones; N is 1024 by default, and with 0 all are light\n"
    "  --collectives=WHICH  who runs the collectives of MPI's own communicators: auto, mpi,\n"
    "                       lwgrp, or rules such as lwgrp-tune prints\n"
    "  --report[=FILE]      say how many communicators the program made, and where it made those\n"
    "                       that it never freed; in FILE, %j is the job's id and %p a process id\n"
    "  --check              say in which call a process hangs, and where members disagree on a\n"
    "                       collective\n"
    "  --reproducible       give reductions the same bits however the ranks are placed\n"
    "  --off                pass every call to MPI; with --report, it shows what there is to gain\n"
    "  --force              all buffers are in host memory, even if the machine has a GPU\n"
    "  --progress=thread    advance light operations on a thread of their own\n"
    "  --help               print this text\n"
    "  --version            print the version\n";

__attribute__((noreturn, format(printf, 2, 3))) static void fail(int status, const char *format,
                                                                 ...)
{
    char text[2 * PATH_MAX];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    fprintf(stderr, "lwgrp-run: %s\n", text);
    exit(status);
}

static void set(const char *name, const char *value)
{
    if (setenv(name, value, 1) != 0)
        fail(OWN_FAILURE, "cannot set %s: %s", name, strerror(errno));
}

static char *joined(const char *first, const char *separator, const char *second)
{
    char *text = NULL;
    if (asprintf(&text, "%s%s%s", first, separator, second) < 0)
        fail(OWN_FAILURE, "out of memory");
    return text;
}

/* The program may change its folder before it ends, so the path is made absolute. A % in the
 * folder's name is no pattern. */
static void set_report_file(const char *path)
{
    char folder[PATH_MAX];
    char escaped[2 * PATH_MAX];
    if (*path == '/' || !getcwd(folder, sizeof folder)) {
        set("LWGRP_REPORT", path);
        return;
    }
    char *end = escaped;
    for (const char *c = folder; (*end++ = *c); c++)
        if (*c == '%')
            *end++ = '%';
    char *whole = joined(escaped, "/", path);
    set("LWGRP_REPORT", whole);
    free(whole);
}

/* What the options have asked for, where they may contradict each other. */
static bool wants_reproducible, wants_other_collectives;

static void make_reproducible(void)
{
    const char *layer = getenv("LWGRP_LAYER");
    const char *before = getenv("LWGRP_TUNE");
    if (wants_other_collectives || (layer && strcmp(layer, "off") == 0))
        fail(OWN_FAILURE, "--reproducible needs lwgrp's collectives, and so contradicts %s",
             wants_other_collectives ? "--collectives" : "--off");
    char *settings = joined(before ? before : "", before && *before ? "," : "", "reproducible=1");
    set("LWGRP_TUNE", settings);
    set("LWGRP_COLLECTIVES", "lwgrp");
    free(settings);
}

static void set_layer(const char *value)
{
    static const char *chosen;
    if (chosen && strcmp(chosen, value) != 0)
        fail(OWN_FAILURE, "--off and --force contradict each other");
    set("LWGRP_LAYER", chosen = value);
}

/* What follows the option's name and its =, or NULL for another option. */
static const char *value_of(const char *option, const char *name)
{
    const size_t length = strlen(name);
    if (strncmp(option, name, length) != 0 || option[length] != '=')
        return NULL;
    if (!option[length + 1])
        fail(OWN_FAILURE, "%s needs a value", option);
    return option + length + 1;
}

static void set_checked(const char *name, const char *value, bool is_valid, const char *mistake)
{
    if (!is_valid)
        fail(OWN_FAILURE, "%s", mistake);
    set(name, value);
}

static void take_option(const char *option)
{
    const char *report = value_of(option, "--report");
    const char *credit = value_of(option, "--real");
    const char *which = value_of(option, "--collectives");
    char mistake[MISTAKE_TEXT];
    if (strcmp(option, "--report") == 0) {
        set("LWGRP_REPORT", "1");
    } else if (report) {
        set_report_file(report);
    } else if (credit) {
        set_checked("LWGRP_REAL", credit, read_credit("--real", credit, &(int){0}, mistake),
                    mistake);
    } else if (strcmp(option, "--check") == 0) {
        set("LWGRP_CHECK", "1");
    } else if (strcmp(option, "--reproducible") == 0) {
        wants_reproducible = true;
    } else if (which) {
        wants_other_collectives = strcmp(which, "lwgrp") != 0;
        set_checked("LWGRP_COLLECTIVES", which,
                    read_rules("--collectives", which, &(rules){0}, mistake), mistake);
    } else if (strcmp(option, "--off") == 0 || strcmp(option, "--force") == 0) {
        set_layer(option + 2);
    } else if (strcmp(option, "--progress=thread") == 0) {
        set("LWGRP_PROGRESS", "thread");
    } else if (strcmp(option, "--help") == 0 || strcmp(option, "--version") == 0) {
        fputs(strcmp(option, "--help") == 0 ? usage : "lwgrp-run " LAYER_VERSION "\n", stdout);
        exit(EXIT_SUCCESS);
    } else {
        fail(OWN_FAILURE,
             "unknown option '%s'; the options are --real=N, --collectives=WHICH, "
             "--report[=FILE], --check, --reproducible, --off, --force and --progress=thread",
             option);
    }
}

static void find_layer(char path[PATH_MAX])
{
    if (!realpath("/proc/self/exe", path))
        fail(OWN_FAILURE, "cannot find its own place from /proc/self/exe: %s", strerror(errno));
    *strrchr(path, '/') = '\0';
    char *expected = joined(path, "/", LAYER_FROM_LAUNCHER);
    if (!realpath(expected, path))
        fail(OWN_FAILURE, "cannot find the layer at %s: %s", expected, strerror(errno));
    free(expected);
    if (strpbrk(path, ": "))
        fail(OWN_FAILURE, "the loader cannot preload %s, since that path has a space or a colon",
             path);
}

/* The layer goes last, so that a profiling tool that is already there sees the program's calls. One
 * layer is enough, even if it comes from another install. */
static void preload(const char *layer)
{
    const char *before = getenv("LD_PRELOAD");
    if (before && strstr(before, strrchr(layer, '/')))
        return;
    char *list = before && *before ? joined(before, ":", layer) : NULL;
    set("LD_PRELOAD", list ? list : layer);
    free(list);
}

/* AddressSanitizer ends a program in which another library comes before its own, in case that one
 * replaces malloc. The layer does not. The user's own options come later, and so count for more. */
static void allow_sanitizer(void)
{
    const char *before = getenv("ASAN_OPTIONS");
    char *options = joined("verify_asan_link_order=0", before ? ":" : "", before ? before : "");
    set("ASAN_OPTIONS", options);
    free(options);
}

int main(int argc, char **argv)
{
    int first = 1;
    while (first < argc && argv[first][0] == '-' && strcmp(argv[first++], "--") != 0)
        take_option(argv[first - 1]);
    if (first == argc)
        fail(OWN_FAILURE, "no program is named; see lwgrp-run --help");

    if (wants_reproducible)
        make_reproducible();
    char layer[PATH_MAX];
    find_layer(layer);
    preload(layer);
    allow_sanitizer();
    execvp(argv[first], argv + first);
    fail(errno == ENOENT ? NOT_FOUND : CANNOT_EXECUTE, "cannot run '%s': %s", argv[first],
         strerror(errno));
}
