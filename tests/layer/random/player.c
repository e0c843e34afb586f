#include "player.h"

#include <stdarg.h>
#include <unistd.h>

#include "random.h"

enum { GREATEST_DEPTH = 3, STEPS_OF_A_VISIT = 4 };

int pick(Player *p, int limit)
{
    return draw(&p->seed, limit);
}

int pick_for(const Player *p, int first, int second, int limit)
{
    uint64_t seed = mix(mix(p->seed, first), second);
    return draw(&seed, limit);
}

void note(const Player *p, const char *format, ...)
{
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    fprintf(p->transcript->file, "%*s%s\n", 2 * p->depth, "", text);
}

static void take_one_of(Player *p, const Step steps[])
{
    int n = 1;
    while (steps[n].name)
        n++;
    const Step *step = &steps[pick(p, n)];
    note(p, "step %s", step->name);
    /* After a crash or a hang, the last line names the step. */
    fflush(p->transcript->file);
    /* One process is always late, so it seldom waits. */
    if (!IS_REFERENCE && rank == 1)
        usleep(100);
    p->depth++;
    step->take(p);
    p->depth--;
}

void take_steps(Player *p, int n)
{
    /* A list that stands twice is drawn twice as often. The last ones make communicators. */
    const Step *const lists[] = {
        collective_steps, collective_steps, reduction_steps,   reduction_steps, message_steps,
        message_steps,    question_steps,   constructor_steps, topology_steps,  real_steps};
    const int choices = LENGTH(lists) - (p->depth < GREATEST_DEPTH ? 0 : 3);
    for (int i = 0; i < n; i++)
        take_one_of(p, lists[pick(p, choices)]);
}

void interlude(Player *p)
{
    if (p->depth <= GREATEST_DEPTH && pick(p, 2))
        take_one_of(p, pick(p, 2) ? collective_steps : reduction_steps);
}

void visit(const Player *parent, MPI_Comm comm, int color)
{
    if (comm == MPI_COMM_NULL) {
        note(parent, "no member");
        return;
    }
    if (given_credit() == 0)
        expect_light(comm);
    parent->transcript->light++;
    Player p = {comm,
                rank_in(comm),
                size_of(comm),
                parent->depth,
                mix(parent->seed, color),
                parent->transcript};
    note(&p, "rank %d of %d", p.rank, p.size);
    take_steps(&p, STEPS_OF_A_VISIT);
    MPI_Comm_free(&comm);
    /* Otherwise a small credit would be gone for good after the first few communicators. */
    if (parent->depth == 1)
        refill_credit();
}
