// SPDX-License-Identifier: BSD-3-Clause
/*
 * Draws the shares of a group as a bar, and says what the largest means. A
 * share is a metric that has a meaning, and is within no other.
 */
#include <math.h>
#include <string.h>

#include "common/cli.h"
#include "common/output.h"
#include "pmuctr/stat/report.h"

#define BAR_WIDTH 70
#define TEXT_WIDTH 76
#define SYMBOLS "#x.=+o*%"
#define MAX_SHARES (sizeof(SYMBOLS) - 1)

struct shares {
	const struct planned_metric *metrics[MAX_SHARES];
	double values[MAX_SHARES], total;
	unsigned int count, largest;
};

/* Those that belong with @first, within @whole or nothing; false if any lacks. */
static bool gather(const struct report *report, const struct row *row,
		   const struct planned_metric *first, const char *whole,
		   struct shares *shares)
{
	const struct plan *plan = report->plan;

	*shares = (struct shares){};
	for (const struct planned_metric *m = plan->metrics;
	     m < plan->metrics + plan->metric_count &&
	     shares->count < MAX_SHARES;
	     m++) {
		double *value = &shares->values[shares->count];

		if (m->metric->group != first->metric->group ||
		    m->core != first->core || m->convert ||
		    !m->metric->meaning ||
		    strcmp(m->metric->within ?: "", whole) != 0)
			continue;
		if (!has_value(compute_metric(report, row, m, value)) ||
		    *value < 0)
			return false;
		if (*value > shares->values[shares->largest])
			shares->largest = shares->count;
		shares->total += *value;
		shares->metrics[shares->count++] = m;
	}
	return shares->count > 1 && shares->total > 0;
}

static void draw_bar(FILE *out, const struct shares *shares)
{
	double sum = 0;
	long drawn = 0;

	fputs("  [", out);
	for (unsigned int i = 0; i < shares->count; i++) {
		sum += shares->values[i];
		for (; drawn < lround(BAR_WIDTH * sum / shares->total); drawn++)
			fputc(SYMBOLS[i], out);
	}
	fputs("]\n ", out);
	for (unsigned int i = 0; i < shares->count; i++)
		fprintf(out, "  %c %s", SYMBOLS[i],
			shares->metrics[i]->metric->name);
	fputc('\n', out);
}

void write_paragraph(FILE *out, const char *text)
{
	while (*text) {
		int length = wrap_length(text, TEXT_WIDTH);
		char *line = format_text("  %.*s", length, text);

		write_plain(out, line);
		fputc('\n', out);
		free(line);
		text += length + strspn(text + length, " ");
	}
}

static void explain_largest(FILE *out, const char *lead,
			    const struct shares *shares)
{
	const struct pc_metric *metric =
		shares->metrics[shares->largest]->metric;
	char *text =
		format_text("%s %s: %s", lead, metric->name, metric->meaning);

	write_paragraph(out, text);
	free(text);
}

void write_shares(const struct report *report, const struct row *row)
{
	const struct plan *plan = report->plan;
	bool brief = report->row_count > 1 || report->request->interval_ms;
	struct shares shares;

	for (const struct planned_metric *m = plan->metrics;
	     m < plan->metrics + plan->metric_count; m++) {
		if (!m->metric->meaning || m->metric->within ||
		    !gather(report, row, m, "", &shares) ||
		    shares.metrics[0] != m)
			continue;
		fputc('\n', report->out);
		if (m->core)
			fprintf(report->out, "  On the %s cores:\n",
				m->core->name);
		draw_bar(report->out, &shares);
		if (brief)
			continue;
		explain_largest(report->out, "The largest is", &shares);
		if (gather(report, row, m,
			   shares.metrics[shares.largest]->metric->name,
			   &shares))
			explain_largest(report->out, "Most of that is",
					&shares);
	}
}
