/* SPDX-License-Identifier: BSD-3-Clause */
/* perf's names for our metrics and groups, and for what follows from a metric. */
#ifndef TOOLS_STAT_METRIC_NAMES_H
#define TOOLS_STAT_METRIC_NAMES_H

#include <stdbool.h>

struct alias {
	const char *names;
	const char *metric;
	double (*convert)(double value);
	const char *unit; /* after that */
	bool differs; /* perf has another formula, so ours keeps its own name */
};

/* NULL if @name is none. */
const struct alias *find_metric_alias(const char *name);

/* Or @name itself. @first_level leaves out the metrics within others. */
const char *our_group_name(const char *name, bool *first_level);

#endif
