// SPDX-License-Identifier: GPL-2.0
/* What misses and mispredictions cost, and the totals of measures. */
#include "qemu/osdep.h"
#include "pmu/core.h"

#define WRONG_PATH_CYCLES 12
/* Arm's formulas take the recovery for these four cycles. */
#define FLUSH_CYCLES 1
#define REFILL_CYCLES 3
#define RESTEER_CYCLES 6
/* Intel's and AMD's formulas take a clear to cost as much as a misprediction. */
#define CLEAR_CYCLES (WRONG_PATH_CYCLES + FLUSH_CYCLES + REFILL_CYCLES)

#define FREE_OUTCOMES (FROM_L1 | FROM_TLB_1)

#define for_each_member(bit, set)                                     \
	for (unsigned int rest_ = (set), bit = rest_ & -rest_; rest_; \
	     rest_ &= rest_ - 1, bit = rest_ & -rest_)

static unsigned int latency(enum request request, enum outcome outcome)
{
	/* In the order of enum outcome. */
	static const uint8_t cycles[OUTCOMES] = { 0,   10, 30, 60, 60,
						  150, 0,  5,  25 };

	return request == PREFETCH ? 0 : cycles[__builtin_ctz(outcome)];
}

static void stall(struct Core *core, enum use use, unsigned int cycles)
{
	core->stalls[__builtin_ctz(use)] += cycles;
	core->all_stalls += cycles;
	core->time_owed += cycles;
	retire_wait(core->cs, cycles);
}

static void approach_alarm(struct Core *core)
{
	if (core->alarm && !--core->alarm)
		retire_update_within(core->cs, 0);
}

void note_outcome(struct Core *core, enum request request, enum outcome outcome)
{
	core->outcomes[request][__builtin_ctz(outcome)]++;
	if (outcome & FREE_OUTCOMES)
		return;
	stall(core,
	      request == FETCH ? FETCH_STALL :
	      request == STORE ? STORE_STALL :
				 LOAD_STALL,
	      latency(request, outcome));
	approach_alarm(core);
}

void note_incident(struct Core *core, enum incident incident)
{
	core->incidents[__builtin_ctz(incident)]++;
	if (incident & MISSED_ANY) {
		stall(core, WRONG_PATH, WRONG_PATH_CYCLES);
		stall(core, FLUSH, FLUSH_CYCLES);
		stall(core, REFILL, REFILL_CYCLES);
	} else if (incident == RESTEER) {
		stall(core, FETCH_STALL, RESTEER_CYCLES);
	} else if (incident == CLEAR) {
		stall(core, CLEARED, CLEAR_CYCLES);
	}
	approach_alarm(core);
}

uint64_t caches_cycles(CPUState *cs)
{
	const struct Core *core = core_of_cpu(cs);

	return retire_total(cs, RETIRE_CYCLES) + (core ? core->all_stalls : 0);
}

/* What @cycles add to @measure, in which @first fills a slot and @rest the rest. */
static uint64_t weigh(const struct Core *core, const struct measure *measure,
		      uint64_t cycles, enum use first, enum use rest)
{
	unsigned int slots = !!(measure->slots & first) +
			     !!(measure->slots & rest) * (core->width - 1);

	if (measure->threshold)
		slots = (slots >= measure->threshold) != measure->fewer;
	return cycles * (slots + !!(measure->cycles & (first | rest)));
}

static uint64_t pipeline_total(struct Core *core, const struct measure *measure)
{
	uint64_t instructions = retire_total(core->cs, RETIRE_INSTRUCTIONS);
	uint64_t repeats = retire_total(core->cs, RETIRE_REPEATS);
	uint64_t jumps = retire_total(core->cs, RETIRE_TAKEN);
	uint64_t total = weigh(core, measure, instructions - jumps, LIGHT,
			       IDLE_IN_CORE) +
			 weigh(core, measure, jumps, LIGHT, IDLE_AFTER_JUMP) +
			 weigh(core, measure, repeats, HEAVY, IDLE_IN_CORE);

	for_each_member(use, ANY_USE)
		total += weigh(core, measure, core->stalls[__builtin_ctz(use)],
			       use, use);
	return measure->packed ? total / core->width : total;
}

uint64_t measure_total(CPUState *cs, const struct measure *measure)
{
	struct Core *core = core_of_cpu(cs);
	uint64_t total = 0;

	for (enum request request = 0; request < REQUESTS; request++)
		for_each_member(outcome, measure->outcomes[request])
			total +=
				core->outcomes[request][__builtin_ctz(outcome)] *
				(measure->waiting ? latency(request, outcome) :
						    1);
	for_each_member(incident, measure->incidents)
		total += core->incidents[__builtin_ctz(incident)];
	if (measure->slots || measure->cycles)
		total += pipeline_total(core, measure);
	return total * (measure->times ?: 1);
}

/* Misses may be far apart, so a count of them does not go by cycles. */
void measure_watch(CPUState *cs, const struct measure *measure, uint64_t room)
{
	struct Core *core = core_of_cpu(cs);
	unsigned int outcomes = 0;

	room = MIN(room, UINT32_MAX) / (measure->times ?: 1);
	for (enum request request = 0; request < REQUESTS; request++)
		outcomes |= measure->outcomes[request];
	if (measure->slots)
		room /= core->width + !!measure->cycles;
	if (measure->slots || measure->cycles || measure->waiting ||
	    outcomes & FREE_OUTCOMES)
		retire_update_within(cs, room + 1);
	if ((outcomes || measure->incidents) &&
	    (!core->alarm || room < core->alarm))
		core->alarm = room + 1;
}

static const struct measure truths[TRUTHS] = {
	{ .slots = LIGHT },	   { .slots = HEAVY },
	{ .slots = MISPREDICTED }, { .slots = CLEARED },
	{ .slots = FETCH_STALL },  { .slots = IDLE_AFTER_JUMP },
	{ .slots = MEMORY_STALL }, { .slots = IDLE_IN_CORE },
	{ OF_ALL(FROM_MEMORY) },   { .incidents = L3_WRITE_BACK },
};

/* Credits what has happened since the last call to the mode until now. */
void note_mode(struct Core *core, bool user)
{
	for (int i = 0; i < TRUTHS; i++) {
		uint64_t total = measure_total(core->cs, &truths[i]);

		if (core->user)
			core->truth[i] += total - core->truth_seen[i];
		core->truth_seen[i] = total;
	}
	core->user = user;
}

uint64_t caches_truth(CPUState *cs, unsigned int index)
{
	struct Core *core = core_of_cpu(cs);

	if (!core || index >= TRUTHS)
		return 0;
	note_mode(core, core->user);
	return core->truth[index];
}
