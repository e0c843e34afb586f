/* Writing the report: for the whole job at its end, or for one process that is about to end it. */
#ifndef LAYER_OBSERVE_REPORT_H
#define LAYER_OBSERVE_REPORT_H

#include "base/figures.h"

/* Collective over all processes. The path of rank 0 counts, and is NULL for standard error. */
void start_report(moment began, const char *path, MPI_Comm all);

/* Collective over the same. */
void write_report(MPI_Comm all);

/* Write this process's own report, unless it has done so. `function` is the MPI call that it is in.
 */
void write_own_report(const char *function);

/* The same for a process that will abort. It is ended by a signal if the report takes too long. */
void write_last_report(const char *function);

#endif
