// SPDX-License-Identifier: BSD-3-Clause
/* The rate calls. */
#include <stddef.h>

#include "base/error.h"
#include "highlevel/implicit.h"

#define MAX_EVENTS 3

enum call {
	IPC,
	EPC,
	FLIPS_RATE,
	FLOPS_RATE,
	FLIPS,
	FLOPS
};

struct sample {
	long long real_ns;
	long long cpu_ns;
	long long counts[MAX_EVENTS];
};

/* Meaningful while the rate calls hold the thread's implicit set. */
static __thread struct {
	enum call call;
	int event;
	signed char cycles_at; /* indices of counts; -1 if not counted */
	signed char reference_at;
	struct sample last;
	long long first_real_ns;
	long long first_cpu_ns;
} rate;

/* The index of @event in @events, to which it is added if need be. */
static signed char place(int *events, int *count, int event)
{
	if (events[0] == event)
		return 0;
	events[*count] = event;
	return (signed char)(*count)++;
}

static int start(enum call call, int event)
{
	int events[MAX_EVENTS] = { event }, count = 1;
	signed char cycles_at = -1, reference_at = -1;
	int error = PAPI_EMISC;

	if (call == IPC || call == EPC)
		cycles_at = place(events, &count, PAPI_TOT_CYC);
	if (call == EPC) {
		/* Reference cycles are a bonus: many processors lack them. */
		int with_reference = count;
		signed char at = place(events, &with_reference, PAPI_REF_CYC);

		pc_debug_suspend();
		error = pc_implicit_start(PC_FOR_RATE, events, with_reference,
					  false);
		pc_debug_resume();
		if (!error)
			reference_at = at;
	}
	if (error)
		error = pc_implicit_start(PC_FOR_RATE, events, count, false);
	if (error)
		return error;
	rate.call = call;
	rate.event = event;
	rate.cycles_at = cycles_at;
	rate.reference_at = reference_at;
	rate.first_real_ns = PAPI_get_real_nsec();
	rate.first_cpu_ns = PAPI_get_virt_nsec();
	rate.last = (struct sample){ .real_ns = rate.first_real_ns,
				     .cpu_ns = rate.first_cpu_ns };
	return PAPI_OK;
}

/* Gives what has passed since the same call: zeros, if this is the first. */
static int measure(enum call call, int event, struct sample *passed)
{
	struct pc_implicit *held = pc_implicit_held_by(PC_FOR_RATE);
	struct sample now = { 0 };
	int error;

	*passed = now;
	if (!held || rate.call != call || rate.event != event)
		return start(call, event);
	error = PAPI_read(held->set, now.counts);
	if (error)
		return error;
	now.cpu_ns = PAPI_get_virt_nsec();
	now.real_ns = PAPI_get_real_nsec();
	passed->real_ns = now.real_ns - rate.last.real_ns;
	passed->cpu_ns = now.cpu_ns - rate.last.cpu_ns;
	for (int i = 0; i < MAX_EVENTS; i++)
		passed->counts[i] = now.counts[i] - rate.last.counts[i];
	rate.last = now;
	return PAPI_OK;
}

static float ratio(long long dividend, long long divisor)
{
	return divisor ? (float)((double)dividend / (double)divisor) : 0;
}

static float seconds(long long ns)
{
	return ratio(ns, 1000000000);
}

static int per_cycle(enum call call, int event, float *real_time,
		     float *cpu_time, long long *reference_cycles,
		     long long *core_cycles, long long *count, float *result)
{
	struct sample passed;
	int error;

	if (!real_time || !cpu_time || !reference_cycles || !core_cycles ||
	    !count || !result)
		return pc_fail(PAPI_EINVAL);
	error = measure(call, event, &passed);
	if (error)
		return error;
	*real_time = seconds(passed.real_ns);
	*cpu_time = seconds(passed.cpu_ns);
	*reference_cycles =
		rate.reference_at < 0 ? 0 : passed.counts[rate.reference_at];
	*core_cycles = passed.counts[rate.cycles_at];
	*count = passed.counts[0];
	*result = ratio(*count, *core_cycles);
	return PAPI_OK;
}

int PAPI_ipc(float *real_time, float *cpu_time, long long *instructions,
	     float *ipc)
{
	long long reference_cycles, core_cycles;

	return per_cycle(IPC, PAPI_TOT_INS, real_time, cpu_time,
			 &reference_cycles, &core_cycles, instructions, ipc);
}

int PAPI_epc(int event, float *real_time, float *cpu_time,
	     long long *reference_cycles, long long *core_cycles,
	     long long *count, float *epc)
{
	return per_cycle(EPC, event ? event : PAPI_TOT_INS, real_time, cpu_time,
			 reference_cycles, core_cycles, count, epc);
}

static int per_second(enum call call, int event, float *real_time,
		      float *cpu_time, long long *count, float *millions)
{
	struct sample passed;
	int error;

	if (!real_time || !cpu_time || !count || !millions)
		return pc_fail(PAPI_EINVAL);
	error = measure(call, event, &passed);
	if (error)
		return error;
	*millions = 1000 * ratio(passed.counts[0], passed.cpu_ns);
	/* PAPI 5's calls give all but the rate since the first call. */
	if (call == FLIPS || call == FLOPS) {
		passed = rate.last;
		passed.real_ns -= rate.first_real_ns;
		passed.cpu_ns -= rate.first_cpu_ns;
	}
	*real_time = seconds(passed.real_ns);
	*cpu_time = seconds(passed.cpu_ns);
	*count = passed.counts[0];
	return PAPI_OK;
}

int PAPI_flips_rate(int event, float *real_time, float *cpu_time,
		    long long *instructions, float *mflips)
{
	if (event != PAPI_FP_INS && event != PAPI_VEC_SP &&
	    event != PAPI_VEC_DP)
		return pc_fail_because(
			PAPI_ENOEVNT,
			"PAPI_flips_rate takes PAPI_FP_INS, PAPI_VEC_SP or PAPI_VEC_DP");
	return per_second(FLIPS_RATE, event, real_time, cpu_time, instructions,
			  mflips);
}

int PAPI_flops_rate(int event, float *real_time, float *cpu_time,
		    long long *operations, float *mflops)
{
	if (event != PAPI_FP_OPS && event != PAPI_SP_OPS &&
	    event != PAPI_DP_OPS)
		return pc_fail_because(
			PAPI_ENOEVNT,
			"PAPI_flops_rate takes PAPI_FP_OPS, PAPI_SP_OPS or PAPI_DP_OPS");
	return per_second(FLOPS_RATE, event, real_time, cpu_time, operations,
			  mflops);
}

int PAPI_flips(float *real_time, float *cpu_time, long long *instructions,
	       float *mflips)
{
	return per_second(FLIPS, PAPI_FP_INS, real_time, cpu_time, instructions,
			  mflips);
}

int PAPI_flops(float *real_time, float *cpu_time, long long *operations,
	       float *mflops)
{
	return per_second(FLOPS, PAPI_FP_OPS, real_time, cpu_time, operations,
			  mflops);
}

int PAPI_rate_stop(void)
{
	struct pc_implicit *held = pc_implicit_held_by(PC_FOR_RATE);

	/* Programs call this just in case, so it is not recorded as an error. */
	return held ? pc_implicit_stop(held, NULL) : PAPI_ENOEVNT;
}
