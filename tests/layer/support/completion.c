#include "completion.h"

#include <string.h>

#include "suite.h"

/* What one call said: which requests it completed, and whether any is left for another call. */
typedef struct {
    int error, count, indices[MOST_REQUESTS];
    MPI_Status statuses[MOST_REQUESTS];
    bool last;
} Outcome;

static void call_one(Completion how, int n, MPI_Request requests[], int index, Outcome *out)
{
    out->count = 1;
    out->indices[0] = index;
    out->error = how == BY_WAIT ? MPI_Wait(&requests[index], out->statuses)
                                : MPI_Test(&requests[index], &out->count, out->statuses);
    out->last = out->count == 1 && index == n - 1;
}

static void call_all(Completion how, int n, MPI_Request requests[], Outcome *out)
{
    int flag = true;
    out->error = how == BY_WAITALL ? MPI_Waitall(n, requests, out->statuses)
                                   : MPI_Testall(n, requests, &flag, out->statuses);
    /* After an error, each status says whether its request is still pending. */
    const bool failed = out->error != MPI_SUCCESS;
    for (int i = 0; i < n; i++)
        if (failed ? out->statuses[i].MPI_ERROR != MPI_ERR_PENDING : flag) {
            out->indices[out->count] = i;
            out->statuses[out->count++] = out->statuses[i];
        }
    out->last = out->count == n;
}

static void call_any(Completion how, int n, MPI_Request requests[], Outcome *out)
{
    int flag = true;
    out->error = how == BY_WAITANY ? MPI_Waitany(n, requests, out->indices, out->statuses)
                                   : MPI_Testany(n, requests, out->indices, &flag, out->statuses);
    out->count = out->indices[0] != MPI_UNDEFINED;
    expect(flag || out->count == 0);
    out->last = flag && out->count == 0;
}

static void call_some(Completion how, int n, MPI_Request requests[], Outcome *out)
{
    out->error = (how == BY_WAITSOME ? MPI_Waitsome : MPI_Testsome)(n, requests, &out->count,
                                                                    out->indices, out->statuses);
    expect(how == BY_TESTSOME || out->count != 0);
    out->last = out->count == MPI_UNDEFINED;
    if (out->last)
        out->count = 0;
}

static Outcome call(Completion how, int n, MPI_Request requests[], int completed)
{
    Outcome out = {0};
    if (how <= BY_TEST)
        call_one(how, n, requests, completed, &out);
    else if (how <= BY_TESTALL)
        call_all(how, n, requests, &out);
    else if (how <= BY_TESTANY)
        call_any(how, n, requests, &out);
    else
        call_some(how, n, requests, &out);
    /* A call that returns one status returns that request's error. */
    if (how <= BY_TEST || how == BY_WAITANY || how == BY_TESTANY)
        out.statuses[0].MPI_ERROR = out.error;
    return out;
}

int complete_all(Completion how, int n, MPI_Request requests[], MPI_Status statuses[])
{
    expect(n > 0 && n <= MOST_REQUESTS);
    MPI_Request before[MOST_REQUESTS];
    memcpy(before, requests, (size_t)n * sizeof *before);
    bool done[MOST_REQUESTS] = {false};
    int error = MPI_SUCCESS, completed = 0;
    for (bool last = false; !last;) {
        const Outcome out = call(how, n, requests, completed);
        for (int k = 0; k < out.count; k++) {
            const int i = out.indices[k];
            expect(i >= 0 && i < n);
            /* Only a second waitall or testall, after an error, speaks of a request again. */
            expect(!done[i] || how == BY_WAITALL || how == BY_TESTALL);
            if (!done[i])
                statuses[i] = out.statuses[k];
            done[i] = true;
        }
        for (int i = 0; i < n; i++)
            expect(done[i] || requests[i] == before[i]);
        if (out.error != MPI_SUCCESS)
            error = out.error;
        completed += out.count;
        last = out.last;
    }
    return error;
}
