/* lwgrp-run: start a program with the layer preloaded. LAYER_FROM_LAUNCHER is the path of the
 * layer's library, from the folder that this program is in. */
#define _GNU_SOURCE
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
    "Run an unchanged MPI program with light communicators.\n"
    "\n"
    "  --report[=FILE]    say at MPI_Finalize how many communicators the program made and\n"
    "                     how long that took, on standard error or in FILE\n"
    "  --off              pass every call to MPI; with --report, it shows what there is to gain\n"
    "  --force            stay on even where a GPU runtime is loaded\n"
    "  --progress=thread  advance light operations on a thread of their own\n"
    "  --help             print this text\n"
    "  --version          print the version\n";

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

/* The program may change its folder before it ends, so the path is made absolute. */
static void set_report_file(const char *path)
{
    char folder[PATH_MAX];
    if (!*path)
        fail(OWN_FAILURE, "--report= needs the name of a file");
    char *whole = *path != '/' && getcwd(folder, sizeof folder) ? joined(folder, "/", path) : NULL;
    set("LWGRP_REPORT", whole ? whole : path);
    free(whole);
}

static void set_layer(const char *value)
{
    static const char *chosen;
    if (chosen && strcmp(chosen, value) != 0)
        fail(OWN_FAILURE, "--off and --force contradict each other");
    set("LWGRP_LAYER", chosen = value);
}

static void take_option(const char *option)
{
    static const char report_to[] = "--report=";
    if (strcmp(option, "--report") == 0) {
        set("LWGRP_REPORT", "1");
    } else if (strncmp(option, report_to, sizeof report_to - 1) == 0) {
        set_report_file(option + sizeof report_to - 1);
    } else if (strcmp(option, "--off") == 0 || strcmp(option, "--force") == 0) {
        set_layer(option + 2);
    } else if (strcmp(option, "--progress=thread") == 0) {
        set("LWGRP_PROGRESS", "thread");
    } else if (strcmp(option, "--help") == 0 || strcmp(option, "--version") == 0) {
        fputs(strcmp(option, "--help") == 0 ? usage : "lwgrp-run " LAYER_VERSION "\n", stdout);
        exit(EXIT_SUCCESS);
    } else {
        fail(OWN_FAILURE,
             "unknown option '%s'; the options are --report[=FILE], --off, --force and "
             "--progress=thread",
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

int main(int argc, char **argv)
{
    int first = 1;
    while (first < argc && argv[first][0] == '-' && strcmp(argv[first++], "--") != 0)
        take_option(argv[first - 1]);
    if (first == argc)
        fail(OWN_FAILURE, "no program is named; see lwgrp-run --help");

    char layer[PATH_MAX];
    find_layer(layer);
    preload(layer);
    execvp(argv[first], argv + first);
    fail(errno == ENOENT ? NOT_FOUND : CANNOT_EXECUTE, "cannot run '%s': %s", argv[first],
         strerror(errno));
}
