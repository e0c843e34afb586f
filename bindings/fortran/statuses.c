#include "statuses.h"

#include "special.h"

/* MPI 4 has named this size. Before that, MPICH and Open MPI had the same one without a name. */
#ifndef MPI_F_STATUS_SIZE
#define MPI_F_STATUS_SIZE (sizeof(MPI_Status) / sizeof(MPI_Fint))
#endif

typedef MPI_Fint integer_status[MPI_F_STATUS_SIZE];

/* Open MPI 4 lacks the standard's type. There, TYPE(MPI_Status) is laid out as the older array. */
#if defined(OPEN_MPI) && OMPI_MAJOR_VERSION < 5
typedef struct {
    integer_status fields;
} MPI_F08_status;
#define MPI_Status_c2f08(c, fortran) MPI_Status_c2f(c, (fortran)->fields)
#define MPI_Status_f082c(fortran, c) MPI_Status_f2c((fortran)->fields, c)
#endif

static void give_back_statuses(lwf_copy *copy)
{
    const MPI_Status *filled = (const MPI_Status *)copy->data;
    MPI_F08_status *statuses = copy->original;
    for (int i = 0; i < copy->n; i++)
        MPI_Status_c2f08(&filled[i], &statuses[i]);
}

MPI_Status *lwf_statuses(lwf_call *call, int n, void *statuses)
{
    if (lwf_is(LWF_STATUS_IGNORE, statuses))
        return MPI_STATUS_IGNORE;
    if (lwf_is(LWF_STATUSES_IGNORE, statuses))
        return MPI_STATUSES_IGNORE;
    MPI_Status *converted = lwf_convert(call, n, sizeof *converted, statuses, give_back_statuses);
    for (int i = 0; converted && i < n; i++)
        MPI_Status_f082c((MPI_F08_status *)statuses + i, &converted[i]);
    return converted;
}

static void give_back_integer_statuses(lwf_copy *copy)
{
    integer_status *statuses = copy->original;
    for (int i = 0; i < copy->n; i++)
        MPI_Status_c2f((const MPI_Status *)copy->data + i, statuses[i]);
}

MPI_Status *lwf_integer_statuses(lwf_call *call, int n, MPI_Fint *statuses)
{
    if (lwf_is(LWF_STATUS_IGNORE, statuses) || lwf_is(LWF_STATUSES_IGNORE, statuses))
        return lwf_statuses(call, n, statuses);
    MPI_Status *converted =
        lwf_convert(call, n, sizeof *converted, statuses, give_back_integer_statuses);
    for (int i = 0; converted && i < n; i++)
        MPI_Status_f2c(((integer_status *)statuses)[i], &converted[i]);
    return converted;
}
