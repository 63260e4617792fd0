// SPDX-License-Identifier: GPL-2.0
/*
 * The begin and the end of a region, in any context. From the begin's last read
 * to the end's first, the path must depend on nothing but whether interrupts
 * were off, or the calibration would not hold. Hence the raw_ calls.
 */
#include <linux/jhash.h>
#include <linux/string.h>

#include "kernel/survey.h"

#define TOKEN_CPU_BITS 16

DEFINE_STATIC_KEY_FALSE(pmuctr_kernel_regions_on);
EXPORT_SYMBOL_GPL(pmuctr_kernel_regions_on);

DEFINE_PER_CPU(struct pmuctr_station *, pmuctr_station);
static DEFINE_PER_CPU(u64, tokens_issued);

/*
 * All CPUs meet a hot site at once, and none can wait for a name that is half
 * written. So a name takes its place by its hash, which stands for it until then.
 */
static noinline unsigned int find_row(struct pmuctr_survey *survey,
				      const char *text)
{
	u32 hash = jhash(text, strlen(text), 0) | 1;
	unsigned int i;

	for (i = survey->request.function_count; i < PMUCTR_SURVEY_MAX_REGIONS;
	     i++) {
		struct pmuctr_name *name = &survey->names[i];
		u32 found = READ_ONCE(name->hash);

		if (!found)
			found = cmpxchg(&name->hash, 0, hash);
		if (!found) {
			/* A copy, as the site's module may go before the read. */
			strscpy(name->text, text, sizeof(name->text));
			/* Whoever sees this finds the text. */
			smp_store_release(&name->ready, true);
			atomic_inc(&survey->name_count);
			return FIRST_ROW + i;
		}
		/* Pairs with the release above. */
		if (found == hash && (!smp_load_acquire(&name->ready) ||
				      !strcmp(name->text, text)))
			return FIRST_ROW + i;
	}
	atomic_or(PMUCTR_SURVEY_MISSED_NAMES, &survey->status);
	return ROWS;
}

/* Returns the site's row, or ROWS if there was no room for its name. */
static unsigned int count_begin(struct pmuctr_station *station,
				struct pmuctr_kernel_site *site)
{
	struct pmuctr_survey *survey = station->survey;
	unsigned int row;

	/* Pairs with the release below. */
	if (site->name && smp_load_acquire(&site->survey) != survey->number) {
		WRITE_ONCE(site->row, find_row(survey, site->name));
		/* Whoever sees this finds a row of this survey. */
		smp_store_release(&site->survey, survey->number);
	}
	row = READ_ONCE(site->row);
	if (row < ROWS)
		local_inc(&station->rows[row].begun);
	return row;
}

/* One copy, so that every caller's read is as long. */
static noinline bool read_strand(const struct pmuctr_station *station,
				 const struct pmuctr_strand *strand,
				 u64 *counts)
{
	unsigned int i;

	if (!pmuctr_station_read(station, counts))
		return false;
	for (i = 0; i < station->event_count; i++)
		counts[i] += strand->offset[i];
	return true;
}

/* All of a begin but its last read. */
static noinline void open_execution(struct pmuctr_station *station,
				    struct pmuctr_strand *strand,
				    struct pmuctr_kernel_execution *execution,
				    struct pmuctr_kernel_site *site)
{
	execution->nested = strand->open &&
			    read_strand(station, strand, execution->entered);
	execution->row = count_begin(station, site);
	if (!strand->open++)
		strand->token = raw_cpu_inc_return(tokens_issued)
					<< TOKEN_CPU_BITS |
				raw_smp_processor_id();
	execution->token = strand->token;
	execution->level = strand->open;
	execution->interruptions = READ_ONCE(strand->interruptions);
}

void __pmuctr_kernel_begin(struct pmuctr_kernel_execution *execution,
			   struct pmuctr_kernel_site *site)
{
	struct pmuctr_station *station;
	struct pmuctr_strand *strand;
	unsigned long flags;

	raw_local_irq_save(flags);
	station = raw_cpu_read(pmuctr_station);
	if (likely(station && !READ_ONCE(station->busy))) {
		pmuctr_station_enter(station);
		strand = pmuctr_running_strand(station);
		execution->irqs_off = raw_irqs_disabled_flags(flags);
		open_execution(station, strand, execution, site);
		if (unlikely(!read_strand(station, strand, execution->start))) {
			execution->token = 0;
			strand->open--;
		}
		pmuctr_station_leave(station);
	} else if (station) {
		count_begin(station, site);
	}
	raw_local_irq_restore(flags);
}
EXPORT_SYMBOL_GPL(__pmuctr_kernel_begin);

void pmuctr_survey_weigh(const struct pmuctr_survey *survey, const u64 *counts,
			 s64 *values)
{
	const struct pmuctr_survey_start *request = &survey->request;
	unsigned int value, event;

	for (value = 0; value < request->value_count; value++) {
		values[value] = 0;
		for (event = 0; event < request->event_count; event++)
			values[value] +=
				counts[event] * request->weights[value][event];
	}
}

static void add_to_sums(struct pmuctr_survey_sums *sums, const s64 *values,
			unsigned int count)
{
	bool first = !sums->executions++;
	unsigned int i;

	for (i = 0; i < count; i++) {
		sums->total[i] += values[i];
		if (first || values[i] < sums->least[i])
			sums->least[i] = values[i];
		if (first || values[i] > sums->most[i])
			sums->most[i] = values[i];
	}
}

static void add_to_row(struct pmuctr_station *station, unsigned int row,
		       const u64 *counts, u32 interruptions)
{
	struct pmuctr_survey_sums *sums;
	s64 values[SURVEY_EVENTS];

	if (row == ROWS || (row >= FIRST_ROW && !station->calibrated))
		return;
	sums = interruptions ? &station->rows[row].disturbed :
			       &station->rows[row].undisturbed;
	sums->interruptions += interruptions;
	if (row < FIRST_ROW) {
		add_to_sums(sums, (const s64 *)counts, station->event_count);
		return;
	}
	pmuctr_survey_weigh(station->survey, counts, values);
	add_to_sums(sums, values, station->survey->request.value_count);
}

/* Sets the strand back, as if the inner region had cost only its own code. */
static noinline void
hide_from_outer(const struct pmuctr_station *station,
		struct pmuctr_strand *strand,
		const struct pmuctr_kernel_execution *execution, u64 *own)
{
	const u64 *outer_cost = station->outer_cost[execution->irqs_off];
	const struct pmuctr_survey *survey = station->survey;
	u64 now[SURVEY_EVENTS];
	unsigned int i;

	if (execution->row >= FIRST_ROW &&
	    execution->row < FIRST_ROW + survey->request.function_count)
		for (i = 0; i < station->event_count; i++)
			own[i] -= survey->probe_outer_cost[i];
	if (!read_strand(station, strand, now))
		return;
	for (i = 0; i < station->event_count; i++)
		strand->offset[i] +=
			execution->entered[i] + own[i] - outer_cost[i] - now[i];
}

/* All of an end but its first read. @counts is NULL if that failed. */
static noinline void close_execution(struct pmuctr_station *station,
				     struct pmuctr_strand *strand,
				     struct pmuctr_kernel_execution *execution,
				     u64 *counts)
{
	u32 interruptions =
		READ_ONCE(strand->interruptions) - execution->interruptions;
	const u64 *cost;
	unsigned int i;

	/*
	 * It began while regions were off, its strand has been lost, or begins
	 * and ends do not nest. Whatever is open has counted an unpaired one.
	 */
	if (execution->token != strand->token || !strand->open ||
	    execution->level != strand->open) {
		strand->open = 0;
		return;
	}
	execution->token = 0;
	strand->open--;
	if (!counts)
		return;
	cost = station->cost[execution->irqs_off];
	for (i = 0; i < station->event_count; i++)
		counts[i] = max_t(s64,
				  counts[i] - execution->start[i] - cost[i], 0);
	add_to_row(station, execution->row, counts, interruptions);
	if (execution->nested)
		hide_from_outer(station, strand, execution, counts);
}

void __pmuctr_kernel_end(struct pmuctr_kernel_execution *execution)
{
	struct pmuctr_station *station;
	struct pmuctr_strand *strand;
	u64 counts[SURVEY_EVENTS];
	unsigned long flags;

	raw_local_irq_save(flags);
	station = raw_cpu_read(pmuctr_station);
	if (likely(station && !READ_ONCE(station->busy))) {
		pmuctr_station_enter(station);
		strand = pmuctr_running_strand(station);
		close_execution(station, strand, execution,
				read_strand(station, strand, counts) ? counts :
								       NULL);
		pmuctr_station_leave(station);
	}
	raw_local_irq_restore(flags);
}
EXPORT_SYMBOL_GPL(__pmuctr_kernel_end);

/*
 * A function that ends in a jump to another shares that one's return probe, so
 * both handlers get one frame. It is made to look as if each had its own.
 */
void pmuctr_note_return_frame(const struct pt_regs *frame)
{
	struct pmuctr_station *station;
	struct pmuctr_strand *strand;
	unsigned long flags;
	unsigned int i;

	raw_local_irq_save(flags);
	station = raw_cpu_read(pmuctr_station);
	if (likely(station && !READ_ONCE(station->busy))) {
		pmuctr_station_enter(station);
		strand = pmuctr_running_strand(station);
		if (frame && frame == strand->return_frame)
			for (i = 0; i < station->event_count; i++)
				strand->offset[i] +=
					station->survey->shared_return[i];
		strand->return_frame = frame;
		pmuctr_station_leave(station);
	}
	raw_local_irq_restore(flags);
}
