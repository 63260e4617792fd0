/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef TOOLS_STATISTICS_H
#define TOOLS_STATISTICS_H

/* A running account of samples. All zeroes is the empty one. */
struct statistics {
	long count;
	double min;
	double max;
	double mean;
	double squares; /* the sum of squared distances from the mean */
};

void statistics_add(struct statistics *statistics, double sample);

/* The sample standard deviation; 0 for fewer than two samples. */
double statistics_deviation(const struct statistics *statistics);

#endif
