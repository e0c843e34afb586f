/* An array of the program's requests, sorted into light ones and MPI's own. */
#ifndef LAYER_REQUEST_SET_H
#define LAYER_REQUEST_SET_H

#include "request/request.h"

enum { SHORT_SET = 32 };

/* The arrays have an entry at each of the program's indices. */
typedef struct {
    int count;
    light_request **light; /* NULL unless the request is light, and not inactive */
    MPI_Request *real;     /* MPI_REQUEST_NULL in the place of each light request */
    bool has_light;        /* whether `light` has an entry that is not NULL */
    bool has_real;         /* whether `real` has one that is not null */
    lwgrp_request *batch;  /* scratch */
    int *indices;          /* scratch */
    void *heap;            /* holds the arrays of a long set */
    struct {
        light_request *light[SHORT_SET];
        MPI_Request real[SHORT_SET];
        lwgrp_request batch[SHORT_SET];
        int indices[SHORT_SET];
    } room;
} request_set;

/* Raises its own errors. Only a set that has been opened with success is closed. */
int open_set(request_set *set, const char *function, int count, const MPI_Request handles[]);

/* Copy back the handles of MPI's own requests, unless `handles` is NULL. */
void close_set(request_set *set, MPI_Request handles[]);

typedef enum {
    NO_WAIT,
    WAIT_FOR_ONE, /* may return before one has finished, if the set also has other kinds */
    WAIT_FOR_ALL
} patience;

/* Advance the light requests. Their states then say which have finished. */
void advance_set(request_set *set, patience wait);

/* MPI_Waitall for the usual case of a short array that has only sends and receives, none of them
 * persistent. This saves a tenth of the time of a halo exchange. It returns false if the array is
 * another kind or a request has failed. No request has then been completed. */
bool wait_for_plain_messages(int count, MPI_Request handles[], MPI_Status *statuses);

#endif
