/* The two kinds of communicator that the layer gives, and the credit that chooses between them. */
#ifndef TESTS_LAYER_KINDS_H
#define TESTS_LAYER_KINDS_H

#include <mpi.h>
#include <stdbool.h>

enum { DEFAULT_CREDIT = 1024, SENDS_FOR_ONE_CREDIT = 1000 };

/* A light communicator is known by its handle. Without the layer there is none. */
bool is_light(MPI_Comm comm);

#define expect_light(comm) expect_kind_at(__FILE__, __LINE__, comm, true)
#define expect_real(comm) expect_kind_at(__FILE__, __LINE__, comm, false)
void expect_kind_at(const char *file, int line, MPI_Comm comm, bool light);

/* A real communicator does what its MPI library does, right or wrong. So a test leaves out what
 * some library gets wrong or does in its own way. Returns whether @p comm is real. */
bool skips_if_real(MPI_Comm comm, const char *reason);

/* The N of --real=N, or -1 if the job has no such option. */
int given_credit(void);

/* Make @p n sends to the calling process. */
void send_to_self(int n);

/* Earn back all the credit that --real has given. */
void refill_credit(void);

/* A dup of @p parent, which is light if the job has little credit. */
MPI_Comm light_dup_of(MPI_Comm parent);

/* The same from MPI_Comm_idup. */
MPI_Comm light_idup_of(MPI_Comm parent);

#endif
