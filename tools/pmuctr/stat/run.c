// SPDX-License-Identifier: BSD-3-Clause
/* The course of a measurement: its runs, their intervals, and its end. */
#include <math.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/events.h"
#include "pmuctr/stat/counters.h"
#include "pmuctr/stat/destination.h"
#include "pmuctr/run/signals.h"
#include "pmuctr/run/watch.h"
#include "pmuctr/run/witness.h"

struct measurement {
	const struct request *request;
	struct plan plan;
	struct report report;
	struct destination destination;
	struct watch watch;
	bool *pass_failed;
};

/* One run of the command, or the only stretch of counting without one. */
struct run {
	struct counters counters;
	struct child *child; /* or NULL */
	bool is_repeat; /* there are whole runs, which a broken one would spoil */
	bool in_report;
	bool cut_off; /* by --timeout or --interval-count */
};

/* The report is put together in memory, so that it goes out whole. */
static void publish(struct measurement *m)
{
	static void (*const writers[])(const struct report *report) = {
		[TABLE] = write_table_report,
		[JSON] = write_json_report,
		[CSV] = write_csv_report,
		[PERF_FIELDS] = write_perf_report,
		[PERF_JSON] = write_perf_report,
	};
	struct report *report = &m->report;
	char *text;
	size_t size;

	if (!m->request->quiet) {
		report->on_stderr = m->destination.descriptor == STDERR_FILENO;
		report->out = open_memstream(&text, &size);
		if (!report->out)
			die("out of memory");
		writers[m->request->format](report);
		close_output(report->out, "to memory");
		deliver(&m->destination, text, size);
		free(text);
	}
	report->first = false;
	clear_report(report);
}

/* A run that failed has left out work that the others did. */
static void mark_failed_passes(struct measurement *m)
{
	struct report *report = &m->report;

	for (int r = 0; r < report->row_count; r++)
		for (int i = 0; i < m->plan.event_count; i++)
			report->rows[r].figures[i].incomplete |=
				m->pass_failed[m->plan.events[i].pass];
	if (!report->warning)
		report->warning = format_text(
			"the runs did not all end alike, and those that failed may have done less work");
}

static void publish_last(struct measurement *m)
{
	m->report.last = true;
	m->report.outcome.interrupted = m->watch.signal;
	if (m->report.outcome.uneven)
		mark_failed_passes(m);
	publish(m);
}

/* At any exit: a failure in a later run must not cost the earlier ones. */
static void rescue(int status, void *measurement)
{
	struct measurement *m = measurement;

	dismiss_witness();
	if (m->report.last || !m->report.elapsed.count)
		return;
	m->report.outcome.status = status;
	publish_last(m);
}

static void collect(struct measurement *m, struct run *run)
{
	const struct request *request = m->request;
	/* The kernel gives the times of a whole command, at its end. */
	bool has_usage = counts_command(request) && !run->child->pid &&
			 !request->interval_ms && !request->delay_ms &&
			 request->breakdown == IN_TOTAL;
	double elapsed = collect_counts(&run->counters, &m->report);

	end_run(&m->report, run->counters.pass, elapsed,
		has_usage ? &run->child->usage : NULL);
	run->in_report = true;
}

/* Counts to the end of the run, and publishes all intervals but the last. */
static void count(struct measurement *m, struct run *run, double start)
{
	const struct request *request = m->request;
	double interval = (double)request->interval_ms / 1000;
	double limit = request->timeout_ms ?
			       (double)request->timeout_ms / 1000 :
			       INFINITY;

	for (long n = 1;; n++) {
		double passed = seconds_now() - start;
		double next =
			interval ? (floor(passed / interval) + 1) * interval :
				   INFINITY;
		bool running = wait_until(&m->watch, run->child,
					  start + fmin(next, limit));

		if (run->is_repeat && m->watch.signal)
			return;
		m->report.time = seconds_now() - start;
		collect(m, run);
		run->cut_off = running &&
			       (next >= limit || n == request->interval_count);
		if (!running || run->cut_off)
			return;
		publish(m);
	}
}

static void end_command(struct measurement *m, struct run *run)
{
	struct outcome *outcome = &m->report.outcome;
	struct child *child = run->child;

	if (child->pid && run->cut_off)
		kill(child->pid, SIGTERM);
	wait_until(&m->watch, child, INFINITY);
	/* Ending the command was asked for, so it is no failure. */
	if (run->cut_off &&
	    shell_status(child->ending) == STATUS_SIGNALLED + SIGTERM)
		child->ending = 0;
	outcome->status = shell_status(child->ending) ?: outcome->status;
	if (!run->in_report && run->is_repeat && m->watch.signal)
		return;
	add_ending(outcome, child->ending);
	m->pass_failed[run->counters.pass] |= child->ending != 0;
}

/* Whether a signal has come between two runs, and so reached no command. */
static bool stops_between_runs(struct measurement *m)
{
	if (!m->report.outcome.runs)
		return false;
	m->watch.signal = take_signals(0);
	if (m->watch.signal)
		m->report.outcome.status = STATUS_SIGNALLED + m->watch.signal;
	return m->watch.signal;
}

static void run_once(struct measurement *m, int pass, bool is_repeat)
{
	const struct request *request = m->request;
	struct run run = { .counters = { .request = request,
					 .plan = &m->plan,
					 .pass = pass },
			   .is_repeat = is_repeat };
	struct child child = {};
	double start;

	if (request->command) {
		offer_handover(&run.counters);
		child = prepare_child(request->command, &request->pinned);
		run.child = &child;
		if (stops_between_runs(m)) {
			abandon_child(&child);
			close_handover(&run.counters);
			return;
		}
		summon_witness();
	}
	start_counters(&run.counters, child.pid);
	discard_counts(&run.counters);
	start = seconds_now();
	if (request->command)
		release_child(&child);
	if (!request->delay_ms) {
		count(m, &run, start);
	} else if (wait_until(&m->watch, run.child,
			      start + (double)request->delay_ms / 1000)) {
		discard_counts(&run.counters);
		count(m, &run, seconds_now());
	} else {
		m->report.outcome.early_runs += !m->watch.signal;
	}
	stop_counters(&run.counters);
	close_handover(&run.counters);
	m->report.outcome.timed_out |= run.cut_off;
	if (request->command)
		end_command(m, &run);
}

/* Runs the shell command of --pre or --post, if any; false if no run follows. */
static bool run_hook(struct measurement *m, const char *option, char *script)
{
	char *command[] = { "/bin/sh", "-c", script, NULL };
	struct child child;

	if (!script || m->watch.signal)
		return !m->watch.signal;
	child = prepare_child(command, &(struct numbers){});
	summon_witness();
	release_child(&child);
	wait_until(&m->watch, &child, INFINITY);
	if (child.ending && !m->watch.signal)
		die("the command of %s failed, with status %d", option,
		    shell_status(child.ending));
	if (m->watch.signal)
		m->report.outcome.status = STATUS_SIGNALLED + m->watch.signal;
	return !m->watch.signal;
}

static void run_all(struct measurement *m)
{
	const struct request *request = m->request;

	for (int repeat = 0; repeat < request->repeats; repeat++) {
		for (int pass = 0; pass < m->plan.pass_count; pass++) {
			if (!run_hook(m, "--pre", request->before_run))
				return;
			if (request->sync)
				sync();
			run_once(m, pass, repeat > 0);
			if (!run_hook(m, "--post", request->after_run))
				return;
		}
	}
}

int run_request(const struct request *request)
{
	static struct measurement m;
	int signals = hold_signals();

	m.request = request;
	start_counting_library();
	make_plan(request, &m.plan);
	prepare_watch(&request->pids, &request->tids, signals, &m.watch);
	if (!request->quiet)
		open_destination(request, &m.destination);
	m.pass_failed = allocate(m.plan.pass_count, sizeof(bool));
	m.report = (struct report){ .request = request,
				    .plan = &m.plan,
				    .started = time(NULL),
				    .first = true };
	clear_report(&m.report);
	on_exit(rescue, &m);

	run_all(&m);
	publish_last(&m);
	if (m.destination.failed)
		return STATUS_FAILED;
	follow_child_in_death(m.report.outcome.status);
	return m.report.outcome.status;
}
