// SPDX-License-Identifier: BSD-3-Clause
/* The report for people. */
#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>
#include <sys/param.h>

#include "common/cli.h"
#include "common/output.h"
#include "pmuctr/stat/report.h"

#define VALUE_WIDTH 20
#define THREAD_WIDTH 24

void format_count(const struct request *request, char *text, long long count)
{
	char digits[24];
	int length = sprintf(digits, "%lld", count);

	for (int i = 0; i < length; i++) {
		*text++ = digits[i];
		if (!request->plain_numbers && digits[i] != '-' &&
		    i + 1 < length && (length - i) % 3 == 1)
			*text++ = ',';
	}
	*text = '\0';
}

static int indent_of(const struct planned_metric *planned)
{
	return planned->metric->within ? 2 : 0;
}

static int name_width(const struct plan *plan)
{
	size_t width = 0;

	for (int i = 0; i < plan->event_count; i++)
		if (!plan->events[i].hidden)
			width = MAX(width, strlen(plan->events[i].name));
	for (int i = 0; i < plan->metric_count; i++)
		width = MAX(width, strlen(plan->metrics[i].name) +
					   indent_of(&plan->metrics[i]));
	return width;
}

/* Returns how many spaces lead to the column of remarks. */
static int begin_line(const struct report *report, const struct row *row,
		      enum quality quality, const char *value, const char *name)
{
	static const char *const marks[] = {
		[ESTIMATED] = "~", [INCOMPLETE] = "!"
	};
	FILE *out = report->out;
	char marked[96];

	if (report->request->interval_ms)
		fprintf(out, "%10.3f ", report->time);
	if (report->request->breakdown == PER_CPU)
		fprintf(out, "CPU%-4d", row->id);
	if (report->request->breakdown > PER_CPU)
		fprintf(out, "%-12s%4d", row->place->name,
			row->place->cpu_count);
	if (report->request->breakdown == PER_THREAD) {
		int used = write_plain(out, row->name);

		fprintf(out, "-%-*d", MAX(0, THREAD_WIDTH - 1 - used), row->id);
	}
	if (has_value(quality))
		snprintf(marked, sizeof(marked), "%s%s", marks[quality] ?: "",
			 value);
	else
		snprintf(marked, sizeof(marked), "<%s>", quality_name(quality));
	fprintf(out, "%*s  ", VALUE_WIDTH, marked);
	return name_width(report->plan) - write_plain(out, name);
}

static __attribute__((format(printf, 3, 4))) void
remark(FILE *out, int *padding, const char *format, ...)
{
	va_list arguments;

	fprintf(out, "%*s  ", MAX(0, *padding), "");
	*padding = 0;
	va_start(arguments, format);
	vfprintf(out, format, arguments);
	va_end(arguments);
}

static double spread_percent(const struct statistics *runs)
{
	return runs->mean ?
		       100 * statistics_deviation(runs) / fabs(runs->mean) :
		       0;
}

static void format_figure(const struct report *report,
			  const struct figure *figure, char *text,
			  long double value)
{
	if (figure->real)
		sprintf(text, "%.9g", (double)value);
	else
		format_count(report->request, text, llroundl(value));
}

static void write_event(const struct report *report, const struct row *row,
			int index)
{
	const struct planned_event *event = &report->plan->events[index];
	const struct figure *figure = &row->figures[index];
	enum quality quality = figure_quality(report, row, index);
	char value[32] = "", min[32], max[32];
	FILE *out = report->out;
	int padding;

	if (event->hidden)
		return;
	if (has_value(quality))
		format_figure(report, figure, value, figure_value(figure));
	padding = begin_line(report, row, quality, value, event->name);
	if (*event->unit)
		remark(out, &padding, "%s", event->unit);
	if (event->both_modes)
		remark(out, &padding, "both modes");
	if (has_value(quality) && figure->runs.count > 1) {
		format_figure(report, figure, min, figure->runs.min);
		format_figure(report, figure, max, figure->runs.max);
		remark(out, &padding, "+- %.2f%% (%s to %s)",
		       spread_percent(&figure->runs), min, max);
	}
	if (quality == ESTIMATED)
		remark(out, &padding, "estimated from %.1f%% of the time",
		       floor(figure_share(figure) * 1000) / 10);
	if (quality == INCOMPLETE)
		remark(out, &padding, "incomplete");
	if (figure->remark)
		remark(out, &padding, "%s", figure->remark);
	if (quality == NOT_SUPPORTED && report->first && row == report->rows) {
		remark(out, &padding, "%s", "");
		write_plain(out, event->reason);
	}
	fputc('\n', out);
}

/* A report of one row would else leave no trace of what was asked for. */
static bool shows_absence(const struct report *report,
			  const struct planned_metric *planned)
{
	const struct pc_metric *metric = planned->metric;

	return planned->asked_as && !planned->core && !metric->within &&
	       (metric->meaning || metric->group->from_file) &&
	       !report->request->interval_ms &&
	       report->request->breakdown == IN_TOTAL;
}

static void write_metric(const struct report *report, const struct row *row,
			 const struct planned_metric *planned)
{
	double number;
	enum quality quality = compute_metric(report, row, planned, &number);
	char value[64], *name;
	int padding;

	if (quality == NOT_COUNTED && !shows_absence(report, planned))
		return;
	snprintf(value, sizeof(value), "%.*f", metric_decimals(planned, number),
		 number);
	name = format_text("%*s%s", indent_of(planned), "", planned->name);
	padding = begin_line(report, row, quality, value, name);
	free(name);
	if (quality == NOT_COUNTED) {
		remark(report->out, &padding,
		       "it divides by zero, or an event has no value");
	} else if (*planned->unit) {
		remark(report->out, &padding, "%s", "");
		write_plain(report->out, planned->unit);
	}
	fputc('\n', report->out);
}

static void write_heading(const struct report *report)
{
	static const char *const modes[] = { "", "user", "kernel",
					     "user and kernel" };
	const struct request *request = report->request;
	const char *quote = counts_command(request) ? "'" : "";
	char *target = describe_target(request);
	int passes = report->plan->pass_count;
	FILE *out = report->out;

	fprintf(out, "\nCounts for %s", quote);
	write_plain(out, target);
	fprintf(out, "%s, in %s mode", quote, modes[request->modes]);
	if (passes > 1)
		fprintf(out, ", from %d passes", passes);
	if (report->elapsed.count >= 2L * passes)
		fprintf(out, ", mean of %ld runs",
			report->elapsed.count / passes);
	fputs(":\n\n", out);
	free(target);
}

static void write_elapsed(const struct report *report)
{
	fprintf(report->out, "%*.6f  seconds elapsed", VALUE_WIDTH,
		report->elapsed.mean);
	if (report->elapsed.count > 1)
		fprintf(report->out, "  +- %.2f%%",
			spread_percent(&report->elapsed));
	if (report->outcome.interrupted)
		fputs("  (interrupted)", report->out);
	else if (report->outcome.timed_out)
		fputs("  (timed out)", report->out);
	fputs("\n\n", report->out);
}

static void write_note(FILE *out, const char *lead, const char *text)
{
	fputs(lead, out);
	write_plain(out, text);
	fputs("\n\n", out);
}

static void write_notes(const struct report *report)
{
	char *failure = describe_failure(&report->outcome);

	if (failure) {
		failure[0] = (char)toupper(failure[0]);
		write_note(report->out, "", failure);
		free(failure);
	}
	if (report->outcome.early_runs)
		write_note(report->out, "",
			   "The command ended before the delay did");
	if (report->warning)
		write_note(report->out,
			   "Counts are incomplete: ", report->warning);
}

void write_table_report(const struct report *report)
{
	const struct plan *plan = report->plan;

	if (report->first)
		write_heading(report);
	for (int r = 0; r < report->row_count; r++) {
		for (int i = 0; i < plan->event_count; i++)
			write_event(report, &report->rows[r], i);
		for (int i = 0; i < plan->metric_count; i++)
			write_metric(report, &report->rows[r],
				     &plan->metrics[i]);
		write_shares(report, &report->rows[r]);
		fputc('\n', report->out);
	}
	for (int i = 0; report->first && i < plan->note_count; i++) {
		write_paragraph(report->out, plan->notes[i]);
		fputc('\n', report->out);
	}
	if (!report->request->interval_ms)
		write_elapsed(report);
	write_notes(report);
}
