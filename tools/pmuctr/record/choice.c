// SPDX-License-Identifier: BSD-3-Clause
/*
 * An event that is a sum of terms, as on unlike cores or for PAPI_DP_OPS, is
 * sampled on each of them. A sample then stands for its period times its weight.
 */
#include "pmuctr/record/choice.h"

#include <string.h>
#include <sys/param.h>

#include "common/events.h"
#include "pmuctr/stat/spelling.h"

/* With -F, low enough for a rare event; the module soon raises it. */
#define FIRST_PERIOD 100
/* For the default's cycles: longer than an interrupt, which would be throttled. */
#define FIRST_CYCLES 10007

struct chooser {
	const struct record_request *request;
	struct choice_of_events *choice;
	struct pc_term terms[PMUCTR_MAX_EVENTS];
	unsigned int kinds; /* on which the present event has a term */
};

static void add_term(struct chooser *chooser, struct pc_term term,
		     unsigned int modes, uint32_t weight)
{
	struct choice_of_events *choice = chooser->choice;

	if (choice->term_count == PMUCTR_MAX_EVENTS)
		die("these are too many events to sample at once; choose fewer");
	if (!(term.flags & PC_MODES))
		term.flags |= modes;
	choice->modes |= term.flags & PC_MODES;
	chooser->kinds |= term.kinds;
	chooser->terms[choice->term_count] = term;
	choice->weights[choice->term_count++] = weight;
}

static bool is_sum(const struct pc_event *event)
{
	for (int i = 0; i < event->term_count; i++)
		if (event->weights[i] < 0)
			return false;
	return event->weighted && !event->software;
}

static void add_terms(struct chooser *chooser, const struct spelling *spelling,
		      int code)
{
	const struct pc_event *event = resolve_event(code);
	unsigned int modes = spelling->modes ?: chooser->request->modes;

	if (event->component != PC_CPU_COMPONENT ||
	    (!event->term_count && event->time_weight != 1))
		die("%s cannot be sampled, as no counter interrupts for it; count it with pmuctr stat, or sample on " CLOCK_NAME,
		    spelling->label);
	if (!event->term_count) {
		add_term(chooser,
			 (struct pc_term){ .flags = PMUCTR_EVENT_CLOCK }, modes,
			 1);
		chooser->kinds = all_kinds();
	} else if (!is_sum(event)) {
		die("%s cannot be sampled, as it is a difference or a ratio here; sample on its terms, which 'pmuctr explain' shows",
		    spelling->label);
	}
	for (int i = 0; i < event->term_count; i++)
		if (event->weights[i])
			add_term(chooser, event->terms[i], modes,
				 event->weights[i]);
}

/* Returns why it is not offered on @core, or NULL. */
static const char *add_on_core(struct chooser *chooser,
			       const struct spelling *spelling,
			       const struct core *core)
{
	char *name = qualified_name(core, spelling->name, 0);
	int code;
	const char *problem = find_event(name, &code);

	free(name);
	if (!problem)
		add_terms(chooser, spelling, code);
	return problem ? format_text("%s", problem) : NULL;
}

static void add_event(struct chooser *chooser, const struct spelling *spelling)
{
	struct choice_of_events *choice = chooser->choice;
	int first = choice->term_count;
	const char *problem;

	if (spelling->origin != FROM_SET)
		die("%s cannot be sampled: %s", spelling->label,
		    spelling->reason ?: "it is a time; sample on " CLOCK_NAME);
	chooser->kinds = 0;
	problem = add_on_core(chooser, spelling, spelling->core);
	for (const struct core *core = hybrid_cores();
	     problem && !spelling->core && core->name; core++)
		add_on_core(chooser, spelling, core);
	if (choice->term_count == first)
		die("%s", problem ?: "the event counts nothing");
	if (!spelling->core && chooser->kinds != all_kinds())
		warn_user(
			"only some kinds of core have %s, and what runs on the others gives no samples; pin the command with taskset",
			spelling->label);
	choice->events[choice->event_count++] = (struct chosen_event){
		format_text("%s%s", spelling->label, spelling->group_modifiers),
		first, choice->term_count - first
	};
}

static void add_list(struct chooser *chooser, const char *list)
{
	struct spelling *spellings;
	int count = parse_event_list(list, &spellings);

	if (!count)
		die_of_usage("-e needs a name");
	if (strstr(list, "period=") || strstr(list, "freq=") ||
	    strstr(list, "call-graph="))
		die_of_usage(
			"all events are sampled alike, so '%s' cannot have terms for that; use -c, -F or --call-graph",
			list);
	for (int i = 0; i < count; i++)
		add_event(chooser, &spellings[i]);
	free(spellings);
}

/*
 * A program that uses PAPI takes the dedicated counters and the lowest general
 * ones, so the highest general ones are the least in its way.
 */
static void place_terms(struct chooser *chooser)
{
	struct choice_of_events *choice = chooser->choice;
	struct pmuctr_event placed[PMUCTR_MAX_EVENTS];
	struct pc_term terms[PMUCTR_MAX_EVENTS];
	int count = 0;

	for (int i = 0; i < choice->term_count; i++)
		if (!(chooser->terms[i].flags & PMUCTR_EVENT_CLOCK))
			terms[count++] = chooser->terms[i];
	if (count &&
	    !pc_assign(terms, count, ~GENERAL_COUNTERS, PC_PLACE_FROM_TOP, 0,
		       placed) &&
	    !pc_assign(terms, count, 0, PC_PLACE_FROM_TOP, 0, placed))
		die("these events do not fit the counters at once, and samples are not multiplexed; choose fewer");
	count = 0;
	for (int i = 0; i < choice->term_count; i++)
		choice->terms[i] =
			chooser->terms[i].flags & PMUCTR_EVENT_CLOCK ?
				(struct pmuctr_event){
					.flags = chooser->terms[i].flags
				} :
				placed[count++];
}

static void set_periods(const struct record_request *request,
			struct choice_of_events *choice)
{
	for (int i = 0; i < choice->term_count; i++) {
		struct pmuctr_event *term = &choice->terms[i];

		if (request->period)
			term->period =
				MAX(request->period / choice->weights[i], 1);
		else if (is_clock(term))
			term->period = 1000000000 / request->frequency;
		else if (!request->event_list_count)
			term->period = FIRST_CYCLES;
		else
			term->period = FIRST_PERIOD;
	}
}

/*
 * The clock leaves every counter to a program that uses PAPI. But it cannot see
 * where the kernel has interrupts off, it would wake idle CPUs, and who gives
 * only a period means cycles, as in perf.
 */
static bool prefers_cycles(const struct record_request *request)
{
	int code;

	return ((request->modes & PMUCTR_EVENT_KERNEL) || request->cpus.count ||
		request->period) &&
	       !find_event("cycles", &code);
}

void choose_sampled_events(const struct record_request *request, bool by_clock,
			   struct choice_of_events *choice)
{
	struct chooser chooser = { .request = request, .choice = choice };

	*choice = (struct choice_of_events){};
	for (int i = 0; i < request->event_list_count; i++)
		add_list(&chooser, request->event_lists[i]);
	if (!request->event_list_count)
		add_list(&chooser, by_clock || !prefers_cycles(request) ?
					   CLOCK_NAME :
					   "cycles");
	place_terms(&chooser);
	set_periods(request, choice);
	if (!(pc_driver_flags() & PMUCTR_INFO_CPU) &&
	    only_kernel_threads(&request->pids, &request->tids))
		die("recording a kernel thread needs CAP_PERFMON; use sudo");
	if ((choice->modes & PMUCTR_EVENT_KERNEL) &&
	    !(pc_driver_flags() & PMUCTR_INFO_KERNEL))
		die("kernel mode needs CAP_PERFMON; use sudo, or load the module with allow_kernel=1");
}
