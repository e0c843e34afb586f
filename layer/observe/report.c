#define _POSIX_C_SOURCE 200809L
#include "observe/report.h"

#include "base/error.h"
#include "observe/objects.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* "" for standard error. */
static char report_path[PATH_MAX];
static int own_rank;

static void add_job_id(lw_text path)
{
    static const char *const variables[] = {"SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID", "FLUX_JOB_ID",
                                            "JOB_ID"};
    const char *id = NULL;
    for (size_t i = 0; i < sizeof variables / sizeof *variables && !(id && *id); i++)
        id = getenv(variables[i]);
    if (!id || !*id)
        lw_add_text(path, "%ld", (long)getpid());
    for (; id && *id; id++)
        lw_add_text(path, "%c", *id == '/' ? '_' : *id);
}

static void expand_path(lw_text path, const char *pattern)
{
    for (const char *c = pattern; *c; c++) {
        const bool is_code = c[0] == '%' && c[1] && strchr("jp%", c[1]);
        c += is_code;
        if (is_code && *c == 'j')
            add_job_id(path);
        else if (is_code && *c == 'p')
            lw_add_text(path, "%ld", (long)getpid());
        else
            lw_add_text(path, "%c", *c);
    }
}

/* Processes that abort add to the file, so it must not hold an earlier job's report. */
void start_report(moment began, const char *path, MPI_Comm all)
{
    real_Comm_rank(all, &own_rank);
    if (own_rank == 0 && path) {
        expand_path(lw_empty_text(report_path, sizeof report_path), path);
        (void)!truncate(report_path, 0);
    }
    real_Bcast(report_path, sizeof report_path, MPI_CHAR, 0, all);
    before_stop = write_last_report;
    start_counting(began);
}

typedef struct {
    int64_t figures[FIGURES];
    int64_t unfreed;
    lw_site_list lists[LW_SITE_COUNTS];
} report;

static void print_list(FILE *file, const lw_site_list *list, int most)
{
    for (int i = 0; i < list->length && i < most; i++)
        fprintf(file, "  %ld %s\n", list->lines[i].count, list->lines[i].text);
    if (list->length > most)
        fprintf(file, "  and others, with at most %ld each\n", list->lines[most].count);
}

static void print(FILE *file, const report *r)
{
    enum { MOST_LEAKS = 10, MOST_MAKERS = 5 };
    print_figures(file, r->figures);
    fprintf(file, "never freed: %lld\n", (long long)r->unfreed);
    print_list(file, &r->lists[LW_ALIVE], MOST_LEAKS);
    fputs("made most often:\n", file);
    print_list(file, &r->lists[LW_MADE], MOST_MAKERS);
}

static bool write_to_path(const char *text, size_t bytes, int how)
{
    const int file = open(report_path, O_WRONLY | O_CREAT | how, 0666);
    const bool is_written = file >= 0 && write(file, text, bytes) == (ssize_t)bytes;
    if (file >= 0 && close(file) == 0 && is_written)
        return true;
    fprintf(stderr, "lwgrp: cannot write the report to %s: %s. It follows here.\n", report_path,
            strerror(errno));
    return false;
}

/* It is written at once, so that the reports of several processes do not mix. `function` is NULL in
 * that of the whole job. */
static void deliver(const report *r, const char *function)
{
    char *text = NULL;
    size_t bytes = 0;
    FILE *memory = open_memstream(&text, &bytes);
    if (!memory)
        return;
    if (function)
        fprintf(memory, "report of process %d alone: written in %s\n", own_rank, function);
    print(memory, r);
    fclose(memory);
    if (!*report_path || !write_to_path(text, bytes, function ? O_APPEND : O_TRUNC))
        fwrite(text, 1, bytes, stderr);
    free(text);
}

void write_own_report(const char *function)
{
    static atomic_bool is_written;
    static report r;
    if (!report_is_on || atomic_exchange(&is_written, true))
        return;
    read_figures(r.figures);
    r.unfreed = count_unfreed();
    for (lw_site_count by = 0; by < LW_SITE_COUNTS; by++)
        lw_list_sites(by, &r.lists[by]);
    deliver(&r, function);
}

/* The program may have been in malloc, if it aborts from a signal handler. */
void write_last_report(const char *function)
{
    enum { MOST_SECONDS = 120 };
    if (report_is_on)
        alarm(MOST_SECONDS);
    write_own_report(function);
}

/* What one process tells all the others. */
typedef struct {
    uint64_t keys[LW_MOST_LISTED];
    long counts[LW_MOST_LISTED];
    lw_site_list list;
} named_sites;

static bool has_been_told(const named_sites *told, const lw_site *site, lw_site_count by)
{
    for (int i = 0; i < LW_MOST_LISTED; i++)
        if (told->keys[i] == site->key && told->counts[i] >= site->counts[by])
            return true;
    return false;
}

/* Naming reads debug information, which thousands of processes should not do at once. So in each
 * round only one names its sites: the one with the highest counts that nobody has told yet. */
static void list_sites_of_all(lw_site_count by, MPI_Comm all, lw_site_list *list)
{
    enum { MOST_ROUNDS = 8 };
    static named_sites told;
    const lw_site *untold[LW_MOST_LISTED] = {NULL};
    const int length = lw_rank_sites(by, untold);
    for (int round = 0; round < MOST_ROUNDS; round++) {
        struct {
            long count;
            int rank;
        } most = {0, own_rank};
        for (int i = 0; i < length; i++)
            most.count += untold[i] ? untold[i]->counts[by] : 0;
        real_Allreduce(MPI_IN_PLACE, &most, 1, MPI_LONG_INT, MPI_MAXLOC, all);
        if (most.count == 0)
            return;
        if (most.rank == own_rank)
            lw_list_sites(by, &told.list);
        for (int i = 0; i < LW_MOST_LISTED; i++) {
            told.keys[i] = untold[i] ? untold[i]->key : 0;
            told.counts[i] = untold[i] ? untold[i]->counts[by] : 0;
        }
        real_Bcast(&told, sizeof told, MPI_BYTE, most.rank, all);
        lw_merge_site_lists(list, &told.list);
        for (int i = 0; i < length; i++)
            if (untold[i] && has_been_told(&told, untold[i], by))
                untold[i] = NULL;
    }
}

void write_report(MPI_Comm all)
{
    static report r;
    read_figures(r.figures);
    r.unfreed = count_unfreed();
    report_is_on = false;
    real_Allreduce(MPI_IN_PLACE, r.figures, FIGURES, MPI_INT64_T, MPI_MAX, all);
    real_Allreduce(MPI_IN_PLACE, &r.unfreed, 1, MPI_INT64_T, MPI_MAX, all);
    for (lw_site_count by = 0; by < LW_SITE_COUNTS; by++)
        list_sites_of_all(by, all, &r.lists[by]);
    if (own_rank == 0)
        deliver(&r, NULL);
}
