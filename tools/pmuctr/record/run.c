// SPDX-License-Identifier: BSD-3-Clause
/* The course of a recording, and what the user is told of it. */
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/events.h"
#include "pmuctr/record/writer.h"
#include "pmuctr/run/signals.h"
#include "pmuctr/run/watch.h"
#include "pmuctr/run/witness.h"

/* The most of a recording that a SIGKILL can cost. */
#define DRAIN_SECONDS 0.25
/* A log gets a line of progress after this, and then whenever the time doubles. */
#define FIRST_LOG_SECONDS 10

struct recorder {
	const struct record_request *request;
	struct choice_of_events choice;
	struct rings rings;
	struct targets targets;
	struct writer writer;
	struct watch watch;
	struct child *child; /* or NULL */
	double start;
	double next_progress; /* in seconds from @start */
	bool on_terminal;
};

static double megabytes(const struct recorder *r)
{
	return (double)r->writer.output.written / 1e6;
}

static void show_progress(struct recorder *r)
{
	double passed = seconds_now() - r->start;

	if (r->request->quiet || passed < r->next_progress)
		return;
	r->next_progress = r->on_terminal ? floor(passed) + 1 : 2 * passed;
	/* A job in the background must not write over the shell's prompt. */
	if (r->on_terminal && tcgetpgrp(STDERR_FILENO) != getpgrp())
		return;
	fprintf(stderr,
		"pmuctr record: %" PRIu64 " samples, %.1f MB in %.0f s%s",
		r->writer.samples, megabytes(r), passed,
		r->on_terminal ? "\033[K\r" : "\n");
	fflush(stderr);
}

static void clear_progress(const struct recorder *r)
{
	if (r->on_terminal && r->next_progress > 1 &&
	    tcgetpgrp(STDERR_FILENO) == getpgrp())
		fputs("\033[K", stderr);
}

/* perf sorts the records between such marks, and so needs little memory. */
static void drain(struct recorder *r)
{
	struct perf_event_header round = { RECORD_FINISHED_ROUND, 0,
					   sizeof(round) };
	struct output *output = &r->writer.output;
	uint64_t before = output_position(output);

	drain_rings(&r->rings, copy_record, &r->writer);
	if (output_position(output) != before)
		append(output, &round, sizeof(round));
	flush_records(output);
}

static void begin(struct recorder *r)
{
	const struct record_request *request = r->request;
	struct output *output = &r->writer.output;

	open_rings(request, &r->rings);
	find_kernel_code(&r->writer);
	start_targets(&r->targets, r->child ? r->child->pid : 0);
	write_beginning(&r->writer);
	describe_running(&r->writer);
	if (output->error)
		die("cannot write %s: %s; make room, or choose another place with -o",
		    output->path, strerror(output->error));
	if (r->child)
		release_child(r->child);
	put_in_place(output);
	r->start = seconds_now();
	r->on_terminal = isatty(STDERR_FILENO);
	r->next_progress = r->on_terminal ? 1 : FIRST_LOG_SECONDS;
	if (!r->child && !request->quiet)
		warn_user("recording; Ctrl-C ends it");
}

static void record_to_end(struct recorder *r)
{
	watch_input(&r->watch, r->rings.device);
	while (!r->writer.output.error &&
	       wait_until(&r->watch, r->child, seconds_now() + DRAIN_SECONDS)) {
		drain(r);
		show_progress(r);
	}
	watch_input(&r->watch, -1);
	r->writer.holes.causes = stop_targets(&r->targets) & CAUSES_OF_HOLES;
	r->writer.holes.waited = add_up_rings(&r->rings).waited;
	drain(r);
	write_ending(&r->writer);
	clear_progress(r);
}

static void tell_of_gaps(const struct recorder *r)
{
	struct pmuctr_ring sum = add_up_rings(&r->rings);

	if (sum.lost)
		warn_user(
			"%llu records were lost, as they came faster than they could be written; choose a lower -F, a larger -c or a larger -m",
			sum.lost);
	if (sum.throttled)
		warn_user(
			"sampling was throttled, so fewer samples stand for the events of %llu more periods; choose a lower -F or a larger -c",
			sum.throttled);
	tell_of_holes(&r->writer.holes);
	if ((r->choice.modes & PMUCTR_EVENT_KERNEL) &&
	    !(pc_driver_flags() & PMUCTR_INFO_CPU))
		warn_user(
			"the kernel's addresses need CAP_PERFMON, so its samples count where the program entered it");
}

/* A command is not ended for our failure: its work may matter more. */
static int fail_to_write(struct recorder *r)
{
	const struct output *output = &r->writer.output;

	warn_user(
		"cannot write %s: %s; the recording ends here, and its first %.1f MB can be reported; make room, or choose a lower -F",
		output->path, strerror(output->error), megabytes(r));
	if (r->child)
		wait_until(&r->watch, r->child, INFINITY);
	return STATUS_FAILED;
}

static void sum_up(const struct recorder *r)
{
	const char *path = r->writer.output.path;
	bool usual = !strcmp(path, DEFAULT_SAMPLE_FILE);

	if (!r->writer.samples)
		warn_user(
			"0 samples in %s; record for longer, or more often with -F or -c",
			path);
	else
		warn_user(
			"%" PRIu64
			" samples in %s (%.1f MB); 'pmuctr report%s%s' shows them",
			r->writer.samples, path, megabytes(r),
			usual ? "" : " -i ", usual ? "" : path);
}

static int conclude(struct recorder *r)
{
	int ending = r->child ? r->child->ending : 0;

	tell_of_gaps(r);
	if (r->writer.output.error)
		return fail_to_write(r);
	if (WIFSIGNALED(ending) && !r->watch.signal)
		warn_user("the command died of signal %d (%s)",
			  WTERMSIG(ending), strsignal(WTERMSIG(ending)));
	if (!r->request->quiet)
		sum_up(r);
	follow_child_in_death(shell_status(ending));
	return shell_status(ending);
}

int run_recording(const struct record_request *request)
{
	/* Static, as the output's handler at exit refers to it. */
	static struct recorder r;
	static struct child child;
	int signals = hold_signals();

	r.request = r.targets.request = r.writer.request = request;
	r.writer.choice = r.targets.choice = &r.choice;
	r.writer.recording = &r.rings.recording;
	start_counting_library();
	choose_sampled_events(request, false, &r.choice);
	prepare_watch(&request->pids, &request->tids, signals, &r.watch);
	if (request->command) {
		child = prepare_child(request->command, &(struct numbers){});
		r.child = &child;
		summon_witness();
		atexit(dismiss_witness);
	}
	open_output(request->output, &r.writer.output);
	begin(&r);
	record_to_end(&r);
	return conclude(&r);
}
