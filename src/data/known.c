#include "data/known.h"

#include "base/lock.h"
#include "data/describe.h"

typedef struct {
    lw_type type;
    bool is_known, has_rows;
    MPI_Datatype candidate; /* the type that has last missed this place */
    lw_rows rows;           /* of one element */
} known_type;

enum { PLACE_BITS = 6 };

static known_type places[1 << PLACE_BITS];

static known_type *place_of(MPI_Datatype handle)
{
    return &places[(uint64_t)(uintptr_t)handle * 0x9e3779b97f4a7c15U >> (64 - PLACE_BITS)];
}

static known_type *find(MPI_Datatype handle)
{
    known_type *known = place_of(handle);
    return known->is_known && known->type.handle == handle ? known : NULL;
}

static int forget(MPI_Datatype handle, int key, void *value, void *extra)
{
    (void)key;
    (void)value;
    (void)extra;
    known_type *known = find(handle);
    if (known)
        known->is_known = false;
    return MPI_SUCCESS;
}

static void learn(lw_error *error, known_type *place, const lw_type *type)
{
    static int key;
    static bool has_key;
    has_key =
        has_key || MPI_Type_create_keyval(MPI_TYPE_NULL_COPY_FN, forget, &key, NULL) == MPI_SUCCESS;
    if (!has_key || MPI_Type_set_attr(type->handle, key, NULL) != MPI_SUCCESS)
        return;
    place->type = *type;
    place->has_rows = lw_rows_of_element(error, type, &place->rows);
    place->is_known = error->code == LWGRP_SUCCESS;
}

/* A type takes a place when it has missed it twice in a row. So one that is used once costs
 * nothing, and two that take turns do not push each other out. */
bool lw_describe_and_learn(lw_error *error, MPI_Datatype handle, lw_type *type)
{
    known_type *place = place_of(handle);
    if (find(handle)) {
        place->candidate = MPI_DATATYPE_NULL;
        *type = place->type;
        return true;
    }
    if (!lw_describe_other(error, handle, type))
        return false;
    if (!type->derived || lw_threaded)
        return true;
    const bool is_second = place->candidate == handle;
    place->candidate = is_second ? MPI_DATATYPE_NULL : handle;
    if (is_second)
        learn(error, place, type);
    return true;
}

bool lw_find_rows(lw_error *error, const lw_data *data, lw_rows *rows)
{
    const known_type *known = data->type.dense ? NULL : find(data->type.handle);
    if (known && known->has_rows) {
        rows->bytes = known->rows.bytes;
        rows->dimensions = known->rows.dimensions;
        for (int d = 0; d < rows->dimensions; d++)
            rows->of[d] = known->rows.of[d];
    } else if (known || (!data->type.dense && lw_bytes(data) <= LW_LONGEST_WITHOUT_ROWS) ||
               !lw_rows_of_element(error, &data->type, rows)) {
        return false;
    }
    return lw_repeat_element(data, rows);
}

void lw_forget_known_types(void)
{
    for (size_t i = 0; i < sizeof places / sizeof *places; i++)
        places[i].is_known = false;
}
