// SPDX-License-Identifier: GPL-2.0
/* Measuring empty regions, which are compiled as a client's are. */
#include "kernel/survey.h"

#define SAMPLES 32
#define ATTEMPTS 1024

/* A jump, as a client's key is while regions are on. */
static DEFINE_STATIC_KEY_TRUE(always);

static struct pmuctr_kernel_site empty_site = { .row = ROW_EMPTY };
static struct pmuctr_kernel_site outer_site = { .row = ROW_OUTER };

static noinline void run_empty(void (*unused)(void))
{
	PMUCTR_KERNEL_EXECUTION(empty);

	__pmuctr_kernel_begin_if(&always, &empty, &empty_site);
	__pmuctr_kernel_end_if(&always, &empty);
}

static noinline void run_outer(void (*unused)(void))
{
	PMUCTR_KERNEL_EXECUTION(outer);
	PMUCTR_KERNEL_EXECUTION(empty);

	__pmuctr_kernel_begin_if(&always, &outer, &outer_site);
	__pmuctr_kernel_begin_if(&always, &empty, &empty_site);
	__pmuctr_kernel_end_if(&always, &empty);
	__pmuctr_kernel_end_if(&always, &outer);
}

static noinline void run_call(void (*call)(void))
{
	PMUCTR_KERNEL_EXECUTION(outer);

	__pmuctr_kernel_begin_if(&always, &outer, &outer_site);
	call();
	__pmuctr_kernel_end_if(&always, &outer);
}

/* The least is taken, as misses and stalls only ever add. */
static bool measure(struct pmuctr_row *row, void (*run)(void (*)(void)),
		    void (*call)(void), bool irqs_off, u64 *cost)
{
	struct pmuctr_survey_sums *sums = &row->undisturbed;
	unsigned int attempt;

	memset(cost, 0, sizeof(sums->least));
	memset(sums, 0, sizeof(*sums));
	for (attempt = 0; attempt < ATTEMPTS && sums->executions < SAMPLES;
	     attempt++) {
		if (irqs_off)
			local_irq_disable();
		run(call);
		if (irqs_off)
			local_irq_enable();
	}
	memcpy(cost, sums->least, sizeof(sums->least));
	return sums->executions;
}

bool pmuctr_calibrate(struct pmuctr_station *station)
{
	unsigned int irqs_off;

	for (irqs_off = 0; irqs_off < ARRAY_SIZE(station->cost); irqs_off++)
		if (!measure(&station->rows[ROW_EMPTY], run_empty, NULL,
			     irqs_off, station->cost[irqs_off]) ||
		    !measure(&station->rows[ROW_OUTER], run_outer, NULL,
			     irqs_off, station->outer_cost[irqs_off]))
			return false;
	return true;
}

bool pmuctr_measure_call(void (*call)(void), unsigned int row, u64 *cost)
{
	struct pmuctr_station *station = get_cpu_var(pmuctr_station);
	bool measured =
		station && station->calibrated &&
		measure(&station->rows[row], run_call, call, false, cost);

	put_cpu_var(pmuctr_station);
	return measured;
}
