/* SPDX-License-Identifier: GPL-2.0 */
/* Another thread or process that sleeps until it is given something to call. */
#ifndef KMOD_WORKER_H
#define KMOD_WORKER_H

#include <limits.h>
#include <pthread.h>
#include <stdint.h>

#include "tasks.h"

typedef void job(uint64_t argument);

struct worker {
	pid_t tid;
	bool is_thread;
	pthread_t thread;
	struct gate begun, finished;
	job *function;
	uint64_t argument;
};

/* It starts with the caller's CPUs, credentials and descriptors. */
struct worker *start_process(void);
struct worker *start_thread(void);

void worker_begin(struct worker *worker, job *function, uint64_t argument);
void worker_finish(struct worker *worker);
void worker_call(struct worker *worker, job *function, uint64_t argument);
/* Lets it exit, and waits until it is gone. */
void end_worker(struct worker *worker);

job job_pin, job_become_user;
/* Executes the program whose path was last made by program_path(). */
job job_exec;

/* The path of tests/kmod/programs/@name, in one static buffer. */
char *program_path(const char *name);

#endif
