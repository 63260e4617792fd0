// SPDX-License-Identifier: BSD-3-Clause
/* The course of a survey: one run of the command, or the time until a signal. */
#include <math.h>
#include <signal.h>
#include <unistd.h>

#include "common/events.h"
#include "pmuctr/run/signals.h"
#include "pmuctr/run/watch.h"
#include "pmuctr/run/witness.h"
#include "pmuctr/stat/destination.h"
#include "pmuctr/survey/survey.h"

#define DEFAULT_EVENTS "instructions,cycles"

static void refuse_if(bool given, const char *options, const char *instead)
{
	if (given)
		die_of_usage(
			"--kernel-regions and --function cannot go with %s; %s",
			options, instead);
}

static void check_request(const struct request *request)
{
	bool has_groups = request->detail || request->no_events;

	for (int i = 0; i < request->choice_count; i++)
		has_groups |= request->choices[i].option != 'e';
	refuse_if(has_groups, "-g, -M, -d or -n", "name the events with -e");
	refuse_if(
		attaches(request) || request->no_inherit, "-p, -t or -i",
		"they count whoever runs the code, and -C narrows that to some CPUs");
	refuse_if(request->modes == PMUCTR_EVENT_USER, "--all-user",
		  "the code runs in kernel mode");
	refuse_if(request->repeats > 1 || request->exact ||
			  request->interval_ms || request->interval_count ||
			  request->delay_ms || request->before_run ||
			  request->after_run || request->sync,
		  "-r, --exact, -I, -D, --pre, --post or -S",
		  "they report on one whole run");
	refuse_if(request->breakdown && request->breakdown != PER_CPU,
		  "that breakdown", "-A shows each CPU apart");
	refuse_if(
		in_perf_format(request), "-x or -j",
		"perf's lines have no place for executions, so use --csv or --json");
	if (request->pinned.count && !request->command)
		die_of_usage("--pin needs a command to pin");
	if (request->output && request->log_fd != STDERR_FILENO)
		die_of_usage("choose one of -o and --log-fd");
}

static void check_cpus(const struct numbers *cpus)
{
	struct numbers online = online_cpus();

	for (int i = 0; i < cpus->count; i++)
		if (!has_number(&online, cpus->items[i]))
			die("CPU %d is not online; leave it out of -C",
			    cpus->items[i]);
	free(online.items);
}

static void choose_columns(struct survey *survey)
{
	const struct planned_event *lacking = NULL;

	for (int i = 0; i < survey->plan.event_count; i++) {
		const struct planned_event *event = &survey->plan.events[i];

		if (event->hidden)
			continue;
		if (event->origin == FROM_NOWHERE) {
			lacking = event;
			continue;
		}
		if (event->origin != FROM_SET ||
		    !is_sum_of_counters(resolve_event(event->code)))
			die("%s is no sum of the processor's counters, and the kernel reads only those; for time, count cycles",
			    event->name);
		if (!(event->modes & PMUCTR_EVENT_KERNEL))
			die("%s counts only user mode, and so nothing in the kernel; leave out its modifier",
			    event->name);
		if (survey->column_count == PMUCTR_SURVEY_MAX_EVENTS)
			die("at most %d events can be counted in the kernel; choose fewer",
			    PMUCTR_SURVEY_MAX_EVENTS);
		survey->columns[survey->column_count++].event = event;
	}
	if (lacking && !survey->column_count)
		die("%s is not supported: %s", lacking->name, lacking->reason);
}

static void watch_run(struct survey *survey, struct watch *watch)
{
	const struct request *request = survey->request;
	double limit = request->timeout_ms ?
			       (double)request->timeout_ms / 1000 :
			       INFINITY;
	struct outcome *outcome = &survey->outcome;
	struct child child = {};
	double start;

	if (request->command) {
		child = prepare_child(request->command, &request->pinned);
		summon_witness();
	}
	start_survey(survey);
	start = seconds_now();
	if (request->command)
		release_child(&child);
	outcome->timed_out = wait_until(watch, request->command ? &child : NULL,
					start + limit);
	survey->elapsed = seconds_now() - start;
	stop_survey(survey);
	outcome->interrupted = watch->signal;
	if (!request->command)
		return;

	if (child.pid && outcome->timed_out)
		kill(child.pid, SIGTERM);
	wait_until(watch, &child, INFINITY);
	/* Ending the command was asked for, so it is no failure. */
	if (outcome->timed_out &&
	    shell_status(child.ending) == STATUS_SIGNALLED + SIGTERM)
		child.ending = 0;
	outcome->status = shell_status(child.ending);
	add_ending(outcome, child.ending);
}

/* The report is put together in memory, so that it goes out whole. */
static void publish(const struct survey *survey, struct destination *to)
{
	const char *warning = survey_warning(survey);
	char *text;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	if (!out)
		die("out of memory");
	write_survey(survey, out);
	close_output(out, "to memory");
	deliver(to, text, size);
	free(text);
	if (warning && survey->request->format == CSV &&
	    to->descriptor != STDERR_FILENO)
		warn_user("counts are incomplete: %s", warning);
}

int run_survey(struct request *request)
{
	static struct choice usual = { 'e', DEFAULT_EVENTS };
	static struct survey survey;
	struct destination destination = {};
	struct watch watch = {};
	int signals;

	check_request(request);
	if (request->cpus.count)
		check_cpus(&request->cpus);
	if (!request->choice_count) {
		request->choices = &usual;
		request->choice_count = 1;
	}
	request->modes = request->modes ?: PMUCTR_EVENT_KERNEL;
	signals = hold_signals();
	start_counting_library();
	if (!(pc_driver_flags() & PMUCTR_INFO_CPU))
		die("the kernel's regions and functions need CAP_PERFMON; use sudo");
	survey.request = request;
	make_plan(request, &survey.plan);
	choose_columns(&survey);
	check_functions(request);
	prepare_watch(&request->pids, &request->tids, signals, &watch);
	if (!request->quiet)
		open_destination(request, &destination);

	atexit(dismiss_witness);
	watch_run(&survey, &watch);
	if (!request->quiet)
		publish(&survey, &destination);
	if (destination.failed)
		return STATUS_FAILED;
	follow_child_in_death(survey.outcome.status);
	return survey.outcome.status;
}
