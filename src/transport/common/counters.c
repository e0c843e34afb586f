#include "transport/common/counters.h"

#include "base/handler.h"
#include "transport/common/event.h"

#include <lwgrp/settings.h>

#include <string.h>

lw_counter_set lw_counters;

int lwgrp_counter(const char *name, MPI_Count *value)
{
    lw_lock(&lw_transport_mutex);
    const struct {
        const char *name;
        uint64_t value;
    } all[] = {{"shared.written", lw_counters.written},
               {"shared.read", lw_counters.read[0] + lw_counters.read[1]},
               {"shared.read_far", lw_counters.read[1]},
               {"shared.records", lw_counters.records},
               {"mpi.messages", lw_counters.mpi_messages},
               {"mpi.bytes", lw_counters.mpi_bytes}};
    lw_unlock(&lw_transport_mutex);

    enum { COUNTERS = sizeof all / sizeof *all };
    lw_error error = {0};
    if (!name || !value) {
        lw_record(&error, MPI_ERR_ARG, "%s is NULL", name ? "value" : "name");
        return lw_raise(&error, __func__, MPI_COMM_NULL);
    }
    for (int i = 0; i < COUNTERS; i++) {
        if (strcmp(name, all[i].name) == 0) {
            *value = (MPI_Count)all[i].value;
            return LWGRP_SUCCESS;
        }
    }
    lw_record(&error, MPI_ERR_ARG, "name is \"%.48s\", but must be one of:", name);
    for (int i = 0; i < COUNTERS; i++)
        lw_suggest(&error, all[i].name);
    return lw_raise(&error, __func__, MPI_COMM_NULL);
}
