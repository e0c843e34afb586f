/* Small services that the whole benchmark uses. */
#ifndef BENCH_SUPPORT_H
#define BENCH_SUPPORT_H

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef SMPI_H
#define SIMULATED true
#else
#define SIMULATED false
#endif

/* SimGrid's own constructors are not those of any MPI library, so they are no peers. */
#define IF_REAL(peer) (SIMULATED ? NULL : (peer))

#define LENGTH(array) (sizeof(array) / sizeof *(array))

/* The processes that are awake: the first ones of MPI_COMM_WORLD, in its order. */
extern MPI_Comm job;

/* Whether this is the process that prints. */
bool speaks(void);

/* End the job over a mistake on the command line. All processes call it; one prints. */
_Noreturn void refuse(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Zeroed memory, or the end of the job. */
void *allocate(size_t count, size_t size);

/* A random number that any process can compute for any other. */
uint32_t draw(uint32_t seed, uint32_t index);

/* Write, or recognise, the data that a rank sends in a repetition with that serial number. */
void fill_message(double *data, size_t count, double serial, int rank);
bool is_message(const double *data, size_t count, double serial, int rank);

#endif
