/* The table or CSV on stdout, and progress on stderr. Only the process that speaks calls these. */
#ifndef BENCH_REPORT_H
#define BENCH_REPORT_H

#include "measure.h"
#include "options.h"

void report_heading(const struct options *options);
void report_progress(const struct options *options, const struct trial *trial, bool possible);
void report_figures(const struct options *options, const struct trial *trial,
                    const struct figures *figures);

void report_counters(const struct options *options, const struct trial *trial,
                     const struct figures *figures);

/* Name each side whose result was wrong, and return whether both were right. */
bool report_verdict(const struct trial *trial, const struct figures *figures);

#endif
