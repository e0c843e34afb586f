#include "coll/pattern/blocks.h"

int lw_spans(const lw_blocks *blocks, bool cut, int64_t first, int count, lw_span spans[2])
{
    const int from = lw_wrap(first, blocks->count);
    const int head = cut && count > blocks->count - from ? blocks->count - from : count;
    int n = 0;
    spans[n] = (lw_span){from, lw_run_bytes(blocks, from, head)};
    n += spans[n].bytes > 0;
    spans[n] = (lw_span){0, lw_block_start(blocks, count - head)};
    return n + (spans[n].bytes > 0);
}

void lw_send_blocks(lw_task *task, lw_side side, int scale, const lw_block_buffer *buffer,
                    int64_t first, int count)
{
    lw_span spans[2];
    const int n = lw_spans(&buffer->blocks, buffer->cut, first, count, spans);
    for (int i = 0; i < n; i++)
        lw_send_to(task, side, scale, lw_block_at(buffer, spans[i].first), spans[i].bytes);
}

void lw_recv_blocks(lw_task *task, lw_side side, int scale, const lw_block_buffer *buffer,
                    int64_t first, int count)
{
    lw_span spans[2];
    const int n = lw_spans(&buffer->blocks, buffer->cut, first, count, spans);
    for (int i = 0; i < n; i++)
        lw_recv_from(task, side, scale, lw_block_at(buffer, spans[i].first), spans[i].bytes);
}

void lw_copy_blocks(const lw_block_buffer *to, const lw_block_buffer *from, int64_t first,
                    int count)
{
    lw_span spans[2];
    const int n = lw_spans(&from->blocks, true, first, count, spans);
    for (int i = 0; i < n; i++)
        lw_copy_bytes(lw_block_at(to, spans[i].first), lw_block_at(from, spans[i].first),
                      spans[i].bytes);
}
