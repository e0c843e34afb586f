/* Unwinding takes microseconds, and a program makes its calls from the same few stacks. So those
 * are remembered. A stack is the same as an earlier one if it has the same depth, and each return
 * address is still in its place, which is just below its caller's frame. Where the machine's
 * calling convention puts it elsewhere, no stack is remembered.
 */
#include "util/callers.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unwind.h>

enum { MOST_FRAMES = 64, MOST_KNOWN_FRAMES = 24, SETS = 61, STACKS_IN_SET = 8 };

/* The static library's code is a section of its own, for which the linker defines these. */
extern const char lw_code_start[] __asm__("__start_lwgrp_text") __attribute__((weak));
extern const char lw_code_end[] __asm__("__stop_lwgrp_text") __attribute__((weak));

typedef struct {
    const void *depth; /* NULL unless the stack can be known again */
    int most, frames;
    lw_callers callers;
    struct {
        const uintptr_t *place;
        uintptr_t address;
    } returns[MOST_KNOWN_FRAMES];
} stack;

typedef struct {
    stack stacks[STACKS_IN_SET];
    unsigned oldest;
} stack_set;

static stack_set *known; /* allocated at the first use, since most processes never unwind */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

/* The word is in no variable, and so AddressSanitizer may object. */
__attribute__((no_sanitize_address)) static bool holds(const uintptr_t *place, uintptr_t address)
{
    return *place == address;
}

static bool is_current(const stack *s, const void *depth, int most)
{
    if (s->depth != depth || s->most != most)
        return false;
    for (int i = 0; i < s->frames; i++)
        if (!holds(s->returns[i].place, s->returns[i].address))
            return false;
    return true;
}

static void note_return(stack *s, struct _Unwind_Context *frame)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    const uintptr_t *place = (const uintptr_t *)_Unwind_GetCFA(frame) - 1;
    if ((uintptr_t)place < (uintptr_t)s->depth || _Unwind_GetIP(frame) == 0)
        return;
    if (s->frames < MOST_KNOWN_FRAMES && holds(place, _Unwind_GetIP(frame))) {
        s->returns[s->frames].place = place;
        s->returns[s->frames].address = _Unwind_GetIP(frame);
    } else {
        s->depth = NULL;
    }
    s->frames++;
}

static _Unwind_Reason_Code visit_frame(struct _Unwind_Context *frame, void *data)
{
    stack *s = data;
    const uintptr_t address = _Unwind_GetIP(frame) - 1;
    const bool is_own = address >= (uintptr_t)lw_code_start && address < (uintptr_t)lw_code_end;
    lw_module *module = is_own ? NULL : lw_module_at(address);
    if (module && !module->is_hidden)
        s->callers.of[s->callers.count++] = (lw_caller){module, address - module->base};
    note_return(s, frame);
    return s->callers.count < s->most && s->frames < MOST_FRAMES ? _URC_NO_REASON
                                                                 : _URC_END_OF_STACK;
}

/* NULL if there is no memory. */
static stack_set *set_for(const void *depth)
{
    const bool is_stale = lw_forget_addresses_if_any_unloaded() || !known;
    if (!known)
        known = aligned_alloc(_Alignof(stack_set), SETS * sizeof *known);
    if (known && is_stale)
        memset(known, 0, SETS * sizeof *known);
    return known ? &known[(uintptr_t)depth % SETS] : NULL;
}

void lw_find_callers(lw_callers *callers, int most)
{
    const void *depth = __builtin_frame_address(0);
    pthread_mutex_lock(&mutex);
    stack_set *set = set_for(depth);
    stack *s = NULL;
    for (int i = 0; set && !s && i < STACKS_IN_SET; i++)
        s = is_current(&set->stacks[i], depth, most) ? &set->stacks[i] : NULL;
    if (set && !s) {
        s = &set->stacks[set->oldest++ % STACKS_IN_SET];
        *s = (stack){.depth = depth, .most = most};
        _Unwind_Backtrace(visit_frame, s);
    }
    *callers = s ? s->callers : (lw_callers){0};
    pthread_mutex_unlock(&mutex);
}

void lw_find_callers_at(lw_callers *callers, int most, const void *return_address)
{
    const uintptr_t address = (uintptr_t)return_address - 1;
    pthread_mutex_lock(&mutex);
    lw_module *module = lw_module_at(address);
    const bool is_in_program = module && module->is_program;
    if (is_in_program)
        callers->of[0] = (lw_caller){module, address - module->base};
    pthread_mutex_unlock(&mutex);
    callers->count = is_in_program;
    if (!is_in_program)
        lw_find_callers(callers, most);
}
