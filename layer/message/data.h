/* Data in a buffer of the program's, and copies of it within the process. */
#ifndef LAYER_MESSAGE_DATA_H
#define LAYER_MESSAGE_DATA_H

#include <mpi.h>
#include <stdbool.h>

typedef struct {
    void *buf;
    MPI_Count count;
    MPI_Datatype type;
} typed_data;

static inline typed_data data_at(const void *buf, MPI_Count count, MPI_Datatype type)
{
    return (typed_data){(void *)buf, count, type};
}

/* Call MPI's own function. A count is larger than an int only if it came from one of MPI 4's calls
 * with large counts. */
#if MPI_VERSION >= 4
#define WITH_DATA(name, data, ...) \
    real_##name##_c((data).buf, (data).count, (data).type, __VA_ARGS__)
#else
#define WITH_DATA(name, data, ...) \
    real_##name((data).buf, (int)(data).count, (data).type, __VA_ARGS__)
#endif

/* Check the count and the type, and give the length of the packed data. */
int measure_data(typed_data data, MPI_Count *bytes);

/* Copy between any two layouts of one type signature. */
int copy_data(typed_data to, typed_data from);

/* Make a copy as MPI_PACKED, whose buffer the caller frees. It is NULL after an error. */
int pack_data(typed_data from, typed_data *packed);

#endif
