// SPDX-License-Identifier: BSD-3-Clause
/* Metrics as JSON, for those who work them out themselves. */
#include <pmuctr.h>
#include <stdlib.h>

#include "base/error.h"
#include "metrics/line.h"

static void write_step(FILE *out, const struct pc_metric_step *step)
{
	if (step->operation == PC_METRIC_NUMBER)
		fprintf(out, "%.*s", step->length, step->text);
	else if (step->operation == PC_METRIC_EVENT)
		fprintf(out, "N%d", step->index);
	else if (step->operation == PC_METRIC_SECONDS)
		fputs("SECONDS", out);
	else if (step->operation == PC_METRIC_MIN)
		fputs("min", out);
	else if (step->operation == PC_METRIC_MAX)
		fputs("max", out);
	else
		fputc(step->operation, out);
}

static void write_list(struct pc_json *json, const char *key,
		       const char *const *texts, size_t most)
{
	pc_json_open(json, key, '[');
	for (size_t i = 0; i < most && texts[i]; i++)
		pc_json_string(json, NULL, texts[i]);
	pc_json_close(json, ']');
}

void pc_metric_describe(struct pc_json *json, const struct pc_metric *metric)
{
	pc_json_string(json, "name", metric->name);
	pc_json_string(json, "unit", metric->unit);
	pc_json_string(json, "formula", metric->formula);
	write_list(json, "events", metric->operands, PC_METRIC_OPERANDS);
	write_list(json, "notes", metric->notes, PC_METRIC_NOTES);
	/* The steps need no escapes. */
	pc_json_value(json, "postfix", "\"");
	for (unsigned int i = 0; i < metric->step_count; i++) {
		write_step(json->out, &metric->steps[i]);
		fputc(i + 1 < metric->step_count ? ' ' : '"', json->out);
	}
}

static int write_group(struct pc_json *json, const char *name)
{
	const struct pc_built_in_group *built_in = pc_built_in_group(name);
	struct pc_metric_group *group;
	struct pc_metric *metrics;
	int error = pc_metric_group_open(name, &group);

	if (error)
		return error;
	error = pc_metrics_expand(group, NULL, &metrics);
	pc_json_open(json, NULL, '{');
	pc_json_string(json, "name", group->name);
	pc_json_string(json, "description", group->description);
	pc_json_value(json, "automatic",
		      built_in && built_in->automatic ? "true" : "false");
	write_list(json, "events", group->events, group->event_count);
	pc_json_open(json, "metrics", '[');
	for (const struct pc_metric *m = metrics; m; m = m->next) {
		pc_json_open(json, NULL, '{');
		pc_metric_describe(json, m);
		pc_json_close(json, '}');
	}
	pc_json_close(json, ']');
	pc_json_close(json, '}');
	pc_metrics_free(metrics);
	pc_metric_group_close(group);
	return error;
}

static int write_groups(struct pc_json *json, const char *name)
{
	int error = PAPI_OK;

	pc_json_open(json, NULL, '[');
	if (name)
		error = write_group(json, name);
	for (const struct pc_built_in_group *group = pc_built_in_groups;
	     !name && !error && group->name; group++)
		error = write_group(json, group->name);
	pc_json_close(json, ']');
	return error;
}

int pmuctr_describe_metrics(const char *group, char **text)
{
	struct pc_json json = { 0 };
	bool failed;
	size_t size;
	int error;

	if (!text)
		return pc_fail(PAPI_EINVAL);
	*text = NULL;
	if (!PAPI_is_initialized())
		return pc_fail(PAPI_ENOINIT);
	json.out = open_memstream(text, &size);
	if (!json.out)
		return pc_fail(PAPI_ENOMEM);
	error = write_groups(&json, group);
	failed = ferror(json.out);
	if ((fclose(json.out) || failed) && !error)
		error = pc_fail(PAPI_ENOMEM);
	if (error) {
		free(*text);
		*text = NULL;
	}
	return error;
}
