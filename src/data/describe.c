#include "data/describe.h"

enum { MOST_FIELDS = 32 };

bool lw_open_envelope(lw_error *error, MPI_Datatype handle, lw_type_envelope *e)
{
#if MPI_VERSION >= 4
    /* The int form refuses a type that was made with large counts. */
    MPI_Count n[4] = {0};
    if (!lw_mpi(error, MPI_Type_get_envelope_c(handle, &n[0], &n[1], &n[2], &n[3], &e->combiner),
                "MPI_Type_get_envelope"))
        return false;
    *e = (lw_type_envelope){n[2] > 0 ? LW_OPAQUE : e->combiner, (int)n[0], (int)n[1], (int)n[3]};
    return true;
#else
    return lw_mpi(
        error, MPI_Type_get_envelope(handle, &e->integers, &e->addresses, &e->types, &e->combiner),
        "MPI_Type_get_envelope");
#endif
}

/* Whether `length` elements of part, at `displacement`, carry on from *end without a gap. */
static bool continues(const lw_type *part, MPI_Aint length, MPI_Aint displacement, MPI_Aint *end)
{
    const bool next = part->dense && displacement == *end;
    *end += length * (MPI_Aint)part->size;
    return next;
}

/* A type without holes may still list its bytes out of order, as a transposed matrix does. This
 * knows the constructors that plain records and rows come from; the rest are packed by MPI. */
/* NOLINTNEXTLINE(misc-no-recursion): as deep as the type is built */
static bool in_order(lw_error *error, MPI_Datatype handle, const lw_type_envelope *e)
{
    const bool wrapper = e->combiner == MPI_COMBINER_DUP || e->combiner == MPI_COMBINER_RESIZED ||
                         e->combiner == MPI_COMBINER_CONTIGUOUS;
    const bool vector = e->combiner == MPI_COMBINER_VECTOR;
    const bool record = e->combiner == MPI_COMBINER_STRUCT && e->types <= MOST_FIELDS;
    int integers[MOST_FIELDS + 1];
    MPI_Aint addresses[MOST_FIELDS];
    MPI_Datatype parts[MOST_FIELDS];
    if (!(wrapper || vector || record) ||
        !lw_mpi(error,
                MPI_Type_get_contents(handle, e->integers, e->addresses, e->types, integers,
                                      addresses, parts),
                "MPI_Type_get_contents"))
        return false;

    bool ordered = !vector || integers[0] == 1 || integers[1] == integers[2];
    MPI_Aint end = 0;
    for (int i = 0; i < e->types; i++) {
        lw_type part;
        if (!lw_describe(error, parts[i], &part))
            return false;
        ordered = ordered &&
                  (record ? continues(&part, integers[i + 1], addresses[i], &end) : part.dense);
        if (part.derived)
            MPI_Type_free(&parts[i]);
    }
    return ordered;
}

/* NOLINTNEXTLINE(misc-no-recursion): through in_order() */
bool lw_describe_other(lw_error *error, MPI_Datatype handle, lw_type *type)
{
    lw_type_envelope e;
    if (!lw_measure(error, handle, type) || !lw_open_envelope(error, handle, &e))
        return false;
    if (e.combiner == MPI_COMBINER_F90_INTEGER) {
        type->operators = LW_FORTRAN_INTEGER_OPS;
    } else if (e.combiner == MPI_COMBINER_F90_REAL) {
        type->operators = LW_REAL_OPS;
        type->scalar = lw_real_scalar(type->size);
    } else if (e.combiner == MPI_COMBINER_F90_COMPLEX) {
        type->operators = LW_COMPLEX_OPS;
    } else if (e.combiner != MPI_COMBINER_NAMED) {
        type->derived = true;
        type->dense = type->dense && in_order(error, handle, &e);
    }
    return true;
}
