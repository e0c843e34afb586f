/* One side of a collective, as lwgrp/blocks.h describes it. */
#ifndef LAYER_COLLECTIVE_BLOCKS_H
#define LAYER_COLLECTIVE_BLOCKS_H

#include "message/data.h"

#include <lwgrp/blocks.h>

/* Replace the arrays of a side with `n` blocks by wide copies, and hold its datatypes. If it is not
 * read, it keeps only its shape and its buffer. forget_blocks() must follow, even after an error.
 */
int keep_blocks(lwgrp_blocks *side, bool is_read, int n);
void forget_blocks(const lwgrp_blocks *side, int n);

/* Block i of a side, whose arrays may be NULL by mistake. */
int find_block(const lwgrp_blocks *side, int i, typed_data *block);

#endif
