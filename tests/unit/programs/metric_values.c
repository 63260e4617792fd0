// SPDX-License-Identifier: GPL-2.0
/*
 * metric_values GROUP CPU CORE ID SMT: prints "NAME VALUE" for each metric that
 * the core has. The standard input has "CODE COUNT" for each hardware event. ID
 * is the core's, as the module reports it, and SMT is 0 or 1.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "../catalog.h"
#include "base/text.h"
#include "events/machine.h"
#include "metrics/metrics.h"

static struct {
	uint64_t code, count;
} given[8192];
static size_t given_count;

static uint64_t count_of(uint64_t code)
{
	for (size_t i = 0; i < given_count; i++)
		if (given[i].code == code)
			return given[i].count;
	fprintf(stderr, "no count is given for %#" PRIx64 "\n", code);
	exit(1);
}

static double value_of(const char *core, const char *operand)
{
	char name[PAPI_2MAX_STR_LEN];
	const struct pc_event *event;
	uint64_t counts[PC_MAX_TERMS];

	snprintf(name, sizeof(name), "%s::%s", core,
		 pc_name_after(operand, "perf::") ?: operand);
	event = event_named(name);
	for (int i = 0; i < event->term_count; i++)
		counts[i] = count_of(event->terms[i].code);
	return (double)pc_event_value(event, counts, NULL, NULL);
}

static bool read_count(void)
{
	char line[64], *rest;

	if (given_count == sizeof(given) / sizeof(*given) ||
	    !fgets(line, sizeof(line), stdin))
		return false;
	given[given_count].code = strtoull(line, &rest, 0);
	given[given_count++].count = strtoull(rest, NULL, 0);
	return true;
}

int main(int argc, char **argv)
{
	struct pc_metric_group *group;
	struct pc_metric *metrics;

	if (argc != 6)
		return 2;
	use_cpu(argv[2]);
	pc_machine.pmu.kinds[0].id = strtoul(argv[4], NULL, 0);
	while (read_count())
		;
	if (pc_metric_group_open(argv[1], &group))
		return 1;
	group->smt = *argv[5] == '1';
	if (pc_metrics_expand(group, argv[3], &metrics))
		return 1;
	for (const struct pc_metric *m = metrics; m; m = m->next) {
		double operands[PC_METRIC_OPERANDS];

		if (pc_metric_lacks(m, argv[3]))
			continue;
		for (int i = 0; m->operands[i]; i++)
			operands[i] = value_of(argv[3], m->operands[i]);
		printf("%s %.9f\n", m->name, pc_metric_value(m, operands, 1));
	}
	pc_metrics_free(metrics);
	pc_metric_group_close(group);
	return 0;
}
