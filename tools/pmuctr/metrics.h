/* SPDX-License-Identifier: BSD-3-Clause */
/* The metric groups, which scripts/gen-metrics compiles from presets/metrics. */
#ifndef TOOLS_METRICS_H
#define TOOLS_METRICS_H

#define MAX_OPERANDS 8

struct group {
	const char *name;
	const char *description;
	const char *const *events; /* to count where they exist; NULL ends them */
};

struct metric {
	const struct group *group;
	/* Several may have one name: the first that can be computed serves. */
	const char *name;
	const char *unit;
	const char *formula;
	const char *operands[MAX_OPERANDS + 1]; /* events, ended by NULL */
	double (*compute)(const double *operands, double seconds);
};

/* An entry with no name ends each. */
extern const struct group groups[];
extern const struct metric metrics[];

#endif
