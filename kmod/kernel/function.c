// SPDX-License-Identifier: GPL-2.0
/* A function's entry and return as a region, by the kernel's return probes. */
#include <linux/security.h>
#include <linux/slab.h>
#include <linux/workqueue.h>

#include "compat/kprobes.h"
#include "kernel/survey.h"

/* Calls that may be open at once, as of a function that sleeps. */
#define OPEN_CALLS 1024

struct pmuctr_function {
	struct kretprobe probe;
	struct kprobe anchor;
	struct pmuctr_kernel_site site;
	const struct pmuctr_survey *survey;
};

/* Returns whether to pass over this call. */
static notrace int on_entry(struct kretprobe_instance *call,
			    struct pt_regs *regs)
{
	struct pmuctr_kernel_execution *execution = (void *)call->data;
	struct kretprobe *probe = get_kretprobe(call);
	struct pmuctr_function *function =
		container_of(probe, struct pmuctr_function, probe);

	if (!probe || !READ_ONCE(function->survey->probing))
		return true;
	execution->token = 0;
	pmuctr_note_return_frame(NULL);
	__pmuctr_kernel_begin(execution, &function->site);
	return false;
}
NOKPROBE_SYMBOL(on_entry);

static notrace int on_return(struct kretprobe_instance *call,
			     struct pt_regs *regs)
{
	pmuctr_note_return_frame(regs);
	__pmuctr_kernel_end((void *)call->data);
	return 0;
}
NOKPROBE_SYMBOL(on_return);

static notrace void after_step(struct kprobe *probe, struct pt_regs *regs,
			       unsigned long flags)
{
}
NOKPROBE_SYMBOL(after_step);

/*
 * The kernel turns some breakpoints into jumps, a while later, and their cost
 * would be unknown. It leaves alone one that has a handler after its step.
 */
static int keep_breakpoint(struct pmuctr_function *function)
{
	int error;

	if (!IS_ENABLED(CONFIG_OPTPROBES) || kprobe_ftrace(&function->probe.kp))
		return 0;
	function->anchor.addr = function->probe.kp.addr;
	function->anchor.post_handler = after_step;
	error = register_kprobe(&function->anchor);
	if (error)
		function->anchor.addr = NULL;
	return error;
}

static void remove_probe(struct pmuctr_function *function)
{
	unregister_kretprobe(&function->probe);
	if (function->anchor.addr)
		unregister_kprobe(&function->anchor);
}

/* Given the address or the name. */
static int add_probe(const struct pmuctr_survey *survey,
		     struct pmuctr_function *function, unsigned int row)
{
	struct kretprobe *probe = &function->probe;
	int error;

	function->survey = survey;
	function->site.row = row;
	probe->kp.flags = KPROBE_FLAG_DISABLED;
	probe->entry_handler = on_entry;
	probe->handler = on_return;
	probe->data_size = sizeof(struct pmuctr_kernel_execution);
	probe->maxactive = OPEN_CALLS + num_possible_cpus();
	error = register_kretprobe(probe);
	if (error)
		return error == -ENOENT || error == -ENOMEM ? error : -EDOM;

	/* As tracefs has it: probes themselves run through notrace functions. */
	if (IS_ENABLED(CONFIG_KPROBES_ON_FTRACE) && !kprobe_ftrace(&probe->kp))
		error = -EDOM;
	else if (keep_breakpoint(function) || enable_kretprobe(probe))
		error = -EDOM;
	if (error)
		remove_probe(function);
	return error;
}

/* Kbuild gives this file ftrace's hooks, so that its probe is like the others. */
static noinline void empty_function(void)
{
	asm volatile("nop");
}

/* It ends in a jump wherever the kernel's own functions can. */
static noinline void jumping_function(void)
{
	asm volatile("nop");
	empty_function();
}

static int add_own_probe(struct pmuctr_survey *survey,
			 struct pmuctr_function *function, void (*code)(void),
			 unsigned int row)
{
	int error;

	function->probe.kp.addr = (kprobe_opcode_t *)code;
	error = add_probe(survey, function, row);
	return !error || error == -ENOMEM ? error : -ENXIO;
}

static bool measure_probed(struct pmuctr_survey *survey, void (*call)(void),
			   unsigned int row, u64 *cost)
{
	bool measured;

	WRITE_ONCE(survey->probing, true);
	measured = pmuctr_measure_call(call, row, cost);
	WRITE_ONCE(survey->probing, false);
	return measured;
}

/* What stays inside the empty function's call is left in ROW_PROBE. */
static long measure_probe_costs(void *argument)
{
	struct pmuctr_survey *survey = argument;
	struct pmuctr_function *own =
		&survey->functions[survey->request.function_count];
	/* As a region round the call counts them, and as its own probes do. */
	struct {
		u64 bare[SURVEY_EVENTS], inside[SURVEY_EVENTS];
	} empty = {}, jumping = {};
	u64 *outer_cost = survey->probe_outer_cost;
	unsigned int i;
	bool whole;
	int error;

	whole = pmuctr_measure_call(empty_function, ROW_OUTER, empty.bare);
	whole &= pmuctr_measure_call(jumping_function, ROW_OUTER, jumping.bare);
	error = add_own_probe(survey, &own[0], empty_function, ROW_PROBE);
	if (error)
		return error;
	whole &= measure_probed(survey, empty_function, ROW_OUTER, outer_cost);
	whole &=
		measure_probed(survey, empty_function, ROW_PROBE, empty.inside);

	own[0].site.row = ROWS;
	error = add_own_probe(survey, &own[1], jumping_function, ROW_EMPTY);
	if (!error) {
		whole &= measure_probed(survey, jumping_function, ROW_EMPTY,
					jumping.inside);
		remove_probe(&own[1]);
	}
	remove_probe(&own[0]);

	for (i = 0; i < SURVEY_EVENTS; i++) {
		u64 unshared;

		outer_cost[i] -= min(empty.bare[i], outer_cost[i]);
		unshared = empty.inside[i] + outer_cost[i] + jumping.bare[i] -
			   empty.bare[i];
		if (whole)
			survey->shared_return[i] = unshared - jumping.inside[i];
	}
	return error;
}

/* Two probes on one function would count each other. */
static int add_function(struct pmuctr_survey *survey, unsigned int index)
{
	struct pmuctr_function *function = &survey->functions[index], *other;
	int error;

	function->probe.kp.symbol_name = survey->names[index].text;
	error = add_probe(survey, function, FIRST_ROW + index);
	if (error)
		return error;
	for (other = survey->functions; other < function; other++) {
		if (other->probe.kp.addr == function->probe.kp.addr) {
			remove_probe(function);
			return -EALREADY;
		}
	}
	return 0;
}

static void remove_probes(struct pmuctr_survey *survey, unsigned int count)
{
	while (count--) {
		struct pmuctr_function *function = &survey->functions[count];

		remove_probe(function);
		survey->names[count].missed =
			function->probe.nmissed + function->probe.kp.nmissed;
	}
	kvfree(survey->functions);
	survey->functions = NULL;
}

int pmuctr_functions_on(struct pmuctr_survey *survey)
{
	unsigned int i, count = survey->request.function_count;
	int error;

	if (security_locked_down(LOCKDOWN_KPROBES))
		return -EKEYREJECTED;
	/* The last two are for our own functions. */
	survey->functions =
		kvcalloc(count + 2, sizeof(*survey->functions), GFP_KERNEL);
	if (!survey->functions)
		return -ENOMEM;
	/* The costs are differences, so all must be of one kind of CPU. */
	error = work_on_cpu(raw_smp_processor_id(), measure_probe_costs,
			    survey);
	for (i = 0; !error && i < count; i += !error)
		error = add_function(survey, i);
	survey->request.refused = i;
	if (error)
		remove_probes(survey, i);
	return error;
}

void pmuctr_functions_off(struct pmuctr_survey *survey)
{
	if (survey->functions)
		remove_probes(survey, survey->request.function_count);
}
