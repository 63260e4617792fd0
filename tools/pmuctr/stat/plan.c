// SPDX-License-Identifier: BSD-3-Clause
/* Chooses the events. */
#include "pmuctr/stat/plan.h"

#include <string.h>
#include <unistd.h>

#include "common/events.h"

#define DEFAULT_GROUP "basic"

/* What perf stat counts by default, and what each -d adds. */
static const char *const perf_events[] = {
	"task-clock,context-switches,cpu-migrations,page-faults,cycles,instructions,branches,branch-misses",
	"L1-dcache-loads,L1-dcache-load-misses,LLC-loads,LLC-load-misses",
	"L1-icache-loads,L1-icache-load-misses,dTLB-loads,dTLB-load-misses,iTLB-loads,iTLB-load-misses",
	"L1-dcache-prefetches,L1-dcache-prefetch-misses",
};

bool count_alike(int first_code, int second_code)
{
	return pc_events_alike(resolve_event(first_code),
			       resolve_event(second_code), PC_MODES);
}

int append_event(struct plan *plan, struct planned_event event)
{
	plan->events = resize(plan->events, plan->event_count + 1,
			      sizeof(*plan->events));
	event.meaning = event.meaning ?: "";
	event.unit = event.unit ?: "";
	plan->events[plan->event_count] = event;
	return plan->event_count++;
}

/* As find_event(), on @core and in @modes. */
static const char *find_qualified(const struct core *core, const char *name,
				  unsigned int modes, int *code)
{
	char *full = qualified_name(core, name, modes);
	const char *problem = find_event(full, code);

	free(full);
	return problem;
}

/* Whether it is a software event for which the kernel tells no modes apart. */
static bool ignores_modes(const char *name)
{
	int code;

	return !find_event(name, &code) && resolve_event(code)->both_modes;
}

int append_counted(struct plan *plan, const char *label, const char *meaning,
		   int code)
{
	const struct pc_event *event = resolve_event(code);
	unsigned int modes = event->modes ?: plan->request->modes;
	bool is_clock = count_alike(code, require_event(CLOCK_EVENT));

	if (event->component)
		return append_ambient(plan, label, meaning, code);
	return append_event(
		plan,
		(struct planned_event){
			.name = label,
			.meaning = meaning,
			.unit = is_clock ? "ns" : "",
			.code = code,
			.modes = modes,
			.kinds = event->kinds,
			.both_modes = modes != PC_MODES &&
				      ignores_modes(meaning),
			.parts = { { .code = code, .kinds = event->kinds } },
			.part_count = 1 });
}

static void add_lacking(struct plan *plan, const char *label, const char *why)
{
	const char *reason = strstr(why, " is not available: ");

	reason = reason ? reason + strlen(" is not available: ") : why;
	append_event(plan, (struct planned_event){
				   .name = label,
				   .origin = FROM_NOWHERE,
				   .reason = format_text("%s", reason) });
}

/* Adds an event that only some kinds of core have, once for each kind. */
static bool add_for_each_core(struct plan *plan, const char *label,
			      const struct spelling *spelling)
{
	const char *name = spelling->name;
	bool any = false;
	int code;

	for (const struct core *core = hybrid_cores(); core->name; core++)
		any |= !find_qualified(core, name, spelling->modes, &code);
	for (const struct core *core = hybrid_cores(); any && core->name;
	     core++) {
		const char *own = qualified_name(core, label, 0);

		if (find_qualified(core, name, spelling->modes, &code))
			add_lacking(plan, own,
				    "these cores have no such event");
		else
			append_counted(plan, own, name, code);
	}
	return any;
}

static void add_from_set(struct plan *plan, const char *label,
			 const struct spelling *spelling)
{
	const char *name = spelling->name, *problem;
	bool modeless = spelling->modes && ignores_modes(name);
	int code = PAPI_NULL, index;
	struct planned_event *event;

	problem = find_qualified(spelling->core, name,
				 modeless ? 0 : spelling->modes, &code);
	/* One kind of core may not even know a name that another does. */
	if (problem && (code == PAPI_NULL ? !spelling->core :
					    IS_USER_DEFINED(code) ||
						    pc_event_is_mistaken(code)))
		die("%s", problem);
	if (problem) {
		char *why = format_text("%s", problem);

		if (spelling->core || strstr(name, "::") ||
		    !add_for_each_core(plan, label, spelling))
			add_lacking(plan, label, why);
		free(why);
		return;
	}
	index = append_counted(plan, label, name, code);
	event = &plan->events[index];
	if (modeless)
		event->both_modes = spelling->modes != PC_MODES;
	if (!spelling->core)
		event->blind_kinds = all_kinds() & ~event->kinds;
}

static bool is_listed(const struct plan *plan, const char *label)
{
	for (int i = 0; i < plan->event_count; i++)
		if (!strcmp(plan->events[i].name, label))
			return true;
	return false;
}

static void add_spelled(struct plan *plan, const struct spelling *spelling)
{
	bool as_perf = in_perf_format(plan->request);
	const char *label = spelling->label;
	int first = plan->event_count;

	if (!as_perf && *spelling->group_modifiers)
		label = format_text("%s%s", label, spelling->group_modifiers);
	/* Readers of perf's lines may go by their order, so repeats stay. */
	if (!as_perf && !spelling->group && !spelling->named &&
	    is_listed(plan, label))
		return;
	if (spelling->origin == FROM_SET && spelling->ambient)
		append_ambient(plan, label, spelling->name,
			       require_event(spelling->name));
	else if (spelling->origin == FROM_SET)
		add_from_set(plan, label, spelling);
	else if (spelling->origin == FROM_NOWHERE)
		add_lacking(plan, label, spelling->reason);
	else
		append_event(plan, (struct planned_event){
					   .name = label,
					   .unit = "ns",
					   .origin = spelling->origin });
	for (int i = first; i < plan->event_count; i++) {
		plan->events[i].group = spelling->group;
		plan->events[i].named = spelling->named;
	}
}

static int add_events(struct plan *plan, const char *list)
{
	struct spelling *spellings;
	int count = parse_event_list(list, &spellings);

	for (int i = 0; i < count; i++)
		add_spelled(plan, &spellings[i]);
	free(spellings);
	return count;
}

static int add_named(struct plan *plan, const struct choice *choice)
{
	char *copy = format_text("%s", choice->names), *rest = copy, *name;
	/* A file's name may have what would otherwise separate names. */
	bool one_file = pc_metric_group_is_file(copy) && !access(copy, F_OK);
	int count = 0;

	while ((name = strsep(&rest, one_file ? "" : ", \t\r\n"))) {
		if (!*name)
			continue;
		(choice->option == 'g' ? add_group : add_metric_or_group)(plan,
									  name);
		count++;
	}
	free(copy);
	return count;
}

static void choose_events(const struct request *request, struct plan *plan)
{
	for (int i = 0; i < request->choice_count; i++) {
		const struct choice *choice = &request->choices[i];

		if (!(choice->option == 'e' ? add_events(plan, choice->names) :
					      add_named(plan, choice)))
			die_of_usage("-%c needs a name", choice->option);
	}
	if (request->topdown_level) {
		add_metric_or_group(plan, request->topdown_level == 1 ?
						  "TopdownL1" :
						  "TopdownL2");
	} else if (!request->choice_count && !request->no_events) {
		if (in_perf_format(request) || request->detail)
			add_events(plan, perf_events[0]);
		else
			add_group(plan, DEFAULT_GROUP);
	}
	for (int i = 1;
	     i <= request->detail && i < (int)ARRAY_SIZE(perf_events); i++)
		add_events(plan, perf_events[i]);
}

/* Whoever names an event for each kind of core means to add them up. */
static void excuse_complements(struct plan *plan)
{
	unsigned int covered = 0;

	for (int i = 0; i < plan->event_count; i++)
		if (plan->events[i].blind_kinds)
			covered |= plan->events[i].kinds;
	for (int i = 0; i < plan->event_count; i++)
		plan->events[i].blind_kinds &= ~covered;
}

void make_plan(const struct request *request, struct plan *plan)
{
	plan->request = request;
	choose_events(request, plan);
	excuse_complements(plan);
	plan_metrics(plan);
	plan_passes(plan);
	plan_places(plan);

	if (request->breakdown == PER_THREAD && plan->passes->multiplexed)
		die("--per-thread cannot multiplex, and these events do not fit at once; choose fewer");
	if (!(pc_driver_flags() & PMUCTR_INFO_CPU) &&
	    only_kernel_threads(&request->pids, &request->tids))
		die("counting a kernel thread needs CAP_PERFMON; use sudo");
	if ((request->modes & PMUCTR_EVENT_KERNEL) &&
	    !(pc_driver_flags() & PMUCTR_INFO_KERNEL))
		die("kernel mode needs CAP_PERFMON; use sudo, or load the module with allow_kernel=1");
}
