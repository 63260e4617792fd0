// SPDX-License-Identifier: BSD-3-Clause
#include "pmuctr/stat/report.h"

#include <math.h>
#include <sys/param.h>

#include "common/cli.h"

struct row *add_row(struct report *report, int id, const char *name)
{
	const struct plan *plan = report->plan;
	size_t count = report->row_count++;
	struct row *row;

	/* The room doubles, at each power of two. */
	if (!(count & (count - 1)))
		report->rows = resize(report->rows, 2 * count, sizeof(*row));
	row = &report->rows[count];
	*row = (struct row){
		.id = id,
		.figures = allocate(plan->event_count, sizeof(*row->figures)),
		.metrics = allocate(plan->metric_count, sizeof(*row->metrics)),
	};
	snprintf(row->name, sizeof(row->name), "%s", name);
	return row;
}

void clear_report(struct report *report)
{
	while (report->row_count) {
		struct row *row = &report->rows[--report->row_count];

		free(row->figures);
		free(row->metrics);
	}
	for (int i = 0; i < report->plan->place_count; i++) {
		const struct place *place = &report->plan->places[i];

		add_row(report, place->id, "")->place = place;
	}
	report->elapsed = (struct statistics){};
	free(report->warning);
	report->warning = NULL;
}

void note_warning(struct report *report, const char *warning)
{
	if (report && !report->warning)
		report->warning = format_text("%s", warning);
}

void begin_run(struct report *report, int pass)
{
	for (int r = 0; r < report->row_count; r++)
		for (int i = 0; i < report->plan->event_count; i++)
			if (report->plan->events[i].pass == pass)
				report->rows[r].figures[i].latest = 0;
}

static long long nanoseconds(struct timeval time)
{
	return time.tv_sec * 1000000000LL + time.tv_usec * 1000LL;
}

static void end_figure(struct figure *figure, enum origin origin,
		       double elapsed, const struct rusage *usage)
{
	bool uses_usage = origin == FROM_USER_TIME ||
			  origin == FROM_SYSTEM_TIME;

	if (origin == FROM_NOWHERE || (uses_usage && !usage) ||
	    isnan(figure->latest))
		return;
	if (origin == FROM_ELAPSED)
		figure->latest = llround(elapsed * 1e9);
	if (uses_usage)
		figure->latest = nanoseconds(origin == FROM_USER_TIME ?
						     usage->ru_utime :
						     usage->ru_stime);
	figure->sum += figure->latest;
	statistics_add(&figure->runs, (double)figure->latest);
	if (origin == FROM_ELAPSED || uses_usage) {
		figure->clock = figure->ran = figure->counted =
			(double)figure->sum;
		figure->incomplete = false;
	}
}

static double evaluate(const struct planned_metric *metric,
		       const double *operands, double seconds)
{
	double value = pc_metric_value(metric->metric, operands, seconds);

	return metric->convert ? metric->convert(value) : value;
}

static void sample_metrics(const struct plan *plan, struct row *row,
			   double elapsed)
{
	for (int m = 0; m < plan->metric_count; m++) {
		const struct planned_metric *metric = &plan->metrics[m];
		double operands[PC_METRIC_OPERANDS], value;

		for (int i = 0; i < metric->operand_count; i++)
			operands[i] =
				(double)row->figures[metric->operands[i]].latest;
		value = evaluate(metric, operands, elapsed);
		if (isfinite(value))
			statistics_add(&row->metrics[m], value);
	}
}

void end_run(struct report *report, int pass, double elapsed,
	     const struct rusage *usage)
{
	const struct plan *plan = report->plan;

	statistics_add(&report->elapsed, elapsed);
	for (int r = 0; r < report->row_count; r++) {
		struct row *row = &report->rows[r];

		for (int i = 0; i < plan->event_count; i++)
			if (plan->events[i].pass == pass)
				end_figure(&row->figures[i],
					   plan->events[i].origin, elapsed,
					   usage);
		if (pass == plan->pass_count - 1)
			sample_metrics(plan, row, elapsed);
	}
}

double figure_share(const struct figure *figure)
{
	if (!figure->runs.count)
		return 0;
	return figure->counted < figure->ran ? figure->counted / figure->ran :
					       1;
}

enum quality figure_quality(const struct report *report, const struct row *row,
			    int event)
{
	const struct figure *figure = &row->figures[event];

	if (report->plan->events[event].origin == FROM_NOWHERE)
		return NOT_SUPPORTED;
	if (!figure_share(figure) && !figure->sum)
		return NOT_COUNTED;
	if (figure->incomplete ||
	    (figure->remark &&
	     figure->runs.count <
		     report->elapsed.count / report->plan->pass_count))
		return INCOMPLETE;
	return figure_share(figure) < 1 ? ESTIMATED : EXACT;
}

const char *quality_name(enum quality quality)
{
	static const char *const names[] = {
		[EXACT] = "exact",
		[ESTIMATED] = "estimated",
		[INCOMPLETE] = "incomplete",
		[NOT_COUNTED] = "not counted",
		[NOT_SUPPORTED] = "not supported",
	};

	return names[quality];
}

long double figure_value(const struct figure *figure)
{
	return figure->sum / figure->runs.count;
}

char *format_value(const struct figure *figure, char *text, long double value)
{
	if (figure->real)
		sprintf(text, "%.15g", (double)value);
	else
		sprintf(text, "%lld", llroundl(value));
	return text;
}

enum quality compute_metric(const struct report *report, const struct row *row,
			    const struct planned_metric *metric, double *value)
{
	double operands[PC_METRIC_OPERANDS];
	enum quality quality = EXACT;

	for (int i = 0; i < metric->operand_count; i++) {
		int event = metric->operands[i];
		enum quality own = figure_quality(report, row, event);

		operands[i] = row->figures[event].runs.mean;
		quality = MAX(quality, own);
		/* A kind of core on which nothing ran has no metrics. */
		if (metric->core && !row->figures[event].ran)
			quality = NOT_COUNTED;
	}
	*value = evaluate(metric, operands, report->elapsed.mean);
	return isfinite(*value) ? quality : NOT_COUNTED;
}

int metric_decimals(const struct planned_metric *metric, double value)
{
	if (!metric->metric->group->from_file || !value)
		return 3;
	return (int)fmin(fmax(3, 2 - floor(log10(fabs(value)))), 15);
}

void warn_of_flaws(const struct report *report)
{
	const struct outcome *outcome = &report->outcome;
	char *failure = describe_failure(outcome);

	/* Of a failure in every run, the exit status says enough. */
	if (failure && (outcome->uneven || fatal_signal(outcome)))
		warn_user("%s", failure);
	free(failure);
	if (outcome->early_runs)
		warn_user("the command ended before the delay did");
	if (report->warning)
		warn_user("counts are incomplete: %s", report->warning);
	for (int i = 0; report->row_count && i < report->plan->event_count; i++)
		if (report->rows->figures[i].remark)
			warn_user("%s: %s", report->plan->events[i].name,
				  report->rows->figures[i].remark);
	for (int i = 0; i < report->plan->note_count; i++)
		if (report->first && !report->on_stderr)
			warn_user("%s", report->plan->notes[i]);
}

static void write_numbers(FILE *out, const char *one, const char *many,
			  const struct numbers *numbers)
{
	const int *items = numbers->items;

	fputs(numbers->count == 1 ? one : many, out);
	for (int i = 0; i < numbers->count; i++) {
		int first = i;

		while (i + 1 < numbers->count && items[i + 1] == items[i] + 1)
			i++;
		fprintf(out, "%c%d", first ? ',' : ' ', items[first]);
		if (i > first)
			fprintf(out, "-%d", items[i]);
	}
}

char *describe_target(const struct request *request)
{
	char *text;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	if (!out)
		die("out of memory");
	if (request->pids.count)
		write_numbers(out, "process", "processes", &request->pids);
	else if (request->tids.count)
		write_numbers(out, "thread", "threads", &request->tids);
	else if (request->cpus.count)
		write_numbers(out, "CPU", "CPUs", &request->cpus);
	else
		for (char **word = request->command; *word; word++)
			fprintf(out, "%s%s", *word, word[1] ? " " : "");
	close_output(out, "to memory");
	return text;
}
