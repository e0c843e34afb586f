/* What the environment asks of the layer, and what the processes of a job agree on. */
#ifndef LAYER_JOB_OPTIONS_H
#define LAYER_JOB_OPTIONS_H

#include <mpi.h>
#include <stdbool.h>

typedef struct {
    bool is_off;
    bool wants_thread;
    bool wants_report;
    const char *report_path; /* NULL for standard error */
    const char *gpu_runtime; /* the name of one that turns the layer off, or NULL */
    char mistake[256];       /* what is wrong with the environment, or "" */
} options;

/* Local, and before MPI starts, since MPI may load a GPU runtime just to look for devices. */
void read_options(options *out);

/* Collective over MPI_COMM_WORLD. After a mistake on any process, one prints it and all exit. */
void agree_on_options(options *mine, MPI_Comm all);

#endif
