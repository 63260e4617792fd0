// SPDX-License-Identifier: GPL-2.0
/*
 * Which counters count which event. Only the firmware knows, and it tells only
 * by accepting or refusing a configuration.
 */
#include <linux/cpu.h>
#include <linux/hash.h>
#include <linux/mutex.h>

#include "borrow.h"
#include "firmware.h"

#define ANSWER_BITS 8

/* The SBI's types of event that count in hardware and take no data. */
#define GENERIC_LIMIT RISCV_PMU_RAW_EVENT_IDX

#define CODE_BRANCHES (PMUCTR_SBI_EVENT | SBI_PMU_HW_BRANCH_INSTRUCTIONS)
#define CODE_L1D_READS (PMUCTR_SBI_EVENT | SBI_PMU_EVENT_TYPE_CACHE << 16)

struct answer {
	u64 code;
	u32 counters;
	u8 kind;
	bool known;
};

/* An event that loses its place here is only asked about again. */
static struct answer answers[1 << ANSWER_BITS];
static DEFINE_MUTEX(answers_lock);

static void ask_here(void *argument)
{
	struct pmuctr_cpu *cpu = this_cpu_ptr(&pmuctr_cpus);
	struct answer *answer = argument;

	if (riscv_perf_is_counting_here())
		return;
	answer->counters = riscv_try_code(cpu, answer->counters, answer->code);
	answer->known = true;
}

/* Beginning with this CPU, which saves an IPI. */
static int ask(struct answer *answer)
{
	int error = -ENODEV;
	unsigned int cpu;

	cpus_read_lock();
	for_each_cpu_wrap(cpu, cpu_online_mask, raw_smp_processor_id()) {
		if (pmuctr_kind_of(cpu) != answer->kind)
			continue;
		smp_call_function_single(cpu, ask_here, answer, true);
		error = answer->known ? 0 : -EBUSY;
		if (!error)
			break;
	}
	cpus_read_unlock();
	return error;
}

int riscv_general_fit(unsigned int kind, u64 code, u64 *counters)
{
	struct answer *answer = &answers[hash_64(code + kind, ANSWER_BITS)];
	int error = 0;

	*counters = 0;
	if (code >= PMUCTR_SBI_EVENT + GENERIC_LIMIT)
		return 0;
	mutex_lock(&answers_lock);
	if (!answer->known || answer->code != code || answer->kind != kind) {
		*answer = (struct answer){ code, pmuctr_kinds[kind].counters,
					   kind };
		error = ask(answer);
	}
	*counters = answer->counters;
	mutex_unlock(&answers_lock);
	return error;
}

/*
 * cycle and instret count every mode and never interrupt, so they are offered
 * only where none of the @general counters takes their event.
 */
u64 riscv_dedicated_needed(u64 general)
{
	struct answer cycles = { CODE_CYCLES, general };
	struct answer instructions = { CODE_INSTRUCTIONS, general };

	ask_here(&cycles);
	ask_here(&instructions);
	return (cycles.counters ? 0 : CYCLE_COUNTER) |
	       (instructions.counters ? 0 : INSTRET_COUNTER);
}

/* An interrupt that the firmware keeps to itself cannot be enabled in sie. */
static bool interrupt_is_delegated(void)
{
	unsigned long before = csr_read_set(CSR_SIE, BIT(RV_IRQ_PMU));

	return csr_swap(CSR_SIE, before) & BIT(RV_IRQ_PMU);
}

/*
 * The kernel has only the device tree's word for it, and the SBI calls the
 * filters hints, which firmware may ignore with no error.
 */
bool riscv_sscofpmf_works(u64 general)
{
	struct pmuctr_cpu *cpu = this_cpu_ptr(&pmuctr_cpus);

	if (!interrupt_is_delegated() ||
	    riscv_ignores_filter(cpu, general, CODE_BRANCHES) ||
	    riscv_ignores_filter(cpu, general, CODE_L1D_READS))
		return false;
	/* Asking for these may reset the filters of perf's cycle or instret. */
	return riscv_perf_is_counting_here() ||
	       !(riscv_ignores_filter(cpu, general, CODE_CYCLES) ||
		 riscv_ignores_filter(cpu, general, CODE_INSTRUCTIONS));
}
