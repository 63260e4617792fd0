// SPDX-License-Identifier: BSD-3-Clause
/*
 * The metrics that PAPI_HL_METRICS asks for. Regions only count their events: the
 * report has the formulas, and papi_hl_output_writer works them out.
 */
#include <pmuctr.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "highlevel/settings.h"
#include "metrics/metrics.h"

#define MAX_REFUSED 64

struct chooser {
	struct pc_hl_settings *settings;
	pc_hl_try_event *try_event;
	void *argument;
	struct pc_json json; /* the members of the report's list */
	int kept;
	int error;
	/* Of the group in hand. Each is tried, and so complained of, only once. */
	const char *refused[MAX_REFUSED];
	int refused_count;
};

static bool is_counted(const struct pc_hl_settings *settings, const char *event)
{
	for (int i = 0; i < settings->num_events; i++)
		if (pc_is_same_event(settings->events[i].name, event))
			return true;
	return false;
}

static bool count(struct chooser *chooser, const char *event)
{
	for (int i = 0; i < chooser->refused_count; i++)
		if (!strcmp(chooser->refused[i], event))
			return false;
	if (!chooser->error && !is_counted(chooser->settings, event))
		chooser->error = chooser->try_event(chooser->settings, event,
						    chooser->argument);
	if (is_counted(chooser->settings, event))
		return true;
	if (chooser->refused_count < MAX_REFUSED)
		chooser->refused[chooser->refused_count++] = event;
	return false;
}

/* Whether no formula of its name comes before it that the processor can count. */
static bool is_first(const struct pc_metric *all,
		     const struct pc_metric *metric)
{
	for (; all != metric; all = all->next)
		if (!strcmp(all->name, metric->name) &&
		    !pc_metric_lacks(all, NULL))
			return false;
	return true;
}

static bool keep(struct chooser *chooser, const struct pc_metric *metric)
{
	for (const char *const *event = metric->operands; *event; event++)
		if (!count(chooser, *event))
			return false;
	pc_json_open(&chooser->json, NULL, '{');
	pc_metric_describe(&chooser->json, metric);
	pc_json_close(&chooser->json, '}');
	chooser->kept++;
	return true;
}

/* Whole metrics take the counters before those that are within them. */
static void choose_level(struct chooser *chooser, const struct pc_metric *all,
			 bool parts, struct pc_text *left_out)
{
	for (const struct pc_metric *m = all; m; m = m->next) {
		if (!m->within == parts || !is_first(all, m))
			continue;
		if (!pc_metric_lacks(m, NULL)) {
			if (!keep(chooser, m))
				pc_text_add(left_out, " %s", m->name);
		} else if (m->group->from_file) {
			pc_hl_say("%s: a formula for %s does not serve: %s",
				  m->group->name, m->name, pmuctr_last_error());
		}
	}
}

static void choose_group(struct chooser *chooser, const char *name)
{
	char names[PAPI_HUGE_STR_LEN];
	struct pc_text left_out = pc_text_start(names, sizeof(names));
	struct pc_metric_group *group;
	struct pc_metric *all;

	if (pc_metric_group_open(name, &group) ||
	    pc_metrics_expand(group, NULL, &all)) {
		pc_hl_say("in PAPI_HL_METRICS: %s", pmuctr_last_error());
		if (group)
			pc_metric_group_close(group);
		return;
	}
	chooser->kept = chooser->refused_count = 0;
	choose_level(chooser, all, false, &left_out);
	choose_level(chooser, all, true, &left_out);
	if (*names)
		pc_hl_say("leaving out the metrics%s", names);
	else if (!chooser->kept)
		pc_hl_say("no metric of group '%s' can be counted: %s", name,
			  all && pc_metric_lacks(all, NULL) ?
				  pmuctr_last_error() :
				  "no formula is meant for its cores");
	for (unsigned int i = 0; i < group->event_count; i++)
		if (PAPI_query_named_event(group->events[i]) == PAPI_OK)
			count(chooser, group->events[i]);
	pc_metrics_free(all);
	pc_metric_group_close(group);
}

static void choose_groups(struct chooser *chooser, char *rest)
{
	for (char *name; !chooser->error && (name = strsep(&rest, ",\r\n"));) {
		size_t length;

		name += strspn(name, " \t");
		length = strlen(name);
		while (length && strchr(" \t", name[length - 1]))
			name[--length] = '\0';
		if (length)
			choose_group(chooser, name);
	}
}

int pc_hl_choose_metrics(struct pc_hl_settings *settings,
			 pc_hl_try_event *try_event, void *argument)
{
	const char *list = secure_getenv("PAPI_HL_METRICS");
	struct chooser chooser = { settings, try_event, .argument = argument };
	char *copy;
	size_t size;

	if (!list || !*list)
		return PAPI_OK;
	chooser.json =
		(struct pc_json){ open_memstream(&settings->metrics, &size),
				  .indented = true, .depth = 2 };
	if (!chooser.json.out)
		return pc_fail(PAPI_ENOMEM);
	copy = strdup(list);
	if (copy)
		choose_groups(&chooser, copy);
	if (ferror(chooser.json.out) | fclose(chooser.json.out) | !copy)
		chooser.error = pc_fail(PAPI_ENOMEM);
	free(copy);
	return chooser.error;
}
