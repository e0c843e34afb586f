/* What the environment asks of the layer, and what the processes of a job agree on. */
#ifndef LAYER_JOB_OPTIONS_H
#define LAYER_JOB_OPTIONS_H

#include "base/settings.h"

#include <mpi.h>

/* Each of these holds for the job if it holds for one process. */
typedef enum {
    IS_OFF,
    WANTS_REPORT,
    HAS_DEVICE_BUFFERS, /* or may have */
    IS_THREADED,        /* at MPI_THREAD_MULTIPLE */
    NEEDS_MEETINGS,
    FLAGS
} option_flag;

typedef struct {
    bool flags[FLAGS];
    bool is_forced;
    bool wants_thread;
    bool wants_check;
    const char *report_path; /* NULL for standard error */
    int credit;
    rules collectives;
    char mistake[MISTAKE_TEXT]; /* what is wrong with the environment, or "" */
} options;

/* Local, and before MPI starts. It sets the first two flags. */
void read_options(options *out);

/* Collective over all processes. After a mistake on any, or if their settings differ, one process
 * prints a line and all exit. */
void agree_on_options(options *mine, MPI_Comm all);

/* For a failure that all processes have had. The one for which `says_why` is set prints it. */
__attribute__((noreturn)) void give_up_job(bool says_why, const char *text);

#endif
