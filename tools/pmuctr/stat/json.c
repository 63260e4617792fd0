// SPDX-License-Identifier: BSD-3-Clause
/* The report as one line of JSON. pmuctr-stat(1) specifies the keys. */
#include "api/commands.h"
#include "pmuctr/stat/report.h"

static void write_numbers(struct pc_json *json, const char *key,
			  const struct numbers *numbers)
{
	pc_json_open(json, key, '[');
	for (int i = 0; i < numbers->count; i++)
		pc_json_value(json, NULL, "%d", numbers->items[i]);
	pc_json_close(json, ']');
}

static void write_flag(struct pc_json *json, const char *key, bool flag)
{
	pc_json_value(json, key, "%s", flag ? "true" : "false");
}

static void open_item(struct pc_json *json, const char *name, const char *unit,
		      enum quality quality)
{
	pc_json_open(json, NULL, '{');
	pc_json_string(json, "name", name);
	pc_json_string(json, "unit", unit);
	pc_json_string(json, "quality", quality_name(quality));
}

static void write_event(struct pc_json *json, const struct report *report,
			const struct row *row, int index)
{
	const struct planned_event *event = &report->plan->events[index];
	const struct figure *figure = &row->figures[index];
	enum quality quality = figure_quality(report, row, index);
	char text[32];

	open_item(json, event->name, event->unit, quality);
	if (has_value(quality))
		pc_json_value(json, "value", "%s",
			      format_value(figure, text, figure_value(figure)));
	else
		pc_json_value(json, "value", "null");
	pc_json_value(json, "share", "%.6g", figure_share(figure));
	if (has_value(quality) && figure->runs.count > 1) {
		pc_json_value(json, "deviation", figure->real ? "%.9g" : "%.3f",
			      statistics_deviation(&figure->runs));
		pc_json_value(json, "min", "%s",
			      format_value(figure, text, figure->runs.min));
		pc_json_value(json, "max", "%s",
			      format_value(figure, text, figure->runs.max));
	}
	if (event->both_modes)
		write_flag(json, "both_modes", true);
	if (figure->remark)
		pc_json_string(json, "remark", figure->remark);
	if (event->reason)
		pc_json_string(json, "reason", event->reason);
	pc_json_close(json, '}');
}

static void write_metric(struct pc_json *json, const struct report *report,
			 const struct row *row, int index)
{
	const struct planned_metric *planned = &report->plan->metrics[index];
	double value;
	enum quality quality = compute_metric(report, row, planned, &value);

	open_item(json, planned->name, planned->unit, quality);
	if (quality == NOT_COUNTED)
		pc_json_value(json, "value", "null");
	else
		pc_json_value(json, "value", "%.9g", value);
	if (has_value(quality) && row->metrics[index].count > 1)
		pc_json_value(json, "deviation", "%.9g",
			      statistics_deviation(&row->metrics[index]));
	pc_json_close(json, '}');
}

static void write_row(struct pc_json *json, const struct report *report,
		      const struct row *row)
{
	pc_json_open(json, NULL, '{');
	if (report->request->breakdown == PER_CPU)
		pc_json_value(json, "cpu", "%d", row->id);
	if (report->request->breakdown > PER_CPU) {
		pc_json_string(json, place_word(report->request->breakdown),
			       row->place->name);
		pc_json_value(json, "cpu_count", "%d", row->place->cpu_count);
	}
	if (report->request->breakdown == PER_THREAD) {
		pc_json_value(json, "tid", "%d", row->id);
		pc_json_string(json, "thread", row->name);
	}
	pc_json_open(json, "events", '[');
	for (int i = 0; i < report->plan->event_count; i++)
		if (!report->plan->events[i].hidden)
			write_event(json, report, row, i);
	pc_json_close(json, ']');
	pc_json_open(json, "metrics", '[');
	for (int i = 0; i < report->plan->metric_count; i++)
		write_metric(json, report, row, i);
	pc_json_close(json, ']');
	pc_json_close(json, '}');
}

void write_json_outcome(struct pc_json *json, const struct outcome *outcome)
{
	pc_json_value(json, "status", "%d", outcome->status);
	write_flag(json, "interrupted", outcome->interrupted);
	if (outcome->timed_out)
		write_flag(json, "timed_out", true);
	if (outcome->early_runs)
		pc_json_value(json, "early_runs", "%d", outcome->early_runs);
	if (outcome->failed_runs)
		pc_json_value(json, "failed_runs", "%d", outcome->failed_runs);
	if (fatal_signal(outcome))
		pc_json_value(json, "signal", "%d", fatal_signal(outcome));
}

void write_json_command(struct pc_json *json, const struct request *request)
{
	pc_json_open(json, "command", '[');
	for (char **word = request->command; word && *word; word++)
		pc_json_string(json, NULL, *word);
	pc_json_close(json, ']');
	write_numbers(json, "pids", &request->pids);
	write_numbers(json, "cpus", &request->cpus);
}

static void write_circumstances(struct pc_json *json,
				const struct report *report)
{
	const struct request *request = report->request;
	int passes = report->plan->pass_count;

	write_json_command(json, request);
	if (request->tids.count)
		write_numbers(json, "tids", &request->tids);
	write_flag(json, "kernel", request->modes & PMUCTR_EVENT_KERNEL);
	write_flag(json, "user", request->modes & PMUCTR_EVENT_USER);
	if (request->no_inherit)
		write_flag(json, "no_inherit", true);
	if (request->delay_ms)
		pc_json_value(json, "delay", "%.3f",
			      (double)request->delay_ms / 1000);
	pc_json_value(json, "passes", "%d", passes);
	pc_json_value(json, "runs", "%ld", report->elapsed.count / passes);
	if (request->interval_ms)
		pc_json_value(json, "time", "%.9f", report->time);
	pc_json_value(json, "elapsed", "%.9f", report->elapsed.mean);
	if (report->elapsed.count > 1)
		pc_json_value(json, "elapsed_deviation", "%.9f",
			      statistics_deviation(&report->elapsed));
	if (report->last)
		write_json_outcome(json, &report->outcome);
	if (report->warning)
		pc_json_string(json, "warning", report->warning);
	if (!report->plan->note_count)
		return;
	pc_json_open(json, "notes", '[');
	for (int i = 0; i < report->plan->note_count; i++)
		pc_json_string(json, NULL, report->plan->notes[i]);
	pc_json_close(json, ']');
}

void write_json_report(const struct report *report)
{
	struct pc_json json = { .out = report->out };

	pc_json_open(&json, NULL, '{');
	write_circumstances(&json, report);
	pc_json_open(&json, "results", '[');
	for (int i = 0; i < report->row_count; i++)
		write_row(&json, report, &report->rows[i]);
	pc_json_close(&json, ']');
	pc_json_close(&json, '}');
}
