// SPDX-License-Identifier: BSD-3-Clause
/* Software-defined events, which the command's own libsde hands over. */
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/events.h"
#include "pmuctr/stat/counters.h"

#define PREFIX "sde:::"
/* Shell scripts take the descriptors below this for their own. */
#define FIRST_DESCRIPTOR 10

/* What the processes have said of one event. */
struct outcomes {
	int in_state[SDE_FINAL + 1];
	long double value;
	bool real;
	enum sde_merger merger;
};

static const char *hindrance(const struct request *request)
{
	if (request->kernel_regions || request->function_count)
		return "--kernel-regions and --function";
	if (!counts_command(request))
		return "-p, -t, -a and -C";
	if (request->interval_ms || request->delay_ms)
		return "-I and -D";
	if (request->breakdown == PER_THREAD || request->no_inherit)
		return "--per-thread and -i";
	return NULL;
}

void require_handover(const struct request *request, const char *label)
{
	if (hindrance(request))
		die("%s lives inside the command, whose processes give it only as they end; leave out %s, or name it in PAPI_EVENTS for regions",
		    label, hindrance(request));
}

static bool is_handed_over(const struct counters *counters, int event)
{
	const struct planned_event *planned = &counters->plan->events[event];

	return planned->origin == FROM_SET && planned->pass == counters->pass &&
	       resolve_event(planned->code)->component == PC_SDE_COMPONENT;
}

static void create_handover(struct counters *counters)
{
	int made = memfd_create("pmuctr-sde", MFD_ALLOW_SEALING);
	int file = made < 0 ? made : fcntl(made, F_DUPFD, FIRST_DESCRIPTOR);
	size_t size = sizeof(struct sde_handover);
	struct stat status;
	char *place;

	if (file < 0 || close(made) || ftruncate(file, (off_t)size) ||
	    fcntl(file, F_ADD_SEALS,
		  F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) ||
	    fstat(file, &status) ||
	    (counters->handover = mmap(NULL, size, PROT_READ | PROT_WRITE,
				       MAP_SHARED, file, 0)) == MAP_FAILED)
		die("cannot make the memory for software-defined events: %s",
		    strerror(errno));
	counters->handover_file = file;
	place = format_text(SDE_HANDOVER_FORMAT, getpid(), file,
			    (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
	if (setenv(SDE_HANDOVER_VARIABLE, place, true))
		die("out of memory");
	free(place);
}

void offer_handover(struct counters *counters)
{
	for (int i = 0; i < counters->plan->event_count; i++) {
		struct sde_handover *handover;
		PAPI_event_info_t info;

		if (!is_handed_over(counters, i))
			continue;
		if (!counters->handover)
			create_handover(counters);
		handover = counters->handover;
		if (handover->event_count == SDE_HANDOVER_EVENTS)
			die("at most %d software-defined events can be counted",
			    SDE_HANDOVER_EVENTS);
		describe_event(counters->plan->events[i].code, &info);
		snprintf(handover->names[handover->event_count++],
			 SDE_HANDOVER_NAME, "%.*s", SDE_HANDOVER_NAME - 1,
			 info.symbol + strlen(PREFIX));
	}
}

void close_handover(struct counters *counters)
{
	if (!counters->handover)
		return;
	munmap(counters->handover, sizeof(*counters->handover));
	close(counters->handover_file);
	unsetenv(SDE_HANDOVER_VARIABLE);
	counters->handover = NULL;
}

static void add_receipt(struct outcomes *all, const struct sde_receipt *receipt)
{
	unsigned int state = receipt->state;
	long double value = receipt->value;

	if (state > SDE_FINAL)
		state = SDE_OWED;
	all->in_state[state]++;
	if (state != SDE_FINAL)
		return;
	if (receipt->real)
		value = pc_real_of(receipt->value);
	all->real |= receipt->real;
	all->merger = receipt->merger;
	if (all->merger == SDE_ADD)
		all->value += value;
	else if (all->in_state[SDE_FINAL] == 1 ||
		 (all->merger == SDE_GREATEST) == (value > all->value))
		all->value = value;
}

static const char *why_not_counted(const struct outcomes *all)
{
	if (all->in_state[SDE_NO_NUMBER])
		return "its value is an address; of a recorder, count NAME:CNT";
	if (all->in_state[SDE_OWED])
		return "a process that has it was killed, ended by exec or _exit, or still runs; it must exit, or call papi_sde_shutdown()";
	if (all->in_state[SDE_UNSAFE])
		return "its memory may have been freed before the end; the library must call papi_sde_shutdown() first";
	if (!all->in_state[SDE_FINAL])
		return "no process registered it; check its name and case, and that the command loads pmuctr's libsde";
	if (!isfinite((double)all->value) ||
	    (!all->real && (all->value >= 0x1p63L || all->value < -0x1p63L)))
		return "its value is no number, or too large";
	return NULL;
}

static void take_event(const struct sde_handover *handover, unsigned int event,
		       struct report *report, struct figure *figure)
{
	unsigned int count = handover->receipt_count;
	const char *problem = "too many processes had software-defined events";
	struct outcomes all = {};

	if (count <= SDE_HANDOVER_RECEIPTS) {
		for (unsigned int i = 0; i < count; i++)
			if (handover->receipts[i].state &&
			    handover->receipts[i].event == event)
				add_receipt(&all, &handover->receipts[i]);
		problem = why_not_counted(&all);
	}
	figure->latest = problem ? NAN : all.value;
	figure->real |= all.real;
	if (problem) {
		figure->remark = problem;
		return;
	}
	if (all.merger != SDE_ADD && all.in_state[SDE_FINAL] > 1 &&
	    !figure->remark)
		figure->remark = all.merger == SDE_LEAST ?
					 "the least of several processes" :
					 "the greatest of several processes";
	figure->clock = figure->ran = figure->counted += report->time * 1e9;
	if (all.in_state[SDE_INHERITED]) {
		figure->incomplete = true;
		note_warning(
			report,
			"a child of fork() did not give its part of a software-defined event: it ended by exec, _exit or a signal, still runs, or could not tell its part from its parent's");
	}
}

void take_handover(const struct counters *counters, struct report *report)
{
	unsigned int event = 0;

	for (int i = 0; i < counters->plan->event_count; i++)
		if (is_handed_over(counters, i))
			take_event(counters->handover, event++, report,
				   &report->rows->figures[i]);
}
