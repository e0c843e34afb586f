#include "options.h"

#include "catalog.h"
#include "support.h"

#include <ctype.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "Usage: mpiexec -n RANKS lwgrp-bench [OPTION]...\n"
    "Time lwgrp's calls beside the MPI library's own, in turns on the same members, and check\n"
    "both results. Times mean something only with a core for each rank. A LIST has commas.\n"
    "\n"
    "  --calls LIST       calls, or the families splits, lifetimes, collectives, nonblocking, "
    "live,\n"
    "                     messages, patterns, holes, pending, sparse, indexing and progress\n"
    "                     (default: splits,collectives)\n"
    "  --algorithms LIST  auto (the default), names to force, or all\n"
    "  --list             print the calls and their algorithms\n"
    "  --sizes LIST       bytes, as in 8,64K,1M; FROM:TO doubles (default: 8:4M). A size is the\n"
    "                     whole buffer's: a block is size / RANKS, and at least one double\n"
    "  --timing WORD      single, back-to-back or both (the default; single under SimGrid). It\n"
    "                     applies to barrier, split_allreduce and sizes up to 16 KiB. All other\n"
    "                     cases are timed singly\n"
    "  --groups LIST      whole: the private root of the job (the default)\n"
    "                     split: split from it, in the same order and with no index\n"
    "                     apart: the same, in a family without the sleepers of --awake\n"
    "                     permuted: a split in random order\n"
    "                     indexed: the same, after lwgrp_comm_index\n"
    "  --colors N         how many colours or strings a split draws from (default: 2)\n"
    "  --live N           how many groups the live calls keep at once (default: 1000000)\n"
    "  --repetitions N    default: 10 to 400, by size; 30 back to back; 1 for live calls and\n"
    "                     under SimGrid\n"
    "  --root RANK        of the calls that have one (default: 0)\n"
    "  --awake N          time only the first N ranks, while the others of their family sleep\n"
    "  --counters         print lwgrp_counter's figures for one call in place of the times: each\n"
    "                     over all members, and then for the member with the most\n"
    "  --no-peer          time lwgrp alone\n"
    "  --flat             also time each collective with levels=1, as the algorithm \"flat\"\n"
    "  --cold             leave out the one long call that a group makes before any is timed\n"
    "  --threads          run under MPI_THREAD_MULTIPLE, which the progress family needs\n"
    "  --csv              print CSV instead of a table\n"
    "  --label TEXT       what to call the MPI library in the output\n"
    "  --placement TEXT   what to call the placement of ranks on nodes in the output\n"
    "  --quiet            print no progress on stderr\n"
    "  --help             print this\n"
    "\n"
    "A time is the median of the slowest member's, and a group's includes its free. Each call\n"
    "gets newly written input, and its result is read and checked; neither is timed. A single\n"
    "call starts after a barrier. Back to back, 8 to 64 calls run between two readings of the\n"
    "clock, each on its own buffers. The ratio is lwgrp's time over the peer's. The peer of\n"
    "iallreduce is lwgrp's own blocking call, and create always works on all ranks awake.\n"
    "\n"
    "Messages go between ranks 0 and 1, 2 and 3, and so on, and a pingpong is a round trip. The\n"
    "backlog is a pingpong behind 100,000 unreceived messages of other groups. In the sparse\n"
    "family each member names 6 random ranks, with 64 bytes for each; use a permuted group. The\n"
    "overlap is an iallreduce across a sleep of equal length, so 0.5 is the best ratio. The two\n"
    "idle calls give the CPU time, not the wall time, of a process that sleeps for 20 ms.\n"
    "The pending family waits for 8,000 sends and receives of 9,000 bytes, and times a pingpong\n"
    "beside 1,000 requests of one kind that cannot finish.\n"
    "\n"
    "The other columns are lwgrp's, for the member with the most: messages and bytes sent, the\n"
    "peak of heap and stack in the call, and the bytes that stay after it, with a new group's\n"
    "handle. The live calls give all figures per group. Only MPI sends are counted, and the\n"
    "stack is measured only at those sends. For traffic through shared memory use --counters,\n"
    "or send it all through MPI with LWGRP_TUNE=shared=0.\n"
    "\n"
    "LWGRP_TUNE moves the library's thresholds. The exit status is 1 if a result was wrong.\n";

enum { LARGEST_SIZE = 1 << 30, LARGEST_NUMBER = 100000000 };

static int parse_between(const char *option, const char *text, int least, int most)
{
    char *end;
    const long value = strtol(text, &end, 10);
    if (*end || !*text || value < least || value > most)
        refuse("--%s is '%s', but must be a whole number from %d to %d", option, text, least, most);
    return (int)value;
}

static int parse_number(const char *option, const char *text)
{
    return parse_between(option, text, 1, LARGEST_NUMBER);
}

static int all_ranks(void)
{
    int ranks;
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    return ranks;
}

static const char *parse_label(const char *option, const char *text)
{
    if (text[strcspn(text, ",\"\r\n")] || !*text)
        refuse("--%s is '%s', but must be some text without commas or quotes", option, text);
    return text;
}

/* Read one size and step past it; 0 if there is none. */
static size_t read_size(const char **text)
{
    if (!isdigit((unsigned char)**text))
        return 0;
    char *end;
    const unsigned long long number = strtoull(*text, &end, 10);
    const char *const units = "KMG", *unit = *end ? strchr(units, toupper(*end)) : NULL;
    const int shift = unit ? 10 * (int)(unit - units + 1) : 0;
    *text = unit ? end + 1 : end;
    if (number > (unsigned)LARGEST_SIZE >> shift)
        return 0;
    return (size_t)number << shift;
}

static void parse_sizes(const char *list, struct options *options)
{
    const char *text = list;
    options->size_count = 0;
    do {
        const size_t first = read_size(&text);
        size_t last = first;
        if (*text == ':') {
            text++;
            last = read_size(&text);
        }
        if (first == 0 || first % sizeof(double) || last < first || (*text && *text != ','))
            refuse("--sizes is '%s', but must list multiples of 8 bytes from 8 to 1G, or rising "
                   "ranges of them, as in 8,64K:1M",
                   list);
        for (size_t size = first; size <= last; size *= 2) {
            if (options->size_count == MOST_SIZES)
                refuse("--sizes gives more than %d sizes", MOST_SIZES);
            options->sizes[options->size_count++] = size;
        }
    } while (*text++);
}

static void parse_timing(const char *word, struct options *options)
{
    for (int timing = 0; timing < TIMINGS; timing++)
        options->timings[timing] = !strcmp(word, "both") || !strcmp(word, timing_names[timing]);
    if (!options->timings[SINGLE] && !options->timings[BACK_TO_BACK])
        refuse("--timing is '%s', but must be single, back-to-back or both", word);
}

static bool is_group(const char *word, const struct options *options)
{
    (void)options;
    for (int layout = 0; layout < LAYOUTS; layout++)
        if (strcmp(word, layout_names[layout]) == 0)
            return true;
    return false;
}

/* Whether the lists select any algorithm of any call. */
static bool selects_any(const char *calls, const char *algorithms)
{
    for (int f = 0; f < FAMILIES; f++)
        for (size_t c = 0; c < families[f]->length; c++) {
            const struct call *call = &families[f]->calls[c];
            for (int a = 0; call_selected(calls, families[f], call) && algorithm_of(call, a); a++)
                if (algorithm_selected(algorithms, algorithm_of(call, a)))
                    return true;
        }
    return false;
}

static bool is_call(const char *word, const struct options *options)
{
    (void)options;
    return selects_any(word, "all");
}

static bool is_algorithm(const char *word, const struct options *options)
{
    return selects_any(options->calls, word);
}

static void check_list(const char *list, bool (*valid)(const char *, const struct options *),
                       const struct options *options, const char *complaint)
{
    do {
        char word[64];
        const size_t length = strcspn(list, ",");
        snprintf(word, sizeof word, "%.*s", (int)length, list);
        if (!valid(word, options))
            refuse("'%s' %s", word, complaint);
        list += length;
    } while (*list++);
}

static _Noreturn void answer(void (*print)(void))
{
    if (speaks())
        print();
    MPI_Finalize();
    exit(EXIT_SUCCESS);
}

static void print_usage(void)
{
    fputs(usage, stdout);
}

static void apply(int letter, const char *word, struct options *options)
{
    switch (letter) {
    case 'c':
        options->calls = optarg;
        break;
    case 'a':
        options->algorithms = optarg;
        break;
    case 'g':
        options->groups = optarg;
        break;
    case 's':
        parse_sizes(optarg, options);
        break;
    case 't':
        parse_timing(optarg, options);
        break;
    case 'k':
        options->colors = parse_number("colors", optarg);
        break;
    case 'v':
        options->live = parse_number("live", optarg);
        break;
    case 'r':
        options->repetitions = parse_number("repetitions", optarg);
        break;
    case 'b':
        options->label = parse_label("label", optarg);
        break;
    case 'p':
        options->placement = parse_label("placement", optarg);
        break;
    case 'o':
        options->root = parse_between("root", optarg, 0, all_ranks() - 1);
        break;
    case 'w':
        options->awake = parse_between("awake", optarg, 1, all_ranks());
        break;
    case 'u':
        options->counters = true;
        break;
    case 'f':
        options->with_flat = true;
        break;
    case 'd':
        options->cold = true;
        break;
    case 'm':
        break;
    case 'n':
        options->with_peer = false;
        break;
    case 'x':
        options->csv = true;
        break;
    case 'q':
        options->quiet = true;
        break;
    case 'l':
        answer(print_catalog);
    case 'h':
        answer(print_usage);
    case ':':
        refuse("%s needs a value; see --help", word);
    default:
        refuse("'%s' is not an option; see --help", word);
    }
}

int thread_level_wanted(int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        if (strcmp(argv[i], "--threads") == 0)
            return MPI_THREAD_MULTIPLE;
    return MPI_THREAD_SINGLE;
}

static void check_thread_level(const char *calls)
{
    int level;
    MPI_Query_thread(&level);
    for (size_t c = 0; c < progress.length && level != MPI_THREAD_MULTIPLE; c++)
        if (call_selected(calls, &progress, &progress.calls[c]))
            refuse("'%s' needs --threads, and an MPI library that has MPI_THREAD_MULTIPLE",
                   progress.calls[c].name);
}

void parse_options(int argc, char **argv, struct options *options)
{
    static const struct option known[] = {
        {"calls", required_argument, NULL, 'c'},  {"algorithms", required_argument, NULL, 'a'},
        {"groups", required_argument, NULL, 'g'}, {"sizes", required_argument, NULL, 's'},
        {"timing", required_argument, NULL, 't'}, {"colors", required_argument, NULL, 'k'},
        {"live", required_argument, NULL, 'v'},   {"repetitions", required_argument, NULL, 'r'},
        {"label", required_argument, NULL, 'b'},  {"placement", required_argument, NULL, 'p'},
        {"root", required_argument, NULL, 'o'},   {"flat", no_argument, NULL, 'f'},
        {"cold", no_argument, NULL, 'd'},         {"no-peer", no_argument, NULL, 'n'},
        {"threads", no_argument, NULL, 'm'},      {"csv", no_argument, NULL, 'x'},
        {"quiet", no_argument, NULL, 'q'},        {"list", no_argument, NULL, 'l'},
        {"help", no_argument, NULL, 'h'},         {"awake", required_argument, NULL, 'w'},
        {"counters", no_argument, NULL, 'u'},     {0},
    };
    *options = (struct options){.calls = "splits,collectives",
                                .algorithms = "auto",
                                .groups = "whole",
                                .placement = "",
                                .colors = 2,
                                .live = 1000000,
                                .awake = all_ranks(),
                                .timings = {[SINGLE] = true, [BACK_TO_BACK] = !SIMULATED},
                                .with_peer = true};
    parse_sizes("8:4M", options);

    /* With "-", a word that is no option comes back in its turn, as letter 1. */
    for (int next = 1, letter; (letter = getopt_long(argc, argv, "-:h", known, NULL)) != -1;
         next = optind)
        apply(letter, argv[next], options);
    if (optind < argc)
        apply('?', argv[optind], options);

    if (options->root >= options->awake)
        refuse("--root is %d, but only the first %d ranks are awake", options->root,
               options->awake);
    check_list(options->groups, is_group, options,
               "in --groups is not whole, split, apart, permuted or indexed");
    check_list(options->calls, is_call, options, "in --calls is no call or family; see --list");
    check_list(options->algorithms, is_algorithm, options,
               "in --algorithms belongs to none of the chosen calls; see --list");
    check_thread_level(options->calls);
    if (options->counters) {
        parse_timing("single", options);
        options->with_peer = false;
        options->repetitions = 1;
    }
}
