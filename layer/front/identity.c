#include "front/identity.h"

#include "base/loaded.h"

#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TEXT(number) #number
#define TEXT_OF(macro) TEXT(macro)

#if defined(MPI_ABI_VERSION) && MPI_ABI_VERSION > 0
#define BUILT_FOR "the standard MPI ABI"
#define USES_STANDARD_ABI true
#elif defined(OPEN_MPI)
#define BUILT_FOR "Open MPI " TEXT_OF(OMPI_MAJOR_VERSION) "." TEXT_OF(OMPI_MINOR_VERSION)
#else
#define BUILT_FOR "MPICH " MPICH_VERSION
#define USES_STANDARD_ABI false
#endif

/* More than MPI_MAX_LIBRARY_VERSION_STRING is in any library. */
enum { LONGEST_VERSION = 16384 };

/* The first phrase of a library's description, with single spaces, such as "Open MPI v4.1.4". */
static void name_library(any_function get_library_version, char name[LONGEST_VERSION])
{
    int length = 0;
    ((int (*)(char *, int *))get_library_version)(name, &length);
    name[strcspn(name, ",\n")] = '\0';
    char *end = name;
    for (const char *c = name; *c; c++) {
        const bool is_space = *c == ' ' || *c == '\t';
        if (!is_space || (end > name && end[-1] != ' '))
            *end++ = (char)(is_space ? ' ' : *c);
    }
    *end = '\0';
}

/* Another release of the same library may have functions that the layer does not wrap. */
static bool is_expected(void *library, const char *name, const char *path)
{
#ifdef OPEN_MPI
    (void)library;
    (void)path;
    static const char start[] = "Open MPI v" TEXT_OF(OMPI_MAJOR_VERSION) ".";
    return strncmp(name, start, sizeof start - 1) == 0;
#else
    int version = 0;
    int subversion = 0;
    (void)name;
    ((int (*)(int *, int *))as_function(dlsym(library, "PMPI_Get_version")))(&version, &subversion);
    /* The standard gives the library of its ABI this name. */
    return (strstr(path, "libmpi_abi") != NULL) == USES_STANDARD_ABI && version == MPI_VERSION &&
           subversion == MPI_SUBVERSION;
#endif
}

void check_mpi_library(void *library)
{
    static char name[LONGEST_VERSION];
    const any_function describe = as_function(dlsym(library, "PMPI_Get_library_version"));
    name_library(describe, name);
    if (is_expected(library, name, library_of(describe)))
        return;
    fprintf(stderr,
            "lwgrp: the layer was built for " BUILT_FOR ", but this program uses %s (%s). "
            "Build lwgrp with the program's MPI.\n",
            name, library_of(describe));
    exit(EXIT_FAILURE);
}
