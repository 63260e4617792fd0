// SPDX-License-Identifier: BSD-3-Clause
#include "pmuctr/run/watch.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "common/events.h"
#include "pmuctr/run/signals.h"

/* How often to look for the end of a task that has no pidfd. */
#define GLANCE_SECONDS 0.01

/* A task's &pollfd.events once it has ended. */
#define ENDED 0

/* Places in &watch.waits. */
enum {
	SIGNALS,
	INPUT,
	TASKS
};

static void require_task(int id, bool whole_process)
{
	long long process = pc_sysfs_field("Tgid", "/proc/%d/status", id);

	if (process < 0)
		die("cannot find %s %d: No such process",
		    whole_process ? "process" : "thread", id);
	if (whole_process && process != id)
		die("%d is a thread of process %lld; give that to -p, or count the one thread with -t",
		    id, process);
}

void watch_input(struct watch *watch, int descriptor)
{
	watch->waits[INPUT] = (struct pollfd){ descriptor, POLLIN, 0 };
}

void prepare_watch(const struct numbers *pids, const struct numbers *tids,
		   int signals, struct watch *watch)
{
	bool processes = pids->count;
	const struct numbers *tasks = processes ? pids : tids;

	if (tasks->count && !pc_proc_is_ours())
		die("-p and -t need the /proc of this PID namespace; " PC_PROC_CURE);
	watch->tasks = tasks;
	watch->waits = allocate(TASKS + tasks->count, sizeof(*watch->waits));
	watch->waits[SIGNALS] = (struct pollfd){ signals, POLLIN, 0 };
	watch_input(watch, -1);
	for (int i = 0; i < tasks->count; i++) {
		struct pollfd *wait = &watch->waits[TASKS + i];

		require_task(tasks->items[i], processes);
		*wait = (struct pollfd){ -1, POLLIN, 0 };
		/* Threads have none, and a container may forbid the call. */
		if (processes)
			wait->fd = (int)syscall(SYS_pidfd_open, tasks->items[i],
						0);
	}
}

/* Returns whether any task is left, and brings @wake forward if need be. */
static bool look_at_tasks(struct watch *watch, double *wake)
{
	bool running = false;

	for (int i = 0; i < watch->tasks->count; i++) {
		struct pollfd *wait = &watch->waits[TASKS + i];

		if (wait->events == ENDED)
			continue;
		if (wait->fd < 0 ? task_has_ended(watch->tasks->items[i]) :
				   wait->revents) {
			if (wait->fd >= 0)
				close(wait->fd);
			*wait = (struct pollfd){ -1, ENDED, 0 };
			continue;
		}
		running = true;
		if (wait->fd < 0)
			*wake = fmin(*wake, seconds_now() + GLANCE_SECONDS);
	}
	return running;
}

static void sleep_until(struct watch *watch, int count, double wake)
{
	double seconds = fmin(fmax(wake - seconds_now(), 0), INT32_MAX);
	struct timespec time = { (time_t)seconds,
				 (long)(fmod(seconds, 1) * 1e9) };

	if (ppoll(watch->waits, count, &time, NULL) < 0 && errno != EINTR)
		die("cannot wait: %s", strerror(errno));
}

bool wait_until(struct watch *watch, struct child *child, double deadline)
{
	watch->waits[INPUT].revents = 0;
	for (;;) {
		double wake = deadline;

		watch->signal = take_signals(child ? child->pid : 0) ?:
					watch->signal;
		if (child)
			reap_children(child);
		if (child ? !child->pid : watch->signal)
			return false;
		if (!child && watch->tasks->count &&
		    !look_at_tasks(watch, &wake))
			return false;
		if (watch->waits[INPUT].revents || seconds_now() >= deadline)
			return true;
		sleep_until(watch, TASKS + (child ? 0 : watch->tasks->count),
			    wake);
	}
}
