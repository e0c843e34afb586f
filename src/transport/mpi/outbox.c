#include "transport/mpi/outbox.h"

#include "base/pool.h"
#include "transport/common/counters.h"

/* Those that have gone longest without a test come first. */
static lw_list in_flight;

lw_letter *lw_new_letter(lw_error *error, size_t bytes)
{
    lw_letter *letter = lw_pool_take(error, sizeof *letter + bytes);
    if (letter) {
        letter->bytes = bytes;
        letter->table = NULL;
    }
    return letter;
}

void lw_unlist_letter(lw_letter *letter)
{
    if (letter->table)
        lw_remove_entry(letter->table, &letter->entry);
    letter->table = NULL;
}

static void end(lw_letter *letter)
{
    lw_list_remove(&in_flight, &letter->link);
    lw_unlist_letter(letter);
    lw_pool_give(letter, sizeof *letter + letter->bytes);
}

static void test_next(size_t count)
{
    for (; count > 0 && in_flight.first; count--)
        lw_outbox_test(LW_CONTAINER(lw_list_rotate(&in_flight), lw_letter, link));
}

static int start(lw_letter *letter, lw_destination to, bool synchronous)
{
    const int bytes = (int)letter->bytes;
    if (synchronous)
        return MPI_Issend(letter->data, bytes, MPI_PACKED, to.address, to.tag, to.comm,
                          &letter->request);
    return MPI_Isend(letter->data, bytes, MPI_PACKED, to.address, to.tag, to.comm,
                     &letter->request);
}

/* It tests two letters for each one that it adds, so finished ones cannot pile up. */
bool lw_outbox_send(lw_error *error, lw_letter *letter, lw_destination to, bool synchronous)
{
    test_next(2);
    lw_list_append(&in_flight, &letter->link);
    if (!lw_mpi_on_comm(error, start(letter, to, synchronous), "MPI_Isend")) {
        end(letter);
        return false;
    }
    lw_count_mpi_send(letter->bytes);
    return true;
}

void lw_outbox_test(lw_letter *letter)
{
    int done = 0;
    MPI_Test(&letter->request, &done, MPI_STATUS_IGNORE);
    if (letter->request == MPI_REQUEST_NULL)
        end(letter);
}

void lw_outbox_test_all(void)
{
    test_next(in_flight.length);
}

void lw_outbox_finish(void)
{
    while (in_flight.first) {
        lw_letter *letter = LW_CONTAINER(in_flight.first, lw_letter, link);
        MPI_Wait(&letter->request, MPI_STATUS_IGNORE);
        end(letter);
    }
}
