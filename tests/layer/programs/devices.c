/* Preload this to make glob(3) look for /dev in the folder PRETEND_ROOT. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int glob(const char *pattern, int flags, int (*on_error)(const char *, int), glob_t *found)
{
    const union {
        void *object;
        int (*function)(const char *, int, int (*)(const char *, int), glob_t *);
    } next = {dlsym(RTLD_NEXT, "glob")};
    const char *root = getenv("PRETEND_ROOT");
    char moved[PATH_MAX];
    snprintf(moved, sizeof moved, "%s%s", root && strncmp(pattern, "/dev/", 5) == 0 ? root : "",
             pattern);
    return next.function ? next.function(moved, flags, on_error, found) : GLOB_ABORTED;
}
