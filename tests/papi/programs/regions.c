// SPDX-License-Identifier: GPL-2.0
/*
 * Takes the steps in its arguments, and prints each call that fails.
 *
 *   +NAME, -NAME, ?NAME  begin, end or read a region
 *   NUMBER               execute that many instructions
 *   =NUMBER,SEEN         fail unless SEEN is a right count of them
 *   fork ... exit        take these steps in a child, and wait for it
 *   thread ... exit      the same in a thread
 *   stop, ipc, shutdown, cd
 */
#include <papi.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tolerance.h"
#include "workloads.h"

/* Parsing the steps, and the calls of a few inner regions. */
#define STEP_OVERHEAD 4000

static int take_step(char *step)
{
	long long instructions;
	float real, cpu, ipc;

	switch (step[0]) {
	case '+':
		return PAPI_hl_region_begin(step + 1);
	case '-':
		return PAPI_hl_region_end(step + 1);
	case '?':
		return PAPI_hl_read(step + 1);
	case '0' ... '9':
		workload_spin(strtol(step, NULL, 10) / SPIN_INSTRUCTIONS);
		return PAPI_OK;
	case '=':
		instructions = strtoll(step + 1, &step, 10);
		exit(!count_matches(COUNT_INSTRUCTIONS, instructions,
				    STEP_OVERHEAD,
				    strtoll(step + 1, NULL, 10)));
	}
	if (!strcmp(step, "stop"))
		return PAPI_hl_stop();
	if (!strcmp(step, "ipc"))
		return PAPI_ipc(&real, &cpu, &instructions, &ipc);
	if (!strcmp(step, "cd"))
		return chdir("/");
	if (strcmp(step, "shutdown") != 0)
		abort();
	PAPI_shutdown();
	return PAPI_OK;
}

static void *take_steps(void *steps)
{
	for (char **step = steps; *step && strcmp(*step, "exit") != 0; step++) {
		pthread_t thread;
		int error;

		if (!strcmp(*step, "fork")) {
			if (!fork()) {
				take_steps(step + 1);
				exit(0);
			}
			wait(NULL);
		} else if (!strcmp(*step, "thread")) {
			pthread_create(&thread, NULL, take_steps, step + 1);
			pthread_join(thread, NULL);
		} else {
			error = take_step(*step);
			if (error)
				dprintf(STDOUT_FILENO, "%s=%d ", *step, error);
			continue;
		}
		while (strcmp(*step, "exit") != 0)
			step++;
	}
	return NULL;
}

int main(int argc, char **argv)
{
	take_steps(argv + 1);
	return 0;
}
