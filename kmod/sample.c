// SPDX-License-Identifier: GPL-2.0
/* From an overflow to a sample: what it stands for, and when the next is due. */
#include <linux/ptrace.h>
#include <linux/ktime.h>

#include "context.h"
#include "frame.h"
#include "sample.h"
#include "scene.h"

#define LARGEST_RECORD round_down(U16_MAX, sizeof(u64))
#define CHAIN_MARKS 2
/* The times of samples are kept in 32 bits, and so in steps of 64 ns. */
#define TIME_SHIFT 6
/* Times the steps in a second, this fits into 64 bits. */
#define LONGEST_TUNED_PERIOD BIT_ULL(39)
#define MOST_RETUNING 16

struct sample {
	struct perf_event_header header;
	u64 identifier;
	u64 ip;
	struct pmuctr_ids ids;
	u64 time;
	u64 cpu;
	u64 period;
};

#define PLAIN_SAMPLE                                                 \
	(PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID | \
	 PERF_SAMPLE_TIME | PERF_SAMPLE_CPU | PERF_SAMPLE_PERIOD)

u32 pmuctr_sample_lay_out(struct pmuctr_recording *options)
{
	u32 size = sizeof(struct sample);

	options->sample_type = PLAIN_SAMPLE;
	if (options->chain_depth) {
		options->sample_type |= PERF_SAMPLE_CALLCHAIN;
		size += (1 + CHAIN_MARKS + options->chain_depth) * sizeof(u64);
	}
	options->registers &= PMUCTR_USER_REGISTERS;
	if (options->registers) {
		options->sample_type |= PERF_SAMPLE_REGS_USER;
		size += (1 + hweight64(options->registers)) * sizeof(u64);
	}
	if (options->stack_size) {
		options->sample_type |= PERF_SAMPLE_STACK_USER;
		size += 2 * sizeof(u64);
		options->stack_size =
			min_t(u32, options->stack_size, LARGEST_RECORD - size);
	}
	return size + options->stack_size;
}

static __always_inline void write_sample(struct pmuctr_writer *writer,
					 const struct pmuctr_tally *event,
					 const struct pmuctr_scene *scene,
					 u64 weight)
{
	const struct pmuctr_recorder *recorder = writer->recorder;
	struct pt_regs *regs = scene->kernel ?: scene->user;
	struct sample *sample;
	void *end;

	sample = pmuctr_ring_reserve(
		writer, recorder->largest_sample +
				recorder->options.size / PMUCTR_NOTES_SHARE);
	if (!sample)
		return;
	sample->header.type = PERF_RECORD_SAMPLE;
	sample->header.misc = !scene->kernel && scene->user ?
				      PERF_RECORD_MISC_USER :
				      PERF_RECORD_MISC_KERNEL;
	sample->identifier = event->setting.index + 1;
	sample->ip = regs ? instruction_pointer(regs) : 0;
	sample->ids = pmuctr_ids_of(recorder, current);
	sample->time = ktime_get_mono_fast_ns();
	sample->cpu = writer->cpu;
	sample->period = weight;
	end = sample + 1;
	if (recorder->options.sample_type != PLAIN_SAMPLE)
		end = pmuctr_scene_write(scene, writer, end);
	sample->header.size = end - (void *)sample;
	pmuctr_ring_commit(writer, end - (void *)sample);
}

static noinline void note_throttle(struct pmuctr_writer *writer,
				   const struct pmuctr_tally *event,
				   bool begins)
{
	u64 time = ktime_get_mono_fast_ns(), id = event->setting.index + 1;
	const u64 body[] = { time, id, id };
	struct pmuctr_note note = {
		.type = begins ? PERF_RECORD_THROTTLE : PERF_RECORD_UNTHROTTLE,
		.size = sizeof(body),
		.body = body,
		.ids = pmuctr_ids_of(writer->recorder, current),
		.time = time,
		.identifier = id,
	};

	pmuctr_ring_note(writer, &note);
}

/* The throttle is the ring's, so that no fork or switch ends it. */
static __always_inline void throttle(struct pmuctr_writer *writer,
				     struct pmuctr_tally *event,
				     struct pt_regs *regs)
{
	struct pmuctr_overflows *past =
		&writer->overflows[event->setting.index];

	pmuctr_overflow_throttle(past, event, regs);
	event->spacing = past->spacing;
}

/* After a sample of @weight, where the user wanted one for each @period. */
static __always_inline void tell_of_throttle(struct pmuctr_writer *writer,
					     const struct pmuctr_tally *event,
					     u64 weight, u64 period)
{
	struct pmuctr_overflows *past =
		&writer->overflows[event->setting.index];

	if (unlikely(weight > period)) {
		writer->throttled += div64_u64(weight, period) - 1;
		WRITE_ONCE(writer->shown->throttled, writer->throttled);
	}
	if (unlikely(past->told != (past->spacing > period))) {
		past->told = !past->told;
		note_throttle(writer, event, past->told);
	}
}

/*
 * A task's count is cut into periods, and each has its sample this far into it,
 * in 2^32nds. That is even over many tasks, so the periods that their exits cut
 * short are sampled in proportion.
 */
static u32 phase_of(const struct pmuctr_slot *slot)
{
	return slot->task ? hash_32(slot->task->pid, 32) : U32_MAX;
}

/* A small error is mended by eighths, so that noise is not followed. */
static void retune(struct pmuctr_slot *slot, struct pmuctr_tally *event,
		   struct pmuctr_writer *writer, u64 weight)
{
	u32 frequency = writer->recorder->options.frequency;
	u32 now = (slot->ran + pmuctr_time_since_start(slot)) >> TIME_SHIFT;
	u64 period = min(event->setting.period, LONGEST_TUNED_PERIOD), ideal;
	u32 before = event->sampled_at;

	event->sampled_at = now ?: 1;
	if (!before)
		return;
	ideal = div64_u64(min(weight, LONGEST_TUNED_PERIOD) *
				  (NSEC_PER_SEC >> TIME_SHIFT),
			  (u64)max(now - before, 1U) * frequency);
	/* A period that has yet to climb is throttled, but costs no sample. */
	tell_of_throttle(writer, event, weight,
			 max(ideal, event->setting.period));
	if (ideal > period / 2 && ideal < 2 * period)
		ideal = (7 * period + ideal + 4) / 8;
	event->setting.period = clamp(ideal, period / MOST_RETUNING + 1,
				      period * MOST_RETUNING);
}

/* The rest of a period of @step, and the way into the next, which is retuned. */
static noinline u64 retuned_step(struct pmuctr_slot *slot,
				 struct pmuctr_tally *event,
				 struct pmuctr_writer *writer, u64 step,
				 u64 weight)
{
	u32 phase = phase_of(slot);
	u64 next;

	retune(slot, event, writer, weight);
	next = pmuctr_sample_step(event);
	/* After a leap, the way to the next sample is neither step, so not timed. */
	if (2 * next >= 3 * step || 2 * step >= 3 * next)
		event->sampled_at = 0;
	return step - mul_u64_u32_shr(step, phase, 32) +
	       mul_u64_u32_shr(next, phase, 32);
}

/* Takes the sample that is due, unless there is no @scene, and sets the next. */
static __always_inline void advance(struct pmuctr_slot *slot,
				    struct pmuctr_tally *event,
				    struct pmuctr_writer *writer,
				    const struct pmuctr_scene *scene,
				    struct pt_regs *regs)
{
	u64 period = event->setting.period, step = pmuctr_sample_step(event);
	u64 passed = event->count - event->next_overflow, weight;
	u32 frequency = writer->recorder->options.frequency;

	passed = likely(passed < period) ? 0 :
					   div64_u64(passed, period) * period;
	weight = step + passed;
	if (scene)
		write_sample(writer, event, scene, weight);
	throttle(writer, event, regs);
	if (frequency && !pmuctr_is_clock(&event->setting)) {
		step = retuned_step(slot, event, writer, step, weight);
	} else {
		tell_of_throttle(writer, event, scene ? weight : 0, period);
		step = pmuctr_sample_step(event);
	}
	event->next_overflow += passed + step;
}

static __always_inline void look(struct pmuctr_scene *scene,
				 const struct pmuctr_tally *event,
				 struct pt_regs *regs)
{
	if (likely(user_mode(regs)))
		*scene = (struct pmuctr_scene){ NULL, regs, true };
	else
		pmuctr_scene_in_kernel(scene, regs, &event->setting);
}

static struct pmuctr_writer *writer_for(struct pmuctr_slot *slot)
{
	struct pmuctr_writer *writer =
		pmuctr_writer_here(slot->context->recorder);

	if (unlikely(!writer))
		slot->status |= PMUCTR_STATUS_MISSED;
	return writer;
}

/*
 * A slot is loaded before its task runs, and skid may carry an event of user mode
 * into entry code that has yet to save the registers.
 */
static __always_inline bool can_look(struct pmuctr_scene *scene,
				     const struct pmuctr_slot *slot,
				     const struct pmuctr_tally *event,
				     struct pt_regs *regs)
{
	if (!regs || (slot->task && slot->task != current))
		return false;
	look(scene, event, regs);
	return scene->user || event->setting.in_kernel;
}

/*
 * For a sample that is due where none can be taken. Each try comes twice as late
 * as the last, or our own events would keep us here for good. The points are
 * fixed by the count, so that no switch puts them off.
 */
static s64 until_next_try(const struct pmuctr_tally *event)
{
	u64 overdue = event->count - event->next_overflow;

	return roundup_pow_of_two(overdue + 1) - overdue;
}

s32 pmuctr_sample_interval(struct pmuctr_slot *slot, struct pmuctr_tally *event,
			   struct pt_regs *regs)
{
	struct pmuctr_writer *writer = writer_for(slot);
	struct pmuctr_scene scene;
	s64 interval;

	if (unlikely(!writer))
		return PMUCTR_MAX_INTERVAL;
	if (event->count < event->next_overflow) {
		interval = event->next_overflow - event->count;
	} else if (likely(can_look(&scene, slot, event, regs))) {
		advance(slot, event, writer, &scene, regs);
		interval = event->next_overflow - event->count;
	} else {
		interval = until_next_try(event);
	}
	return clamp_t(s64, interval, event->setting.hw.min_interval,
		       PMUCTR_MAX_INTERVAL);
}

void pmuctr_sample_tick(struct pmuctr_slot *slot, struct pmuctr_tally *event,
			struct pt_regs *regs)
{
	struct pmuctr_writer *writer = writer_for(slot);
	struct pmuctr_scene scene;
	bool wanted = pmuctr_has_mode(&event->setting, user_mode(regs));

	if (!writer) {
		event->next_overflow = event->count + PMUCTR_MAX_INTERVAL;
		return;
	}
	if (wanted)
		look(&scene, event, regs);
	advance(slot, event, writer, wanted ? &scene : NULL, regs);
}

void pmuctr_sample_inherit(struct pmuctr_slot *child)
{
	struct pmuctr_tally *event;

	pmuctr_turns_give_way(child, 0);
	for_each_tally(event, child)
		event->next_overflow =
			1 + mul_u64_u32_shr(event->setting.period,
					    phase_of(child), 32);
}

void pmuctr_sample_note_wait(struct pmuctr_slot *slot, u64 time)
{
	struct pmuctr_writer *writer = writer_for(slot);
	struct pmuctr_tally *event;
	bool waited = false;

	for_each_tally(event, slot) {
		if (pmuctr_is_waiting(slot, event)) {
			event->sampled_at = 0;
			waited = true;
		}
	}
	if (!waited || !writer)
		return;
	slot->status |= PMUCTR_STATUS_WAITED;
	writer->waited += time;
	WRITE_ONCE(writer->shown->waited, writer->waited);
}
