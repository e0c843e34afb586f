#include "transport/mpi/request.h"

/* A wait in MPI must list all pending requests, which would cost more than polls for many. */
enum { MOST_TO_BLOCK_ON = 8, MOST_TESTED = 2 * LW_MPI_BATCH + 1 };

lw_list lw_watched_inboxes, lw_watched_requests;

void lw_mpi_watch(lw_list *list, lw_mpi_request *request)
{
    if (!request->list) {
        request->list = list;
        lw_list_append(list, &request->link);
    }
}

void lw_mpi_stop_watching(lw_mpi_request *request)
{
    if (request->list)
        lw_list_remove(request->list, &request->link);
    request->list = NULL;
}

static void end(lw_mpi_request *request, int result, const MPI_Status *status)
{
    lw_mpi_stop_watching(request);
    request->end(request, result, status);
}

bool lw_mpi_test(lw_mpi_request *request, bool blocks)
{
    MPI_Status status;
    int done = 1;
    const int result =
        blocks ? MPI_Wait(&request->handle, &status) : MPI_Test(&request->handle, &done, &status);
    if (!done && result == MPI_SUCCESS)
        return false;
    end(request, result, &status);
    return true;
}

bool lw_mpi_take_back(lw_mpi_request *receive)
{
    MPI_Status status;
    int cancelled = 1;
    MPI_Cancel(&receive->handle);
    if (MPI_Wait(&receive->handle, &status) == MPI_SUCCESS)
        MPI_Test_cancelled(&status, &cancelled);
    if (cancelled)
        lw_mpi_stop_watching(receive);
    else
        end(receive, MPI_SUCCESS, &status);
    return cancelled;
}

/* The requests of one poll. */
typedef struct {
    int tests, probes;
    lw_mpi_request *tested[MOST_TESTED], *probing[MOST_TESTED];
} batch;

static void add(batch *b, lw_mpi_request *request)
{
    if (request->probe)
        b->probing[b->probes++] = request;
    else
        b->tested[b->tests++] = request;
}

static void add_next_of(batch *b, lw_list *list, const lw_mpi_request *awaited)
{
    for (size_t i = 0; i < list->length && i < LW_MPI_BATCH; i++) {
        lw_mpi_request *request = LW_CONTAINER(lw_list_rotate(list), lw_mpi_request, link);
        if (request != awaited)
            add(b, request);
    }
}

static bool test_some(const batch *b, bool blocks)
{
    MPI_Request handles[MOST_TESTED];
    MPI_Status statuses[MOST_TESTED];
    int places[MOST_TESTED];
    for (int i = 0; i < b->tests; i++)
        handles[i] = b->tested[i]->handle;
    int count = 0;
    const int result = blocks ? MPI_Waitsome(b->tests, handles, &count, places, statuses)
                              : MPI_Testsome(b->tests, handles, &count, places, statuses);
    int class = MPI_SUCCESS;
    if (result != MPI_SUCCESS)
        MPI_Error_class(result, &class);
    /* If MPI does not say which request failed, all of them have failed. */
    if (class != MPI_SUCCESS && class != MPI_ERR_IN_STATUS)
        for (count = 0; count < b->tests; count++)
            places[count] = count;
    for (int i = 0; i < count; i++)
        end(b->tested[places[i]], class == MPI_ERR_IN_STATUS ? statuses[i].MPI_ERROR : result,
            &statuses[i]);
    return count > 0;
}

lw_mpi_outcome lw_mpi_poll(lw_mpi_request *awaited, lw_reach reach, bool may_block)
{
    may_block &= lw_watched_inboxes.length + lw_watched_requests.length <= MOST_TO_BLOCK_ON;
    batch b;
    b.tests = b.probes = 0;
    if (awaited)
        add(&b, awaited);
    if (may_block || reach >= LW_INBOXES)
        add_next_of(&b, &lw_watched_inboxes, awaited);
    if (may_block || reach == LW_ALL_KINDS)
        add_next_of(&b, &lw_watched_requests, awaited);

    const bool blocks = may_block && b.probes == 0;
    bool ended = false;
    if (b.tests > 0)
        ended = b.tests == 1 ? lw_mpi_test(b.tested[0], blocks) : test_some(&b, blocks);
    for (int i = 0; i < b.probes; i++)
        ended |= b.probing[i]->probe(b.probing[i]);
    return ended ? LW_SOME_ENDED : b.tests + b.probes > 0 ? LW_NONE_ENDED : LW_NONE_TESTED;
}
