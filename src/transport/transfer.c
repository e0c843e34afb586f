#include "transport/transfer.h"

pthread_mutex_t lw_transport_mutex = PTHREAD_MUTEX_INITIALIZER;

lw_transfer_list lw_completed;

void lw_list_remove(lw_transfer_list *list, const lw_transfer *transfer)
{
    lw_transfer_list rest = *list;
    list->first = NULL;
    for (lw_transfer *each; (each = lw_list_pop(&rest));)
        if (each != transfer)
            lw_list_append(list, each);
}
