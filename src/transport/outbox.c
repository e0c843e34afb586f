#include "transport/outbox.h"

#include "base/pool.h"

typedef struct letter {
    struct letter *next;
    size_t bytes;
    MPI_Request request;
    max_align_t block[];
} letter;

/* The sends in flight, oldest first. */
static letter *first, *last;

/* Those whose end nobody will hear of. Their memory must stay for as long as the process. */
static letter *left_to_mpi;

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
}

static bool test(lw_error *error, letter *l)
{
    int done = 0;
    const bool sound =
        lw_mpi_on_comm(error, MPI_Test(&l->request, &done, MPI_STATUS_IGNORE), "a send");
    if (done || !sound)
        lw_outbox_discard(l->block);
    else
        keep(l);
    return sound;
}

/* Each send tests two earlier ones in turn, so finished ones cannot pile up behind a slow one. */
bool lw_outbox_send(lw_error *error, void *block, MPI_Comm comm, int address, int tag)
{
    bool sound = true;
    for (int i = 0; i < 2 && first && sound; i++) {
        letter *earlier = first;
        first = earlier->next;
        sound = test(error, earlier);
    }
    letter *l = letter_of(block);
    if (sound &&
        lw_mpi_on_comm(error,
                       MPI_Isend(block, (int)l->bytes, MPI_PACKED, address, tag, comm, &l->request),
                       "MPI_Isend"))
        return test(error, l);
    lw_outbox_discard(block);
    return false;
}

void lw_outbox_sweep(bool mpi_ends)
{
    letter *next = first;
    first = NULL;
    while (next) {
        letter *l = next;
        next = l->next;
        int done = 0;
        MPI_Request_get_status(l->request, &done, MPI_STATUS_IGNORE);
        if (done || mpi_ends)
            MPI_Request_free(&l->request);
        if (done) {
            lw_outbox_discard(l->block);
        } else if (mpi_ends) {
            l->next = left_to_mpi;
            left_to_mpi = l;
        } else {
            keep(l);
        }
    }
}
