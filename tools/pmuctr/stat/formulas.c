// SPDX-License-Identifier: BSD-3-Clause
/* Chooses the metrics, and the events that they need. */
#include <string.h>

#include "common/events.h"
#include "pmuctr/stat/groups.h"
#include "pmuctr/stat/metric_names.h"
#include "pmuctr/stat/plan.h"

struct wish {
	struct group *group;
	const char *metric;
	const char *typed;
	const struct alias *alias; /* or NULL */
};

/* The code of an operand on @core, or on all if that is NULL; else PAPI_NULL. */
static int operand_code(const struct core *core, const char *name,
			unsigned int modes)
{
	char *full = qualified_name(core, name, modes);
	int code;

	if (find_event(full, &code))
		code = PAPI_NULL;
	free(full);
	return code;
}

/* The planned event that counts what @code does, in its modes or @modes; or -1. */
static int find_planned(const struct plan *plan, int code, unsigned int modes)
{
	if (code == PAPI_NULL)
		return -1;
	modes = resolve_event(code)->modes ?: modes;
	for (int i = 0; i < plan->event_count; i++) {
		const struct planned_event *event = &plan->events[i];

		if (event->origin == FROM_SET &&
		    count_alike(event->code, code) &&
		    (event->modes == modes || !resolve_event(code)->term_count))
			return i;
	}
	return -1;
}

static void add_unless_counted(struct plan *plan, const struct core *core,
			       const char *name)
{
	int code = operand_code(core, name, 0);

	if (code != PAPI_NULL &&
	    find_planned(plan, code, plan->request->modes) < 0)
		append_counted(plan, qualified_name(core, name, 0), name, code);
}

/* Adds the events of the first formula for the metric that @core can count. */
static bool add_operands(struct plan *plan, const struct wish *wish,
			 const struct core *core)
{
	for (const struct pc_metric *m = metrics_of(wish->group, core); m;
	     m = m->next) {
		/* NOLINTNEXTLINE(*NonNullParamChecker): a wish has a metric */
		if (strcmp(m->name, wish->metric) != 0 ||
		    pc_metric_lacks(m, core ? core->name : NULL))
			continue;
		for (const char *const *name = m->operands; *name; name++)
			add_unless_counted(plan, core, *name);
		return true;
	}
	return false;
}

/* Returns whether any kind of core has the metric's events. */
static bool add_wish(struct plan *plan, struct wish wish)
{
	bool served = false;

	wish.group->wanted = true;
	plan->wishes = resize(plan->wishes, plan->wish_count + 1, sizeof(wish));
	plan->wishes[plan->wish_count++] = wish;
	if (add_operands(plan, &wish, NULL))
		return true;
	for (const struct core *core = hybrid_cores(); core->name; core++)
		served |= add_operands(plan, &wish, core);
	return served;
}

/* The group's first formula of this name, or with NULL of any, on any core. */
static const struct pc_metric *first_formula(const struct group *group,
					     const char *name)
{
	for_each_scope(core)
		for (const struct pc_metric *m = metrics_of(group, core); m;
		     m = m->next)
			if (!name || pc_name_equal(m->name, name))
				return m;
	return NULL;
}

static const char *why_unserved(const struct pc_metric *metric)
{
	if (metric && pc_metric_lacks(metric, NULL))
		return pmuctr_last_error();
	return "no formula is meant for its cores";
}

static void add_metrics(struct plan *plan, const char *name, bool first_level)
{
	struct group *group = require_group(name);
	const struct pc_metric_group *source = group->source;
	bool served = false;

	for (unsigned int i = 0; i < source->event_count; i++)
		add_unless_counted(plan, NULL, source->events[i]);
	for_each_scope(core) {
		for (const struct pc_metric *m = metrics_of(group, core); m;
		     m = m->next) {
			if (m != first_formula(group, m->name) ||
			    (first_level && m->within))
				continue;
			if (add_wish(plan, (struct wish){ group, m->name,
							  m->name, NULL }))
				served = true;
			else if (source->from_file && (served || m->next))
				warn_user("%s: leaving out %s: %s",
					  source->name, m->name,
					  why_unserved(m));
		}
	}
	if (!served)
		die("no metric of group '%s' can be counted: %s", source->name,
		    why_unserved(first_formula(group, NULL)));
}

void add_group(struct plan *plan, const char *name)
{
	bool first_level = false;

	if (!pc_built_in_group(name))
		name = our_group_name(name, &first_level);
	add_metrics(plan, name, first_level);
}

/* Looks among the groups that are read, and only then reads the others. */
static const struct pc_metric *find_metric(const char *name,
					   struct group **group)
{
	const struct pc_built_in_group *unread = pc_built_in_groups;
	const struct pc_metric *metric;

	for (*group = all_groups(); *group; *group = (*group)->next)
		if ((metric = first_formula(*group, name)))
			return metric;
	for (; unread->name; unread++) {
		*group = require_group(unread->name);
		if ((metric = first_formula(*group, name)))
			return metric;
	}
	return NULL;
}

void add_metric_or_group(struct plan *plan, const char *name)
{
	struct wish wish = { .alias = find_metric_alias(name) };
	const struct pc_metric *metric;
	bool first_level;

	if (pc_built_in_group(our_group_name(name, &first_level)) ||
	    pc_metric_group_is_file(name)) {
		add_group(plan, name);
		return;
	}
	wish.typed = wish.alias && wish.alias->differs ?
			     wish.alias->metric :
			     format_text("%s", name);
	metric = find_metric(wish.alias ? wish.alias->metric : name,
			     &wish.group);
	if (!metric && wish.alias)
		die("this processor lacks the events for %s", wish.typed);
	if (!metric)
		die("there is no metric or group '%s'; 'pmuctr list groups' shows those that there are, and -e counts the events of others",
		    wish.typed);
	wish.metric = metric->name;
	if (!add_wish(plan, wish))
		die("%s cannot be counted: %s", wish.typed,
		    why_unserved(metric));
}

static void add_notes(struct plan *plan, const struct pc_metric *metric)
{
	for (const char *const *note = metric->notes; *note; note++) {
		int at = 0;

		while (at < plan->note_count && plan->notes[at] != *note)
			at++;
		if (at < plan->note_count)
			continue;
		plan->notes = resize(plan->notes, at + 1, sizeof(*note));
		plan->notes[plan->note_count++] = *note;
	}
}

static void append_metric(struct plan *plan, struct planned_metric planned)
{
	plan->metrics =
		resize(plan->metrics, plan->metric_count + 1, sizeof(planned));
	plan->metrics[plan->metric_count++] = planned;
}

/* The index of the event that gives an operand, or -1. */
static int find_operand(struct plan *plan, const struct core *core,
			const char *name, int code, unsigned int modes)
{
	if (!core || strcmp(name, CLOCK_EVENT) != 0)
		return find_planned(plan, code, modes);
	if (find_planned(plan, require_event(name), modes) < 0)
		return -1;
	return append_event(plan,
			    (struct planned_event){ .name = name,
						    .origin = FROM_CORE_TIME,
						    .kinds = core->kinds,
						    .hidden = true });
}

/*
 * Counts an event as the sum of one for each kind of core. Those can share a
 * counter, so the metrics of each kind cost none.
 */
static void split(struct plan *plan, int index, const char *name)
{
	struct planned_event whole = plan->events[index];
	unsigned int modes = resolve_event(whole.code)->modes;

	if (whole.part_count > 1 || !resolve_event(whole.code)->term_count)
		return;
	whole.part_count = 0;
	for (const struct core *core = hybrid_cores(); core->name; core++) {
		int code = operand_code(core, name, modes);

		if (code == PAPI_NULL)
			return;
		whole.parts[whole.part_count++] =
			(struct part){ .code = code, .kinds = core->kinds };
	}
	for (int i = 0; i < whole.part_count; i++) {
		int own = append_counted(plan, name, "", whole.parts[i].code);

		plan->events[own].hidden = true;
		plan->events[index] = whole;
	}
}

/* A group that nobody asked for gives way to any metric of the same name. */
static bool is_planned(const struct plan *plan, const struct pc_metric *metric,
		       const struct core *core, bool wanted)
{
	for (int i = 0; i < plan->metric_count; i++) {
		const struct planned_metric *other = &plan->metrics[i];

		if (!strcmp(other->metric->name, metric->name) &&
		    other->core == core &&
		    (!wanted || other->metric->group == metric->group))
			return true;
	}
	return false;
}

/* @codes has those of the operands that have been looked up, and else 0. */
static bool find_operands(struct plan *plan, struct planned_metric *planned,
			  int *codes, unsigned int modes)
{
	const char *const *names = planned->metric->operands;
	int i;

	for (i = 0; names[i]; i++) {
		codes[i] = codes[i] ?: operand_code(planned->core, names[i], 0);
		planned->operands[i] = find_operand(plan, planned->core,
						    names[i], codes[i], modes);
		if (planned->operands[i] < 0)
			return false;
	}
	planned->operand_count = i;
	return true;
}

/* Plans @metric if its events are all counted, and in the same modes. */
static void plan_metric(struct plan *plan, const struct pc_metric *metric,
			const struct core *core)
{
	struct planned_metric planned = { .metric = metric,
					  .unit = metric->unit,
					  .core = core };
	int codes[PC_METRIC_OPERANDS] = { 0 };
	bool found = find_operands(plan, &planned, codes, plan->request->modes);

	for (unsigned int modes = 1; !found && modes <= PC_MODES; modes++)
		found = modes != plan->request->modes &&
			find_operands(plan, &planned, codes, modes);
	if (!found)
		return;
	for (int i = 0; !core && i < planned.operand_count; i++)
		split(plan, planned.operands[i], metric->operands[i]);
	planned.name = qualified_name(core, metric->name, 0);
	append_metric(plan, planned);
	add_notes(plan, metric);
}

static void grant_wish(struct plan *plan, const struct wish *wish)
{
	for (int i = 0, count = plan->metric_count; i < count; i++) {
		struct planned_metric planned = plan->metrics[i];

		if (planned.convert ||
		    planned.metric->group != wish->group->source ||
		    strcmp(planned.metric->name, wish->metric) != 0)
			continue;
		planned.asked_as = qualified_name(planned.core, wish->typed, 0);
		if (wish->alias && wish->alias->convert) {
			planned.name = planned.asked_as;
			planned.unit = wish->alias->unit;
			planned.convert = wish->alias->convert;
			append_metric(plan, planned);
		} else {
			plan->metrics[i] = planned;
		}
	}
}

void plan_metrics(struct plan *plan)
{
	const struct group *groups = all_groups();

	for_each_scope(core) {
		for (const struct group *group = groups; group;
		     group = group->next) {
			const struct pc_metric *m = metrics_of(group, core);

			for (; m && (group->wanted || group->automatic);
			     m = m->next)
				if (!is_planned(plan, m, core, group->wanted))
					plan_metric(plan, m, core);
		}
	}
	for (int i = 0; i < plan->wish_count; i++)
		grant_wish(plan, &plan->wishes[i]);
}
