// SPDX-License-Identifier: BSD-3-Clause
/*
 * An ordinary PAPI program, with nothing of pmuctr in it: it counts the
 * instructions and cycles that it takes to add up vectors of several lengths.
 *
 *	cc -O2 count.c -Wl,-z,now -lpapi
 */
#include <stdio.h>
#include <stdlib.h>

#include <papi.h>

#define LONGEST 1000000

static volatile long vector[LONGEST];
static volatile long result;

static void check(int status, const char *what)
{
	if (status < PAPI_OK) {
		fprintf(stderr, "%s: %s\n", what, PAPI_strerror(status));
		exit(EXIT_FAILURE);
	}
}

static long sum(int length)
{
	long total = 0;

	for (int i = 0; i < length; i++)
		total += vector[i];
	return total;
}

int main(void)
{
	int set = PAPI_NULL;

	check(PAPI_library_init(PAPI_VER_CURRENT), "PAPI_library_init");
	check(PAPI_create_eventset(&set), "PAPI_create_eventset");
	check(PAPI_add_event(set, PAPI_TOT_INS), "PAPI_TOT_INS");
	check(PAPI_add_event(set, PAPI_TOT_CYC), "PAPI_TOT_CYC");

	printf("%10s %14s %14s\n", "elements", "PAPI_TOT_INS", "PAPI_TOT_CYC");
	for (int length = 1; length <= LONGEST; length *= 10) {
		long long counts[2];

		check(PAPI_start(set), "PAPI_start");
		result = sum(length);
		check(PAPI_stop(set, counts), "PAPI_stop");
		printf("%10d %14lld %14lld\n", length, counts[0], counts[1]);
	}

	PAPI_shutdown();
	return EXIT_SUCCESS;
}
