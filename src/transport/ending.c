#include "transport/ending.h"

#include "transport/mpi/outbox.h"
#include "transport/read.h"

#include <stdio.h>

static void read_what_has_come(lw_endpoint *e)
{
    lw_error error;
    lw_clear_error(&error);
    /* MPI may need one test to notice a message, and another to receive it. */
    for (int misses = 0; misses < 2 && error.code == LWGRP_SUCCESS;)
        misses = lw_read_all_ways(&error, e) ? 0 : misses + 1;
}

void lw_endpoint_close(lw_endpoint *endpoint)
{
    if (!endpoint->size)
        return;
    lw_lock(&lw_transport_mutex);
    if (lw_checking)
        read_what_has_come(endpoint);
    const lw_unreceived left = lw_endpoint_clear(endpoint);
    if (lw_mpi_running() && lw_end_will_be_noticed())
        lw_outbox_test_all();
    else if (lw_mpi_running())
        lw_outbox_finish();
    lw_unlock(&lw_transport_mutex);

    if (lw_checking && left.count > 0)
        fprintf(stderr,
                "lwgrp: LWGRP_CHECK: address %d has freed a family with %zu message%s that it "
                "never received; one has %zu bytes and tag %d, and is from rank %d of its group\n",
                endpoint->address, left.count, left.count == 1 ? "" : "s", left.length,
                left.envelope.tag, left.envelope.source);
}

void lw_transport_finish(void)
{
    lw_lock(&lw_transport_mutex);
    for (size_t left = lw_open_endpoints.length; left > 0; left--)
        lw_wire_rest(
            &LW_CONTAINER(lw_list_rotate(&lw_open_endpoints), lw_endpoint, open_link)->wire);
    lw_outbox_finish();
    lw_unlock(&lw_transport_mutex);
}
