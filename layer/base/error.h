/* Recording the cause of an error.
 *
 * The layer's functions return MPI_SUCCESS or an error class, as those of lwgrp do. The cause of
 * the latest error of either is in error_text(). The wrapper of the MPI function then raises it.
 */
#ifndef LAYER_BASE_ERROR_H
#define LAYER_BASE_ERROR_H

#include <lwgrp.h>

/* Errors are recorded through this group, whose handler is MPI_ERRORS_RETURN. */
void record_errors_on(const lwgrp_comm *group);

__attribute__((cold, format(printf, 1, 2))) void record_error(const char *format, ...);

/* Record a cause, and give the class. */
#define REFUSE(class, ...) (record_error(__VA_ARGS__), (class))

static inline int refuse_null(const char *name)
{
    return REFUSE(MPI_ERR_ARG, "%s is NULL", name);
}

static inline int refuse_for_memory(void)
{
    return REFUSE(MPI_ERR_NO_MEM, "out of memory");
}

__attribute__((cold)) void record_mpi_error(int code);

/* Pass on the result of a call to MPI, with MPI's own text as the cause if it has failed. */
static inline int from_mpi(int result)
{
    if (result != MPI_SUCCESS)
        record_mpi_error(result);
    return result;
}

/* If not NULL, stop_job() calls this with the name of the MPI function before it aborts. */
extern void (*before_stop)(const char *function);

/* Print the latest cause in the name of an MPI function, and abort the job. */
__attribute__((cold, noreturn)) void stop_job(const char *function, int code);

/* The calling thread's latest cause, without the name of any function of lwgrp. */
const char *error_text(void);

#endif
