#include "kinds.h"

#include <stdlib.h>

#include "suite.h"

enum { FIRST_LIGHT = 0x04000001, END_OF_LIGHT = 0x08000000, LITTLE_CREDIT = 8 };

bool is_light(MPI_Comm comm)
{
#ifdef MPI_ABI_VERSION
    const int number = MPI_Comm_toint(comm);
#else
    const int number = MPI_Comm_c2f(comm);
#endif
    return number >= FIRST_LIGHT && number < END_OF_LIGHT;
}

void expect_kind_at(const char *file, int line, MPI_Comm comm, bool light)
{
    expect_eq_at(file, line, "whether the communicator is light", is_light(comm), light);
}

bool skips_if_real(MPI_Comm comm, const char *reason)
{
    return skips(!is_light(comm), reason);
}

int given_credit(void)
{
    const char *text = getenv("LWGRP_REAL");
    return text ? (int)strtol(text, NULL, 10) : -1;
}

void send_to_self(int n)
{
    for (int i = 0; i < n; i++) {
        MPI_Request receive;
        MPI_Irecv(NULL, 0, MPI_INT, 0, 0, MPI_COMM_SELF, &receive);
        MPI_Send(NULL, 0, MPI_INT, 0, 0, MPI_COMM_SELF);
        MPI_Wait(&receive, MPI_STATUS_IGNORE);
    }
}

void refill_credit(void)
{
    send_to_self(given_credit() * SENDS_FOR_ONE_CREDIT);
}

static MPI_Comm first_light(MPI_Comm (*make)(MPI_Comm), MPI_Comm parent)
{
    MPI_Comm made[LITTLE_CREDIT + 1];
    int n = 0;
    do
        made[n++] = make(parent);
    while (n < LENGTH(made) && !is_light(made[n - 1]));
    for (int i = 0; i < n - 1; i++)
        MPI_Comm_free(&made[i]);
    if (given_credit() >= 0 && given_credit() <= LITTLE_CREDIT)
        expect_light(made[n - 1]);
    return made[n - 1];
}

MPI_Comm light_dup_of(MPI_Comm parent)
{
    return first_light(dup_of, parent);
}

MPI_Comm light_idup_of(MPI_Comm parent)
{
    return first_light(idup_of, parent);
}
