/* The pieces of work that are timed. Each runs on two ranks. */
#ifndef BENCH_LAYER_WORK_H
#define BENCH_LAYER_WORK_H

#include "calls.h"

enum { FACES = 6, REQUESTS = 2 * FACES, TYPES = 4 };

/* One way to do the work, with or without the layer, and what one case needs. */
typedef struct {
    Calls mpi;
    MPI_Comm comm; /* a split of the world */
    int rank;
    int count; /* of doubles in a message, a vector or a block */
    int counts[2], displs[2];
    /* These start null. end_case() frees those that the work has made. */
    MPI_Request requests[REQUESTS];
    MPI_Datatype types[TYPES];
    MPI_Comm graph;
    MPI_Group group;
    MPI_Win window;
} Side;

typedef struct {
    const char *name;
    void (*run)(Side *s);
    int span;                 /* it uses so many times `count` doubles; with 0 it has no size */
    void (*prepare)(Side *s); /* not timed; or NULL */
} Work;

/* Work reads the first array and writes the second. */
enum { MOST_DOUBLES = 1 << 20, MOST_SPAN = FACES };
extern double input[MOST_SPAN * MOST_DOUBLES], output[MOST_SPAN * MOST_DOUBLES];

/* Each list ends with a null name. */
extern const Work messages[], halos[], collectives[], other_collectives[], constructors[],
    windows[], split_loop[], local_calls[];

void begin_case(Side *s, const Work *work, int count);
void end_case(Side *s);

/* Makes types[0] hold `count` doubles, with holes as long as its pieces. */
void make_vector_type(Side *s);

/* The buffer of a broadcast from rank 0. */
double *broadcast_buffer(const Side *s);

/* Prints one line and ends the job. */
__attribute__((noreturn, format(printf, 1, 2))) void fail(const char *format, ...);

#endif
