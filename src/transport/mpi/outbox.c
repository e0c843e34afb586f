#include "transport/mpi/outbox.h"

#include "base/pool.h"
#include "transport/common/counters.h"
#include "transport/mpi/data_tags.h"

enum { SENDS_BETWEEN_TESTS = 16 };

/* Those that have gone longest without a test come first. */
static lw_list in_flight;

lw_letter *lw_new_letter(lw_error *error, size_t bytes)
{
    lw_letter *letter = lw_pool_take(error, sizeof *letter + bytes);
    if (letter) {
        letter->bytes = bytes;
        letter->keeper = NULL;
        letter->holds_tag = false;
    }
    return letter;
}

void lw_discard_letter(lw_letter *letter)
{
    if (letter->keeper)
        *letter->keeper = NULL;
    if (letter->holds_tag)
        lw_give_data_tag(&letter->tag_holder);
    lw_pool_give(letter, sizeof *letter + letter->bytes);
}

static void end(lw_letter *letter)
{
    lw_list_remove(&in_flight, &letter->link);
    lw_discard_letter(letter);
}

/* They are tested together, since each test also runs MPI's progress. There are more of them than
 * have been sent since the last time, so finished ones cannot pile up. */
void lw_outbox_test_oldest(void)
{
    enum { MOST = 2 * SENDS_BETWEEN_TESTS };
    lw_letter *letters[MOST];
    MPI_Request requests[MOST];
    MPI_Status statuses[MOST];
    int places[MOST];
    const int n = in_flight.length < MOST ? (int)in_flight.length : MOST;
    for (int i = 0; i < n; i++) {
        letters[i] = LW_CONTAINER(lw_list_rotate(&in_flight), lw_letter, link);
        requests[i] = letters[i]->request;
    }
    int finished = 0;
    MPI_Testsome(n, requests, &finished, places, statuses);
    for (int i = 0; i < n; i++)
        if (requests[i] == MPI_REQUEST_NULL)
            end(letters[i]);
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

bool lw_outbox_send(lw_error *error, lw_letter *letter, lw_destination to, bool synchronous)
{
    static unsigned sends;
    if (!lw_mpi_on_comm(error, start(letter, to, synchronous), "MPI_Isend")) {
        lw_discard_letter(letter);
        return false;
    }
    lw_count_mpi_send(letter->bytes);
    lw_list_append(&in_flight, &letter->link);
    if (++sends % SENDS_BETWEEN_TESTS == 0)
        lw_outbox_test_oldest();
    return true;
}

size_t lw_outbox_length(void)
{
    return in_flight.length;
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
    for (size_t left = in_flight.length; left > 0; left--)
        lw_outbox_test(LW_CONTAINER(lw_list_rotate(&in_flight), lw_letter, link));
}

void lw_outbox_finish(void)
{
    while (in_flight.first) {
        lw_letter *letter = LW_CONTAINER(in_flight.first, lw_letter, link);
        MPI_Wait(&letter->request, MPI_STATUS_IGNORE);
        end(letter);
    }
}
