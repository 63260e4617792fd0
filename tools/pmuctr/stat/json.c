// SPDX-License-Identifier: BSD-3-Clause
/* The report as one line of JSON. pmuctr-stat(1) specifies the keys. */
#include "pmuctr/stat/report.h"
#include "base/json.h"

static void write_numbers(FILE *out, const char *key,
			  const struct numbers *numbers)
{
	fprintf(out, ",\"%s\":[", key);
	for (int i = 0; i < numbers->count; i++)
		fprintf(out, "%s%d", i ? "," : "", numbers->items[i]);
	fputc(']', out);
}

static void begin_item(FILE *out, int index, const char *name, const char *unit,
		       enum quality quality)
{
	fprintf(out, "%s{\"name\":", index ? "," : "");
	pc_json_string(out, name);
	fputs(",\"unit\":", out);
	pc_json_string(out, unit);
	fprintf(out, ",\"quality\":\"%s\",\"value\":", quality_name(quality));
}

static void write_event(const struct report *report, const struct row *row,
			int index)
{
	const struct planned_event *event = &report->plan->events[index];
	const struct figure *figure = &row->figures[index];
	FILE *out = report->out;

	begin_item(out, index, event->name, event->unit,
		   figure_quality(figure));
	if (figure->runs.count)
		fprintf(out, "%lld", figure_value(figure));
	else
		fputs("null", out);
	fprintf(out, ",\"share\":%.6g", figure->share);
	if (figure->runs.count > 1)
		fprintf(out, ",\"deviation\":%.3f,\"min\":%.0f,\"max\":%.0f",
			statistics_deviation(&figure->runs), figure->runs.min,
			figure->runs.max);
	fputc('}', out);
}

static void write_metric(const struct report *report, const struct row *row,
			 int index)
{
	const struct planned_metric *planned = &report->plan->metrics[index];
	double value;
	enum quality quality = compute_metric(report, row, planned, &value);

	begin_item(report->out, index, planned->metric->name,
		   planned->metric->unit, quality);
	if (quality == NOT_COUNTED)
		fputs("null}", report->out);
	else
		fprintf(report->out, "%.9g}", value);
}

static void write_row(const struct report *report, const struct row *row)
{
	FILE *out = report->out;

	fputs(row == report->rows ? "{" : ",{", out);
	if (report->request->breakdown == PER_CPU)
		fprintf(out, "\"cpu\":%d,", row->id);
	if (report->request->breakdown == PER_THREAD) {
		fprintf(out, "\"tid\":%d,\"thread\":", row->id);
		pc_json_string(out, row->name);
		fputc(',', out);
	}
	fputs("\"events\":[", out);
	for (int i = 0; i < report->plan->event_count; i++)
		write_event(report, row, i);
	fputs("],\"metrics\":[", out);
	for (int i = 0; i < report->plan->metric_count; i++)
		write_metric(report, row, i);
	fputs("]}", out);
}

static void write_circumstances(const struct report *report)
{
	const struct request *request = report->request;
	FILE *out = report->out;

	fputs("\"command\":[", out);
	for (char **word = request->command; word && *word; word++) {
		pc_json_string(out, *word);
		fputs(word[1] ? "," : "", out);
	}
	fputc(']', out);
	write_numbers(out, "pids", &request->pids);
	write_numbers(out, "cpus", &request->cpus);
	fprintf(out, ",\"kernel\":%s,\"passes\":%d,\"runs\":%ld",
		request->kernel ? "true" : "false", report->plan->pass_count,
		report->elapsed.count / report->plan->pass_count);
	if (request->interval_ms)
		fprintf(out, ",\"time\":%.9f", report->time);
	fprintf(out, ",\"elapsed\":%.9f", report->elapsed.mean);
	if (report->elapsed.count > 1)
		fprintf(out, ",\"elapsed_deviation\":%.9f",
			statistics_deviation(&report->elapsed));
	if (report->last)
		fprintf(out, ",\"status\":%d,\"interrupted\":%s",
			report->status, report->interrupted ? "true" : "false");
	if (report->warning) {
		fputs(",\"warning\":", out);
		pc_json_string(out, report->warning);
	}
}

void write_json_report(const struct report *report)
{
	fputc('{', report->out);
	write_circumstances(report);
	fputs(",\"results\":[", report->out);
	for (int i = 0; i < report->row_count; i++)
		write_row(report, &report->rows[i]);
	fputs("]}\n", report->out);
}
