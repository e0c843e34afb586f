/* Each query fails for a bad index. The binding then stays empty, and MPI reports the index. */
#include "real/tools.h"

#include "base/handles.h"
#include "real_mpi.h"

static bool is_light(int binding, const void *handle)
{
    if (handle && binding == MPI_T_BIND_MPI_COMM)
        return is_light_comm(*(const MPI_Comm *)handle);
    if (handle && binding == MPI_T_BIND_MPI_REQUEST)
        return is_light_request(*(const MPI_Request *)handle);
    return handle && binding == MPI_T_BIND_MPI_MESSAGE &&
           is_light_message(*(const MPI_Message *)handle);
}

bool binds_cvar_to_light(int index, const void *handle)
{
    int binding = MPI_T_BIND_NO_OBJECT;
    real_T_cvar_get_info(index, NULL, NULL, NULL, NULL, NULL, NULL, NULL, &binding, NULL);
    return is_light(binding, handle);
}

bool binds_pvar_to_light(int index, const void *handle)
{
    int binding = MPI_T_BIND_NO_OBJECT;
    real_T_pvar_get_info(index, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, &binding, NULL,
                         NULL, NULL);
    return is_light(binding, handle);
}

#ifdef real_T_event_get_info
bool binds_event_to_light(int index, const void *handle)
{
    int binding = MPI_T_BIND_NO_OBJECT;
    real_T_event_get_info(index, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL,
                          &binding);
    return is_light(binding, handle);
}
#endif
