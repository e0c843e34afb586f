/* The three forms of a collective: blocking, non-blocking and persistent. */
#ifndef TESTS_LAYER_FORMS_H
#define TESTS_LAYER_FORMS_H

#include "player.h"

typedef enum { BLOCKING, NONBLOCKING, PERSISTENT, FORMS } Form;

/* Where MPI has no persistent collectives, the non-blocking form stands in for them. */
#ifdef HAS_MPI_4_CALLS
#define START_PERSISTENT(Name, name, request, ...) \
    (SIZED(MPI_##Name##_init)(__VA_ARGS__, MPI_INFO_NULL, request), MPI_Start(request))
#else
#define START_PERSISTENT(Name, name, request, ...) MPI_I##name(__VA_ARGS__, request)
#endif

/* Run a collective to its end in a random form. The communicator is added to the arguments. */
#define COLLECTIVE(p, Name, name, ...)                                      \
    do {                                                                    \
        MPI_Request request = MPI_REQUEST_NULL;                             \
        const Form form = pick_form(p);                                     \
        if (form == BLOCKING)                                               \
            SIZED(MPI_##Name)(__VA_ARGS__, (p)->comm);                      \
        else if (form == NONBLOCKING)                                       \
            SIZED(MPI_I##name)(__VA_ARGS__, (p)->comm, &request);           \
        else                                                                \
            START_PERSISTENT(Name, name, &request, __VA_ARGS__, (p)->comm); \
        finish(p, 1, &request);                                             \
    } while (0)

Form pick_form(Player *p);

/* After an interlude, complete the requests with a random wait or test. Free those that persist. */
void finish(Player *p, int n, MPI_Request requests[]);

#endif
