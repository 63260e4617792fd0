// SPDX-License-Identifier: BSD-3-Clause
/* The report as the lines of perf stat -x and -j, in the layout of Linux 6.1. */
#include <math.h>
#include <stdarg.h>
#include <string.h>
#include <sys/param.h>
#include <time.h>

#include "common/events.h"
#include "common/output.h"
#include "pmuctr/stat/ratios.h"

struct line {
	FILE *out;
	const char *separator; /* NULL for JSON */
	bool begun;
};

static void begin_field(struct line *line, const char *key)
{
	if (!line->separator)
		fprintf(line->out, "%s\"%s\" : ", line->begun ? ", " : "{",
			key);
	else if (line->begun)
		fputs(line->separator, line->out);
	line->begun = true;
}

static PRINTF_LIKE(3) void put_number(struct line *line, const char *key,
				      const char *format, ...)
{
	va_list arguments;

	begin_field(line, key);
	va_start(arguments, format);
	vfprintf(line->out, format, arguments);
	va_end(arguments);
}

/* Our own text, or an event as it was typed: perf leaves its commas in. */
static void put_text(struct line *line, const char *key, const char *text)
{
	begin_field(line, key);
	if (line->separator)
		write_plain(line->out, text);
	else
		pc_json_string(&(struct pc_json){ .out = line->out }, NULL,
			       text);
}

/* A name that someone chose. The layout has no quotes to keep it in its field. */
static void put_name(struct line *line, const char *key, const char *name)
{
	if (!line->separator) {
		put_text(line, key, name);
		return;
	}
	begin_field(line, key);
	write_unquoted(line->out, name, line->separator);
}

static void put_place(struct line *line, enum breakdown breakdown,
		      const struct row *row)
{
	char text[TASK_NAME_SIZE + 16];

	if (breakdown == PER_THREAD) {
		snprintf(text, sizeof(text), "%s-%d", row->name, row->id);
		put_name(line, "thread", text);
	} else if (breakdown == PER_CPU) {
		snprintf(text, sizeof(text), "%d", row->id);
		put_text(line, "cpu",
			 line->separator ? row->place->name : text);
	} else if (breakdown != IN_TOTAL) {
		put_text(line, place_word(breakdown), row->place->name);
		put_number(line, "aggregate-number", "%d",
			   row->place->cpu_count);
	}
}

static struct line begin_line(const struct report *report,
			      const struct row *row)
{
	struct line line = { .out = report->out,
			     .separator = report->request->separator };

	if (report->request->interval_ms)
		put_number(&line, "interval", "%*.9f", line.separator ? 16 : 0,
			   report->time);
	put_place(&line, report->request->breakdown, row);
	return line;
}

static void end_line(struct line *line, struct ratio ratio)
{
	if (ratio.unit || !line->separator)
		put_number(line, "metric-value", "%.*f",
			   MAX(ratio.decimals, line->separator ? 0 : 6),
			   ratio.value);
	else
		put_text(line, "metric-value", "");
	put_text(line, "metric-unit", ratio.unit ?: "");
	fputs(line->separator ? "\n" : "}\n", line->out);
}

static void put_count(struct line *line, const struct planned_event *event,
		      const struct figure *figure, enum quality quality)
{
	bool is_clock = *event->unit && event->origin == FROM_SET &&
			!event->ambient;
	bool is_energy = !strcmp(event->unit, "nJ");
	char text[64];

	if (!has_value(quality))
		snprintf(text, sizeof(text), "<%s>", quality_name(quality));
	else if (is_clock || is_energy)
		snprintf(text, sizeof(text), "%.*f", line->separator ? 2 : 6,
			 figure->runs.mean / (is_clock ? 1e6 : 1e9));
	else if (figure->real)
		format_value(figure, text, figure_value(figure));
	else
		snprintf(text, sizeof(text), "%lld%s",
			 llroundl(figure_value(figure)),
			 line->separator ? "" : ".000000");
	put_text(line, "counter-value", text);
	put_text(line, "unit",
		 is_clock  ? "msec" :
		 is_energy ? "Joules" :
			     event->unit);
}

/* perf gives the standard error of the mean, as a percentage of it. */
static double variance(const struct statistics *runs)
{
	if (!runs->mean)
		return 0;
	return 100 * statistics_deviation(runs) / sqrt((double)runs->count) /
	       fabs(runs->mean);
}

/* Only a share of exactly 1 may pass for 100.00. */
static double percent_running(const struct figure *figure)
{
	if (figure->counted >= figure->clock - 0.5)
		return 100;
	return fmin(100 * figure->counted / figure->clock, 99.99);
}

static void write_event(const struct report *report, const struct row *row,
			int index)
{
	const struct planned_event *event = &report->plan->events[index];
	const struct figure *figure = &row->figures[index];
	long runs = figure->runs.count;
	struct line line;

	/* Readers add the rows up, and the elapsed time is the same in all. */
	if (event->hidden ||
	    (event->origin >= FROM_ELAPSED && row != report->rows))
		return;
	line = begin_line(report, row);
	put_count(&line, event, figure, figure_quality(report, row, index));
	if (event->named)
		put_name(&line, "event", event->name);
	else
		put_text(&line, "event", event->name);
	if (report->request->repeats > 1)
		put_number(&line, "variance", "%.2f%s", variance(&figure->runs),
			   line.separator ? "%" : "");
	put_number(&line, "event-runtime", "%.0f",
		   runs ? figure->counted / (double)runs : 0);
	put_number(&line, "pcnt-running", "%.2f",
		   runs ? percent_running(figure) : 100);
	end_line(&line, ratio_of(report, row, index));
}

static void write_metric(const struct report *report, const struct row *row,
			 const struct planned_metric *metric)
{
	struct ratio ratio = { .unit = metric->asked_as };
	int empty_fields = report->request->repeats > 1 ? 6 : 5;
	struct line line;

	if (!metric->asked_as ||
	    !has_value(compute_metric(report, row, metric, &ratio.value)))
		return;
	ratio.decimals = metric_decimals(metric, ratio.value);
	line = begin_line(report, row);
	while (line.separator && empty_fields--)
		put_text(&line, "", "");
	end_line(&line, ratio);
}

/* Scripts skip these two lines by their number. */
static void write_heading(const struct report *report)
{
	const struct request *request = report->request;
	char date[32];

	if (request->separator && request->output &&
	    strcmp(request->output, "-") != 0)
		fprintf(report->out, "# started on %s\n",
			ctime_r(&report->started, date));
}

static void explain_events(const struct report *report)
{
	for (int i = 0; i < report->plan->event_count; i++) {
		const struct planned_event *event = &report->plan->events[i];

		if (event->reason)
			warn_user("%s is not supported: %s", event->name,
				  event->reason);
		if (event->both_modes)
			warn_user("%s counts both modes", event->name);
	}
}

void write_perf_report(const struct report *report)
{
	const struct plan *plan = report->plan;
	const struct row *rows = report->rows;
	/* perf has all CPUs or threads for an event, but all events for a core. */
	int stride = report->request->breakdown > PER_CPU ? 1 :
							    report->row_count;

	if (report->first)
		write_heading(report);
	if (report->first && report->request->verbose)
		explain_events(report);
	for (int first = 0; first < report->row_count; first += stride) {
		for (int i = 0; i < plan->event_count; i++)
			for (int r = first; r < first + stride; r++)
				write_event(report, &rows[r], i);
		for (int i = 0; i < plan->metric_count; i++)
			for (int r = first; r < first + stride; r++)
				write_metric(report, &rows[r],
					     &plan->metrics[i]);
	}
	warn_of_flaws(report);
}
