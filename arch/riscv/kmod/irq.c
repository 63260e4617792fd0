// SPDX-License-Identifier: GPL-2.0
/* Sscofpmf's interrupt, which every hart's own controller has as number 13. */
#include <linux/cpuhotplug.h>
#include <linux/irq.h>
#include <linux/irqdomain.h>
#include <asm/irq_regs.h>

#include "borrow.h"
#include "firmware.h"
#include "irq.h"

/* 0 without Sscofpmf. */
static unsigned int overflow_irq;
/* 0 unless we have requested the interrupt. */
static enum cpuhp_state hotplug_state;

static irqreturn_t on_overflow(int irq, void *unused)
{
	/* First, so that an overflow from here on interrupts again. */
	csr_clear(CSR_SIP, SIP_LCOFIP);
	pmuctr_interrupt(get_irq_regs());
	return IRQ_HANDLED;
}

static int cpu_joins(unsigned int cpu)
{
	enable_percpu_irq(overflow_irq, IRQ_TYPE_NONE);
	return 0;
}

static int cpu_leaves(unsigned int cpu)
{
	disable_percpu_irq(overflow_irq);
	return 0;
}

static int request(void)
{
	int state = request_percpu_irq(overflow_irq, on_overflow,
				       KBUILD_MODNAME, &pmuctr_cpus);

	if (state) {
		pr_err("cannot have the PMU's interrupt (%pe): unload the module that has it, or " BOOT_WITHOUT_DRIVER,
		       ERR_PTR(state));
		return -EBUSY;
	}
	state = cpuhp_setup_state(CPUHP_AP_ONLINE_DYN, "pmuctr/irq:online",
				  cpu_joins, cpu_leaves);
	if (state < 0) {
		free_percpu_irq(overflow_irq, &pmuctr_cpus);
		return state;
	}
	hotplug_state = state;
	return 0;
}

int riscv_irq_init(void)
{
	struct irq_domain *domain = irq_find_matching_fwnode(
		riscv_get_intc_hwnode(), DOMAIN_BUS_ANY);
	int error;

	if (riscv_has_sscofpmf) {
		overflow_irq = domain ? irq_create_mapping(domain, RV_IRQ_PMU) :
					0;
		if (!overflow_irq) {
			pr_err("cannot map the PMU's interrupt: check the harts' interrupt controllers in the device tree\n");
			return -ENODEV;
		}
	}
	error = riscv_borrow_init(overflow_irq, on_overflow);
	if (error != -ENOENT)
		return error;
	return overflow_irq ? request() : 0;
}

void riscv_irq_exit(void)
{
	if (!hotplug_state) {
		riscv_borrow_exit();
		return;
	}
	cpuhp_remove_state(hotplug_state);
	free_percpu_irq(overflow_irq, &pmuctr_cpus);
}
