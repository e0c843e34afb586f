/* A program that makes the mistake that its argument names, under MPI's default error handler.
 * The tests read what the library prints.
 */
#include <lwgrp.h>
#include <stdio.h>
#include <string.h>

static int free_group(MPI_Comm self, int key, void *group, void *extra)
{
    (void)self;
    (void)key;
    (void)extra;
    return lwgrp_comm_free(group);
}

int main(int argc, char **argv)
{
    const char *mistake = argc == 2 ? argv[1] : "";
    /* Static, so that what is left over on purpose is not a leak too. */
    static lwgrp_comm comm;
    static lwgrp_logring logring;
    static lwgrp_request request;
    int value = 0;

    if (strcmp(mistake, "early") == 0)
        return lwgrp_comm_create(MPI_COMM_WORLD, &comm) != MPI_ERR_OTHER;

    MPI_Init(&argc, &argv);
    if (strcmp(mistake, "callback") == 0) {
        int key = MPI_KEYVAL_INVALID;
        MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, free_group, &key, NULL);
        MPI_Comm_set_attr(MPI_COMM_SELF, key, &comm);
        MPI_Comm_free_keyval(&key);
    }
    lwgrp_comm_create(MPI_COMM_WORLD, &comm);
    if (strcmp(mistake, "root") == 0)
        lwgrp_comm_bcast(&value, 1, MPI_INT, 77, &comm);
    if (strcmp(mistake, "leftovers") == 0) {
        lwgrp_comm_ibarrier(&comm, &request);
        lwgrp_logring_build_from_mpicomm(MPI_COMM_WORLD, &logring);
    } else if (strcmp(mistake, "late") != 0 && strcmp(mistake, "callback") != 0) {
        lwgrp_comm_free(&comm);
    }
    MPI_Finalize();

    /* As a C++ destructor might. */
    if (strcmp(mistake, "late") != 0 || lwgrp_comm_free(&comm) == LWGRP_SUCCESS)
        puts("the program ran to its end");
    return 0;
}
