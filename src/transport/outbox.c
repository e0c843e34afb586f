#include "transport/outbox.h"

#include "base/pool.h"

enum { SENDS_BETWEEN_TESTS = 16, FEWEST_ALLOWED = 2 * SENDS_BETWEEN_TESTS };

typedef struct letter {
    struct letter *next;
    size_t bytes;
    MPI_Request request;
    max_align_t block[];
} letter;

/* The sends in flight, oldest first. */
static letter *first, *last;
static size_t in_flight;

static letter *letter_of(void *block)
{
    return (letter *)((char *)block - offsetof(letter, block));
}

void *lw_outbox_take(lw_error *error, size_t bytes)
{
    letter *l = lw_pool_take(error, sizeof *l + bytes);
    if (!l)
        return NULL;
    l->bytes = bytes;
    return l->block;
}

void lw_outbox_discard(void *block)
{
    letter *l = letter_of(block);
    lw_pool_give(l, sizeof *l + l->bytes);
}

static void keep(letter *l)
{
    l->next = NULL;
    *(first ? &last->next : &first) = l;
    last = l;
    in_flight++;
}

/* The oldest sends are tested together, since each test also runs MPI's progress. There are more of
 * them than have been sent since the last time, so finished ones cannot pile up. */
static bool test_oldest(lw_error *error)
{
    enum { MOST = 2 * SENDS_BETWEEN_TESTS };
    letter *letters[MOST];
    MPI_Request requests[MOST];
    MPI_Status statuses[MOST];
    int places[MOST];
    int n = 0;
    for (; first && n < MOST; first = first->next, n++) {
        letters[n] = first;
        requests[n] = first->request;
    }
    in_flight -= (size_t)n;
    int finished = 0;
    const int result = MPI_Testsome(n, requests, &finished, places, statuses);
    for (int i = 0; i < n; i++) {
        if (requests[i] == MPI_REQUEST_NULL)
            lw_outbox_discard(letters[i]->block);
        else
            keep(letters[i]);
    }
    return lw_mpi_on_comm(error, result, "an earlier short send");
}

bool lw_outbox_send(lw_error *error, void *block, MPI_Comm comm, int address, int tag)
{
    static unsigned sends;
    letter *l = letter_of(block);
    if ((++sends % SENDS_BETWEEN_TESTS != 0 || test_oldest(error)) &&
        lw_mpi_on_comm(error,
                       MPI_Isend(block, (int)l->bytes, MPI_PACKED, address, tag, comm, &l->request),
                       "MPI_Isend")) {
        keep(l);
        return true;
    }
    lw_outbox_discard(block);
    return false;
}

/* MPI may be waiting for receives to be posted. So each time that nothing has moved for a while,
 * more sends are allowed. */
bool lw_outbox_is_behind(void)
{
    enum { MORE_ALLOWED = 128 };
    static const double patience = 0.05;
    static size_t allowed = FEWEST_ALLOWED;
    static double deadline;
    if (in_flight < FEWEST_ALLOWED)
        allowed = FEWEST_ALLOWED;
    if (in_flight <= allowed) {
        deadline = 0;
        return false;
    }
    /* MPI has called the error handler, and the caller's own send is no part of the failure. */
    lw_error ignored;
    lw_clear_error(&ignored);
    const size_t before = in_flight;
    test_oldest(&ignored);
    const double now = MPI_Wtime();
    if (deadline == 0 || in_flight < before)
        deadline = now + patience;
    else if (now > deadline)
        allowed = in_flight + MORE_ALLOWED;
    return true;
}

void lw_outbox_sweep(void)
{
    letter *next = first;
    first = NULL;
    in_flight = 0;
    while (next) {
        letter *l = next;
        next = l->next;
        int done = 0;
        MPI_Test(&l->request, &done, MPI_STATUS_IGNORE);
        if (done)
            lw_outbox_discard(l->block);
        else
            keep(l);
    }
}

void lw_outbox_finish(void)
{
    while (first) {
        letter *l = first;
        first = l->next;
        MPI_Wait(&l->request, MPI_STATUS_IGNORE);
        lw_outbox_discard(l->block);
    }
    in_flight = 0;
}
