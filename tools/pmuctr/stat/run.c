// SPDX-License-Identifier: BSD-3-Clause
/* The course of a measurement: its runs, their intervals, and its end. */
#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "common/events.h"
#include "pmuctr/stat/child.h"
#include "pmuctr/stat/counters.h"

enum {
	SIGNALS,
	TIMER,
	FIRST_PROCESS
};

struct session {
	const struct request *request;
	struct plan plan;
	struct report report;
	/* The signals, the timer, then each process whose end we await. */
	struct pollfd *waits;
	int process_count;
};

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec + time.tv_nsec / 1e9;
}

/* An earlier report stays in the file until there is one to replace it. */
static FILE *open_output(const char *path)
{
	FILE *file;

	if (!path)
		return stderr;
	if (!strcmp(path, "-"))
		return stdout;
	file = fopen(path, "ae");
	if (!file)
		die("cannot write %s: %s", path, strerror(errno));
	return file;
}

static bool same_file(int a, int b)
{
	struct stat first, second;

	return !fstat(a, &first) && !fstat(b, &second) &&
	       first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

static void drop_earlier_report(FILE *file, const char *path)
{
	int descriptor = fileno(file);

	/* The command writes to these too. */
	if (same_file(descriptor, STDOUT_FILENO) ||
	    same_file(descriptor, STDERR_FILENO))
		return;
	/* A pipe or a device gives EINVAL, and holds no earlier report. */
	if (ftruncate(descriptor, 0) && errno != EINVAL)
		die("cannot empty %s: %s", path, strerror(errno));
}

static void publish(struct session *session)
{
	struct report *report = &session->report;

	if (report->first && session->request->output)
		drop_earlier_report(report->out, session->request->output);
	session->request->write(report);
	fflush(report->out);
	report->first = false;
	clear_report(report);
}

static int watch_process(int pid)
{
	int descriptor = syscall(SYS_pidfd_open, pid, 0);

	if (descriptor >= 0)
		return descriptor;
	if (errno == EINVAL || errno == ENOENT)
		die("%d is a thread, not a process; -p counts all threads of a process",
		    pid);
	die("cannot find process %d: %s", pid, strerror(errno));
}

static int start_timer(long milliseconds)
{
	struct timespec period = { milliseconds / 1000,
				   milliseconds % 1000 * 1000000 };
	int timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC);

	if (timer < 0 ||
	    timerfd_settime(timer, 0, &(struct itimerspec){ period, period },
			    NULL))
		die("cannot start a timer: %s", strerror(errno));
	return timer;
}

/* Returns true at the end of an interval, false at the end of the run. */
static bool wait_for_interval(struct session *session,
			      const struct child *child)
{
	struct pollfd *waits = session->waits;
	int count = FIRST_PROCESS + session->process_count;
	uint64_t ticks;

	for (;;) {
		bool running = false;

		if (poll(waits, count, -1) < 0 && errno != EINTR)
			die("cannot wait: %s", strerror(errno));
		/* A command may survive the signal, and is counted on. */
		if (take_signal(waits[SIGNALS].fd, child)) {
			session->report.interrupted = true;
			if (!child)
				return false;
		}
		for (int i = FIRST_PROCESS; i < count; i++) {
			if (waits[i].revents) {
				close(waits[i].fd);
				waits[i].fd = -1;
			}
			running |= waits[i].fd >= 0;
		}
		if (!running && session->process_count)
			return false;
		if (waits[TIMER].revents &&
		    read(waits[TIMER].fd, &ticks, sizeof(ticks)) > 0)
			return true;
	}
}

/* @is_repeat: there are whole runs already, which a broken one would spoil. */
static void run_once(struct session *session, int pass, bool is_repeat)
{
	const struct request *request = session->request;
	struct counters counters = { .request = request,
				     .plan = &session->plan,
				     .pass = pass };
	struct report *report = &session->report;
	struct child child = {};
	double start;
	bool more;

	if (request->command) {
		child = prepare_child(request);
		session->waits[FIRST_PROCESS].fd = watch_process(child.pid);
	}
	start_counters(&counters, child.pid);
	start = now();
	if (request->interval_ms)
		session->waits[TIMER].fd = start_timer(request->interval_ms);
	if (request->command)
		release_child(request, &child);

	report->time = 0;
	do {
		double previous = report->time;

		more = wait_for_interval(session, child.pid ? &child : NULL);
		if (is_repeat && report->interrupted)
			break;
		report->time = now() - start;
		statistics_add(&report->elapsed, report->time - previous);
		collect_counts(&counters, report);
		if (more)
			publish(session);
	} while (more);

	stop_counters(&counters);
	if (request->command)
		report->status = reap_child(&child) ?: report->status;
}

static void prepare_waits(struct session *session, int signals)
{
	const struct request *request = session->request;
	int count = FIRST_PROCESS + request->pids.count + 1;

	session->waits = allocate(count, sizeof(*session->waits));
	for (int i = 0; i < count; i++)
		session->waits[i] =
			(struct pollfd){ .fd = -1, .events = POLLIN };
	session->waits[SIGNALS].fd = signals;
	session->process_count = request->command ? 1 : request->pids.count;
	for (int i = 0; i < request->pids.count; i++) {
		int process = watch_process(request->pids.items[i]);

		if (request->command)
			close(process);
		else
			session->waits[FIRST_PROCESS + i].fd = process;
	}
}

int run_request(const struct request *request)
{
	static struct session session;
	struct report *report = &session.report;
	int signals = hold_signals();

	session.request = request;
	start_counting_library();
	make_plan(request, &session.plan);
	prepare_waits(&session, signals);
	*report = (struct report){ .out = open_output(request->output),
				   .request = request,
				   .plan = &session.plan,
				   .first = true };

	for (int repeat = 0; repeat < request->repeats; repeat++)
		for (int pass = 0;
		     pass < session.plan.pass_count && !report->interrupted;
		     pass++)
			run_once(&session, pass, repeat > 0);
	report->last = true;
	publish(&session);
	if (report->out != stdout && report->out != stderr)
		close_output(report->out, request->output);
	follow_child_in_death(report->status);
	return report->status;
}
