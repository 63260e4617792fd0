// SPDX-License-Identifier: BSD-3-Clause
#include "pmuctr/stat/report.h"

#include <math.h>
#include <sys/param.h>

#include "common/cli.h"

struct row *add_row(struct report *report, int id, const char *name)
{
	struct row *row;

	report->rows =
		resize(report->rows, report->row_count + 1, sizeof(*row));
	row = &report->rows[report->row_count++];
	row->id = id;
	snprintf(row->name, sizeof(row->name), "%s", name);
	row->figures =
		allocate(report->plan->event_count, sizeof(*row->figures));
	return row;
}

void add_run(struct figure *figure, long long value, double share)
{
	figure->share = figure->runs.count ? MIN(figure->share, share) : share;
	figure->sum += value;
	statistics_add(&figure->runs, value);
}

void clear_report(struct report *report)
{
	while (report->row_count)
		free(report->rows[--report->row_count].figures);
	report->elapsed = (struct statistics){};
	free(report->warning);
	report->warning = NULL;
}

enum quality figure_quality(const struct figure *figure)
{
	if (!figure->runs.count)
		return NOT_COUNTED;
	if (figure->incomplete)
		return INCOMPLETE;
	return figure->share < 1 ? ESTIMATED : EXACT;
}

const char *quality_name(enum quality quality)
{
	static const char *const names[] = {
		[EXACT] = "exact",
		[ESTIMATED] = "estimated",
		[INCOMPLETE] = "incomplete",
		[NOT_COUNTED] = "not counted",
	};

	return names[quality];
}

long long figure_value(const struct figure *figure)
{
	return llroundl((long double)figure->sum / figure->runs.count);
}

enum quality compute_metric(const struct report *report, const struct row *row,
			    const struct planned_metric *metric, double *value)
{
	double operands[MAX_OPERANDS];
	enum quality quality = EXACT;

	for (int i = 0; i < metric->operand_count; i++) {
		const struct figure *figure =
			&row->figures[metric->operands[i]];

		operands[i] = figure->runs.mean;
		quality = MAX(quality, figure_quality(figure));
	}
	*value = metric->metric->compute(operands, report->elapsed.mean);
	return isfinite(*value) ? quality : NOT_COUNTED;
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
	else if (request->cpus.count)
		write_numbers(out, "CPU", "CPUs", &request->cpus);
	else
		for (char **word = request->command; *word; word++)
			fprintf(out, "%s%s", *word, word[1] ? " " : "");
	close_output(out, "to memory");
	return text;
}
