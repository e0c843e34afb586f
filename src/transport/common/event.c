#include "transport/common/event.h"

pthread_mutex_t lw_transport_mutex = PTHREAD_MUTEX_INITIALIZER;

lw_list lw_happened;
