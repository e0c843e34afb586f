#include "forms.h"

#include "completion.h"

Form pick_form(Player *p)
{
    const char *const names[FORMS] = {"blocking", "non-blocking", "persistent"};
    const Form form = (Form)pick(p, FORMS);
    note(p, "%s", names[form]);
    return IS_REFERENCE ? BLOCKING : form;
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
