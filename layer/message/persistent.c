#include "message/persistent.h"

#include "base/references.h"
#include "message/plain.h"

#include <stdlib.h>

int keep_message(const communicator *comm, const message *m)
{
    const int result = check_message(comm, m);
    return result == MPI_SUCCESS ? hold_datatype(m->data.type) : result;
}

void forget_message(message *m)
{
    if (m->data.type != MPI_DATATYPE_NULL)
        release_datatype(&m->data.type);
}

static int start(light_request *request)
{
    return post_message(request, 0, &request->comm->group, request->data);
}

static void release(void *data)
{
    forget_message(data);
    free(data);
}

int light_message_init(communicator *comm, message m, MPI_Request *handle)
{
    static const request_kind kind = {.start = start, .release = release};
    message *kept = malloc(sizeof *kept);
    int result = kept ? keep_message(comm, &m) : refuse_for_memory();
    if (result != MPI_SUCCESS) {
        free(kept);
        return result;
    }
    *kept = m;
    light_request *request = NULL;
    result = new_request(comm, role_for(&m), &kind, kept, &request);
    return result == MPI_SUCCESS ? hand_over(request, result, handle) : result;
}
