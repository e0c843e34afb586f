#include "requests.h"

lwf_registry lwf_pending = {.mutex = PTHREAD_MUTEX_INITIALIZER};

void lwf_keep_copies(lwf_call *call, const lwf_request *request)
{
    lwf_lock(&lwf_pending);
    lwf_entry_of(&lwf_pending, (lwf_serial)request->serial)->copies = call->copies;
    lwf_unlock(&lwf_pending);
    call->copies = NULL;
}

static lwf_copy *copies_of(const lwf_request *request)
{
    lwf_lock(&lwf_pending);
    const lwf_entry *entry = lwf_entry_of(&lwf_pending, (lwf_serial)request->serial);
    lwf_copy *copies = entry ? entry->copies : NULL;
    lwf_unlock(&lwf_pending);
    return copies;
}

void lwf_give_back_early(const lwf_request *request)
{
    for (lwf_copy *copy = copies_of(request); copy; copy = copy->next) {
        if (copy->give_back)
            copy->give_back(copy);
        copy->give_back = NULL;
    }
}

/* The only copy that such an operation has is its status, since its buffer is the program's own. */
void lwf_forget_if_freed(lwf_request *request)
{
    if (request->handle)
        return;
    for (lwf_copy *copy = copies_of(request); copy; copy = copy->next)
        copy->give_back = NULL;
    lwf_forget_if_null(request);
}

static void give_back_requests(const lwf_copy *copy)
{
    const lwgrp_request *handles = (const lwgrp_request *)copy->data;
    lwf_request *requests = copy->original;
    for (int i = 0; i < copy->n; i++) {
        requests[i].handle = handles[i];
        lwf_forget_if_null(&requests[i]);
    }
}

/* Refuse request i, which is not null, if it is stale or is in the array at an earlier place. */
static void check_element(lwf_call *call, const lwf_request requests[], int i)
{
    lwf_entry *entry = lwf_entry_of(&lwf_pending, (lwf_serial)requests[i].serial);
    if (entry) {
        const int earlier = entry->place_in_array;
        if (earlier < i && requests[earlier].serial == requests[i].serial)
            lwf_refuse(call, MPI_ERR_REQUEST, "requests(%d) and requests(%d) are the same request",
                       earlier + 1, i + 1);
        entry->place_in_array = i;
    } else if (lwf_is_completed(&requests[i])) {
        lwf_refuse(call, MPI_ERR_REQUEST, "requests(%d) " LWF_COMPLETED, i + 1);
    }
}

lwgrp_request *lwf_requests(lwf_call *call, int n, lwf_request requests[])
{
    lwgrp_request *handles =
        lwf_convert(call, n, sizeof(lwgrp_request), requests, give_back_requests);
    if (!handles)
        return NULL;
    lwf_lock(&lwf_pending);
    for (int i = 0; i < n; i++) {
        handles[i] = requests[i].handle;
        if (handles[i])
            check_element(call, requests, i);
    }
    lwf_unlock(&lwf_pending);
    return handles;
}
