#include "forms.h"

#include <stdlib.h>
#include <string.h>

#include "completion.h"

bool may_be_mpis(const Player *p)
{
    const char *rules = getenv("LWGRP_COLLECTIVES");
    return !is_light(p->comm) && !(rules && strcmp(rules, "lwgrp") == 0);
}

/* Some of Open MPI's make a later call hang, and MPICH's MPI_Iallgatherv gives wrong data. */
static bool fails_without_blocking(const char *collective)
{
    if (OPEN_MPI_RELEASE)
        return strcmp(collective, "allreduce") != 0 && strcmp(collective, "barrier") != 0;
    return strcmp(collective, "allgatherv") == 0;
}

Form pick_form(Player *p, const char *collective)
{
    const char *const names[FORMS] = {"blocking", "non-blocking", "persistent"};
    const Form form = (Form)pick(p, FORMS);
    note(p, "%s", names[form]);
    if (IS_REFERENCE || (may_be_mpis(p) && fails_without_blocking(collective)))
        return BLOCKING;
    /* Several of MPICH's persistent collectives crash or hang. */
    return form == PERSISTENT && !OPEN_MPI_RELEASE && may_be_mpis(p) ? NONBLOCKING : form;
}

void finish(Player *p, int n, MPI_Request requests[])
{
    MPI_Status statuses[MOST_REQUESTS];
    interlude(p);
    const Completion how = (Completion)pick_for(p, 0, p->rank, COMPLETIONS);
    expect_eq(complete_all(how, n, requests, statuses), MPI_SUCCESS);
    for (int i = 0; i < n; i++)
        if (requests[i] != MPI_REQUEST_NULL)
            MPI_Request_free(&requests[i]);
}
