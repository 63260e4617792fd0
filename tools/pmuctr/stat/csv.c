// SPDX-License-Identifier: BSD-3-Clause
/* The report as CSV, one figure a line. pmuctr-stat(1) specifies the columns. */
#include "common/cli.h"
#include "common/output.h"
#include "pmuctr/stat/report.h"

#define COLUMNS \
	"time,cpu,tid,target,kind,name,unit,quality,value,share,deviation"

/* Writes the columns before the value. @row is NULL for the whole report. */
static void begin_line(const struct report *report, const struct row *row,
		       const char *kind, const char *name, const char *unit,
		       enum quality quality)
{
	enum breakdown breakdown = row ? report->request->breakdown : IN_TOTAL;
	char *target = describe_target(report->request);
	FILE *out = report->out;

	if (report->request->interval_ms)
		fprintf(out, "%.6f", report->time);
	if (breakdown == PER_CPU)
		fprintf(out, ",%d,,", row->id);
	else if (breakdown == PER_THREAD)
		fprintf(out, ",,%d,", row->id);
	else
		fputs(",,,", out);
	if (breakdown > PER_CPU)
		write_csv(out, row->place->name);
	else
		write_csv(out, breakdown == PER_THREAD ? row->name : target);
	fprintf(out, ",%s,", kind);
	write_csv(out, name);
	fputc(',', out);
	write_csv(out, unit);
	fprintf(out, ",%s,", quality_name(quality));
	free(target);
}

static void write_row(const struct report *report, const struct row *row)
{
	const struct plan *plan = report->plan;
	FILE *out = report->out;
	char text[32];

	for (int i = 0; i < plan->event_count; i++) {
		const struct figure *figure = &row->figures[i];
		enum quality quality = figure_quality(report, row, i);

		if (plan->events[i].hidden)
			continue;
		begin_line(report, row, "event", plan->events[i].name,
			   plan->events[i].unit, quality);
		if (has_value(quality))
			fputs(format_value(figure, text, figure_value(figure)),
			      out);
		fprintf(out, ",%.6f,", figure_share(figure));
		if (has_value(quality) && figure->runs.count > 1)
			fprintf(out, figure->real ? "%.9g" : "%.3f",
				statistics_deviation(&figure->runs));
		fputc('\n', out);
	}
	for (int i = 0; i < plan->metric_count; i++) {
		const struct planned_metric *metric = &plan->metrics[i];
		double value;
		enum quality quality =
			compute_metric(report, row, metric, &value);

		begin_line(report, row, "metric", metric->name, metric->unit,
			   quality);
		if (quality != NOT_COUNTED)
			fprintf(out, "%.9g", value);
		fputs(",,\n", out);
	}
}

void write_csv_report(const struct report *report)
{
	const struct outcome *outcome = &report->outcome;
	bool cut_short = outcome->interrupted || fatal_signal(outcome);
	FILE *out = report->out;

	if (report->first)
		fputs(COLUMNS "\n", out);
	for (int i = 0; i < report->row_count; i++)
		write_row(report, &report->rows[i]);
	begin_line(report, NULL, "time", "elapsed", "s",
		   cut_short ? INCOMPLETE : EXACT);
	fprintf(out, "%.9f,,", report->elapsed.mean);
	if (report->elapsed.count > 1)
		fprintf(out, "%.9f", statistics_deviation(&report->elapsed));
	fputc('\n', out);
	if (!report->on_stderr)
		warn_of_flaws(report);
}
