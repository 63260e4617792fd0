// SPDX-License-Identifier: GPL-2.0
#include "worker.h"

#include <inttypes.h>
#include <libgen.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static char program[PATH_MAX];

static void *serve(void *argument)
{
	struct worker *worker = argument;

	worker->tid = gettid();
	for (;;) {
		gate_open(&worker->finished);
		gate_wait(&worker->begun);
		if (!worker->function)
			return NULL;
		worker->function(worker->argument);
	}
}

static struct worker *start(bool is_thread)
{
	struct worker *worker = shared_memory(sizeof(*worker));

	worker->is_thread = is_thread;
	gate_init(&worker->begun);
	gate_init(&worker->finished);
	if (is_thread) {
		MUST(!pthread_create(&worker->thread, NULL, serve, worker));
	} else if (!fork_child()) {
		serve(worker);
		_exit(0);
	}
	/* So that worker_finish() fails, and does not hang, if it dies. */
	if (!is_thread)
		close(worker->finished.ends[1]);
	worker_finish(worker);
	return worker;
}

struct worker *start_process(void)
{
	return start(false);
}

struct worker *start_thread(void)
{
	return start(true);
}

void worker_begin(struct worker *worker, job *function, uint64_t argument)
{
	worker->function = function;
	worker->argument = argument;
	gate_open(&worker->begun);
}

void worker_finish(struct worker *worker)
{
	gate_wait(&worker->finished);
}

void worker_call(struct worker *worker, job *function, uint64_t argument)
{
	worker_begin(worker, function, argument);
	worker_finish(worker);
}

void end_worker(struct worker *worker)
{
	worker_begin(worker, NULL, 0);
	if (!worker->is_thread) {
		MUST(wait_for_child(worker->tid) == 0);
		return;
	}
	MUST(!pthread_join(worker->thread, NULL));
	/* The join returns before the kernel is done with the thread. */
	while (!tgkill(getpid(), worker->tid, 0))
		sleep_ms(1);
}

void job_pin(uint64_t index)
{
	pin_to_cpu((int)index);
}

void job_become_user(uint64_t uid)
{
	become_user(uid);
}

void job_exec(uint64_t number)
{
	char argument[24];

	snprintf(argument, sizeof(argument), "%" PRIu64, number);
	MUST(!execl(program, program, argument, NULL));
}

char *program_path(const char *name)
{
	char self[PATH_MAX / 2] = "";

	MUST(readlink("/proc/self/exe", self, sizeof(self) - 1) > 0);
	snprintf(program, sizeof(program), "%s/programs/%s", dirname(self),
		 name);
	return program;
}
