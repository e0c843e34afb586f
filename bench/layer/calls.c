#include "calls.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *find(void *library, const char *name)
{
    void *address = dlsym(library, name);
    if (!address) {
        fprintf(stderr, "lwgrp-layer-bench: %s\n", dlerror());
        exit(EXIT_FAILURE);
    }
    return address;
}

static Calls calls_in(void *library)
{
    Calls calls;
#define FIND(name) memcpy(&calls.name, &(void *){find(library, "MPI_" #name)}, sizeof calls.name);
    FOR_EACH_CALL(FIND)
    return calls;
}

Calls calls_of_the_layer(void)
{
    return calls_in(RTLD_DEFAULT);
}

Calls calls_of_the_mpi_library(void)
{
    /* The layer has no reason to wrap this function, so it leads to the MPI library's file. */
    Dl_info file = {0};
    dladdr(find(RTLD_DEFAULT, "MPI_Get_processor_name"), &file);
    const Calls calls = calls_in(dlopen(file.dli_fname, RTLD_LAZY | RTLD_NOLOAD));
    if (calls.Comm_dup == calls_of_the_layer().Comm_dup) {
        fprintf(stderr, "lwgrp-layer-bench: start this program with lwgrp-run\n");
        exit(EXIT_FAILURE);
    }
    return calls;
}
