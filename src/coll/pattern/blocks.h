/* A packed vector cut into blocks, and the messages that carry runs of them.
 *
 * Block numbers are cyclic, and may be given anywhere in [-count, 2 count).
 */
#ifndef LW_COLL_PATTERN_BLOCKS_H
#define LW_COLL_PATTERN_BLOCKS_H

#include "sched/message.h"

typedef struct {
    int count;
    size_t total;
    const size_t *starts; /* count + 1 offsets; or NULL, and then: */
    size_t each;          /* bytes in a block, and */
    size_t unit;          /* this many more in */
    int longer;           /* this many blocks at the front */
} lw_blocks;

static inline lw_blocks lw_equal_blocks(int count, size_t each)
{
    return (lw_blocks){.count = count, .total = (size_t)count * each, .each = each};
}

/* `total` bytes shared as evenly as whole units allow. */
static inline lw_blocks lw_even_blocks(int count, size_t total, size_t unit)
{
    const size_t units = total / unit;
    return (lw_blocks){.count = count,
                       .total = total,
                       .each = units / (size_t)count * unit,
                       .unit = unit,
                       .longer = (int)(units % (size_t)count)};
}

/* For block in [0, count]. */
static inline size_t lw_block_start(const lw_blocks *blocks, int block)
{
    if (blocks->starts)
        return blocks->starts[block];
    return (size_t)block * blocks->each +
           (size_t)(block < blocks->longer ? block : blocks->longer) * blocks->unit;
}

typedef struct {
    size_t start, bytes;
} lw_byte_range;

/* For block in [0, count). */
static inline lw_byte_range lw_one_block(const lw_blocks *blocks, int block)
{
    const size_t start = lw_block_start(blocks, block);
    return (lw_byte_range){start, lw_block_start(blocks, block + 1) - start};
}

static inline size_t lw_run_bytes(const lw_blocks *blocks, int64_t first, int count)
{
    const int from = lw_wrap(first, blocks->count);
    const int room = blocks->count - from;
    const size_t end = count <= room ? lw_block_start(blocks, from + count)
                                     : blocks->total + lw_block_start(blocks, count - room);
    return end - lw_block_start(blocks, from);
}

/* Blocks in memory, starting with block `origin`.
 *
 * A run of blocks may wrap from the last block to block 0. All members of a call deal with that in
 * the same one of two ways. Each may start its buffer where its own runs stay in one piece. Or all
 * may `cut` such a run into two messages, and only then can the buffer be the caller's own.
 *
 *     rotated, origin 4:  | 4 5 0 1 | 2 3      the run 4 to 1 is one message
 *     cut, origin 0:      | 0 1 | 2 3 | 4 5 |  it is two
 */
typedef struct {
    lw_blocks blocks;
    char *base;
    int origin;
    bool cut;
} lw_block_buffer;

static inline lw_block_buffer lw_whole_buffer(const lw_blocks *blocks, const void *base)
{
    return (lw_block_buffer){*blocks, (char *)base, 0, true};
}

/* Scratch memory for `count` blocks from `first`. */
static inline lw_block_buffer lw_new_buffer(lw_task *task, const lw_blocks *blocks, int64_t first,
                                            int count, bool cut)
{
    return (lw_block_buffer){*blocks, lw_alloc(task, lw_run_bytes(blocks, first, count)),
                             lw_wrap(first, blocks->count), cut};
}

static inline char *lw_block_at(const lw_block_buffer *buffer, int64_t block)
{
    const int count = buffer->blocks.count;
    const int ahead = lw_wrap((int64_t)lw_wrap(block, count) - buffer->origin, count);
    return buffer->base + lw_run_bytes(&buffer->blocks, buffer->origin, ahead);
}

/* A run of blocks that is in one piece on both ends of a message. */
typedef struct {
    int first;
    size_t bytes;
} lw_span;

/* The non-empty spans, at most two, of `count` blocks from `first`. Returns how many. */
int lw_spans(const lw_blocks *blocks, bool cut, int64_t first, int count, lw_span spans[2]);

void lw_send_blocks(lw_task *task, lw_side side, int scale, const lw_block_buffer *buffer,
                    int64_t first, int count);
void lw_recv_blocks(lw_task *task, lw_side side, int scale, const lw_block_buffer *buffer,
                    int64_t first, int count);
void lw_copy_blocks(const lw_block_buffer *to, const lw_block_buffer *from, int64_t first,
                    int count);

#endif
