/* A range of rows is the rest of one row, runs of whole rows, and the start of another row. A run
 * ends where the innermost dimension does. */
#include "data/few_bytes.h"
#include "data/rows.h"

typedef struct {
    const lw_rows *rows;
    char *row;
    size_t within;
    size_t index[LW_MOST_ROW_DIMENSIONS];
} cursor;

typedef struct {
    char *first;
    size_t bytes, count;
} run;

static void place(cursor *c, const char *first, const lw_rows *rows, size_t at)
{
    c->rows = rows;
    c->row = (char *)first;
    c->within = at > 0 ? at % rows->bytes : 0;
    memset(c->index, 0, sizeof c->index);
    at = at > 0 ? at / rows->bytes : 0;
    for (int d = 0; at > 0 && d < rows->dimensions; at /= rows->of[d++].count) {
        c->index[d] = at % rows->of[d].count;
        c->row += (MPI_Aint)c->index[d] * rows->of[d].stride;
    }
}

/* After the last row it is back at the first, so it never points outside the data. */
static inline void pass_rows(cursor *c, size_t count)
{
    const lw_rows *rows = c->rows;
    c->within = 0;
    for (int d = 0; d < rows->dimensions; d++, count = 1) {
        if (c->index[d] + count < rows->of[d].count) {
            c->index[d] += count;
            c->row += (MPI_Aint)count * rows->of[d].stride;
            return;
        }
        c->row -= (MPI_Aint)c->index[d] * rows->of[d].stride;
        c->index[d] = 0;
    }
}

/* The next run, of at most `bytes`, which is not 0. */
static inline run take_run(cursor *c, size_t bytes)
{
    const size_t row_bytes = c->rows->bytes;
    run r = {c->row + c->within, row_bytes - c->within, 1};
    if (bytes < r.bytes) {
        c->within += r.bytes = bytes;
        return r;
    }
    if (c->within == 0) {
        r.count = c->rows->of[0].count - c->index[0];
        r.count = r.count * row_bytes <= bytes ? r.count : bytes / row_bytes;
    }
    pass_rows(c, r.count);
    return r;
}

static inline void copy_each(char *to, MPI_Aint to_stride, const char *from, MPI_Aint from_stride,
                             size_t count, size_t bytes)
{
    for (MPI_Aint i = 0; i < (MPI_Aint)count; i++) {
        if (bytes <= LW_FEW_BYTES)
            lw_copy_few_bytes(to + i * to_stride, from + i * from_stride, bytes);
        else
            memcpy(to + i * to_stride, from + i * from_stride, bytes);
    }
}

/* The sizes of single numbers get loops of their own. */
static inline void copy_run(char *to, MPI_Aint to_stride, const char *from, MPI_Aint from_stride,
                            size_t count, size_t bytes)
{
    if (bytes == sizeof(double))
        copy_each(to, to_stride, from, from_stride, count, sizeof(double));
    else if (bytes == sizeof(float))
        copy_each(to, to_stride, from, from_stride, count, sizeof(float));
    else
        copy_each(to, to_stride, from, from_stride, count, bytes);
}

static void gather(char *packed, cursor *from, size_t bytes)
{
    for (const char *end = packed + bytes; packed < end;) {
        const run r = take_run(from, (size_t)(end - packed));
        copy_run(packed, (MPI_Aint)r.bytes, r.first, from->rows->of[0].stride, r.count, r.bytes);
        packed += r.count * r.bytes;
    }
}

static void scatter(cursor *to, const char *packed, size_t bytes)
{
    for (const char *end = packed + bytes; packed < end;) {
        const run r = take_run(to, (size_t)(end - packed));
        copy_run(r.first, to->rows->of[0].stride, packed, (MPI_Aint)r.bytes, r.count, r.bytes);
        packed += r.count * r.bytes;
    }
}

void lw_gather_rows(char *packed, const char *first, const lw_rows *rows, size_t at, size_t bytes)
{
    cursor from;
    place(&from, first, rows, at);
    gather(packed, &from, bytes);
}

void lw_scatter_rows(char *first, const lw_rows *rows, size_t at, const char *packed, size_t bytes)
{
    cursor to;
    place(&to, first, rows, at);
    scatter(&to, packed, bytes);
}

/* Each of the longer rows serves as a packed buffer for the others. If all rows are short, a second
 * pass over a small buffer costs less than a call for each. */
void lw_copy_rows(char *to, const lw_rows *to_rows, const char *from, const lw_rows *from_rows,
                  size_t bytes)
{
    enum { LONG_ROW = 256, BUFFER_BYTES = 2048 };
    char buffer[BUFFER_BYTES];
    cursor target;
    cursor source;
    place(&target, to, to_rows, 0);
    place(&source, from, from_rows, 0);
    cursor *longer = to_rows->bytes >= from_rows->bytes ? &target : &source;
    for (size_t part = 0; bytes > 0; bytes -= part) {
        const size_t most = longer->rows->bytes < LONG_ROW ? BUFFER_BYTES : longer->rows->bytes;
        part = bytes < most ? bytes : most;
        char *packed = longer->rows->bytes < LONG_ROW ? buffer : take_run(longer, part).first;
        if (packed == buffer || longer == &target)
            gather(packed, &source, part);
        if (packed == buffer || longer == &source)
            scatter(&target, packed, part);
    }
}
