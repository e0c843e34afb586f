/* The three forms of a collective: blocking, non-blocking and persistent. */
#ifndef TESTS_LAYER_FORMS_H
#define TESTS_LAYER_FORMS_H

#include "player.h"

typedef enum { BLOCKING, NONBLOCKING, PERSISTENT, FORMS } Form;

/* Whether a persistent collective was started. Where MPI has none, the non-blocking form serves. */
#ifdef HAS_MPI_4_CALLS
#define STARTED(init, request, ...) \
    (init(__VA_ARGS__, MPI_INFO_NULL, request) == MPI_SUCCESS && MPI_Start(request) == MPI_SUCCESS)
#else
#define STARTED(init, request, ...) false
#endif

/* Run a collective to its end in a random form. The communicator is added to the arguments. */
#define COLLECTIVE(p, Name, name, ...)                                                 \
    do {                                                                               \
        MPI_Request request = MPI_REQUEST_NULL;                                        \
        const Form form = pick_form(p, #name);                                         \
        if (form == BLOCKING)                                                          \
            SIZED(MPI_##Name)(__VA_ARGS__, (p)->comm);                                 \
        else if (form == NONBLOCKING ||                                                \
                 !STARTED(SIZED(MPI_##Name##_init), &request, __VA_ARGS__, (p)->comm)) \
            SIZED(MPI_I##name)(__VA_ARGS__, (p)->comm, &request);                      \
        finish(p, 1, &request);                                                        \
    } while (0)

/* Whether a collective may be the MPI library's own, with its faults. */
bool may_be_mpis(const Player *p);

Form pick_form(Player *p, const char *collective);

/* After an interlude, complete the requests with a random wait or test. Free those that persist. */
void finish(Player *p, int n, MPI_Request requests[]);

#endif
