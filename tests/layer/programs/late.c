/* The visitor as a plug-in. This program has no MPI until it loads the file VISITOR. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    void *library = dlopen(VISITOR, RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        fprintf(stderr, "%s\n", dlerror());
        return EXIT_FAILURE;
    }
    const union {
        void *object;
        int (*function)(int, char **);
    } visit = {dlsym(library, "visit")};
    return visit.function ? visit.function(argc, argv) : EXIT_FAILURE;
}
