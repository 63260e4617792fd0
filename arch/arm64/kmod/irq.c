// SPDX-License-Identifier: GPL-2.0
/*
 * The PMU's interrupt on each CPU, from the device tree or ACPI: a private one
 * (PPI) that many CPUs have under one number, or a shared one (SPI) for each.
 * We take it only where the kernel's own PMU driver has not started.
 */
#include <linux/acpi.h>
#include <linux/cpuhotplug.h>
#include <linux/of.h>
#include <linux/of_irq.h>

#include "borrow.h"
#include "compat/irq.h"
#include "irq.h"
#include "pmu.h"

struct line {
	int irq; /* 0 if the firmware names none */
	bool requested; /* on behalf of every CPU that has this number */
};

static DEFINE_PER_CPU(struct line, lines);
static void (*quieten_pmu)(void);
static enum cpuhp_state hotplug_state;

bool pmuctr_this_cpu_has_irq(void)
{
	return this_cpu_ptr(&lines)->irq;
}

/* The bindings have "arm,armv8-pmuv3" and a "VENDOR,CORE-pmu" for each core. */
static bool is_core_pmu(struct device_node *node)
{
	static const char *const prefixes[] = {
		"arm,cortex-",	  "arm,neoverse-",  "arm,c1-",
		"arm,rainier-",	  "brcm,vulcan-",   "cavium,thunder-",
		"nvidia,carmel-", "nvidia,denver-", "samsung,mongoose-",
	};
	const char *name, *suffix;
	unsigned int i;

	if (of_device_is_compatible(node, "arm,armv8-pmuv3"))
		return true;
	if (of_property_read_string(node, "compatible", &name))
		return false;
	suffix = strrchr(name, '-');
	if (!suffix || strcmp(suffix, "-pmu"))
		return false;
	for (i = 0; i < ARRAY_SIZE(prefixes); i++)
		if (str_has_prefix(name, prefixes[i]))
			return true;
	return false;
}

static void assign_private(int irq)
{
	static struct cpumask cpus;
	unsigned int cpu;

	if (irq_get_percpu_devid_partition(irq, &cpus))
		return;
	for_each_cpu_and(cpu, &cpus, cpu_possible_mask)
		per_cpu(lines, cpu).irq = irq;
}

static void assign_shared(struct device_node *node, int index, int irq)
{
	struct device_node *target;
	int cpu = index; /* what old trees without the property mean */

	if (of_find_property(node, "interrupt-affinity", NULL)) {
		target = of_parse_phandle(node, "interrupt-affinity", index);
		cpu = target ? of_cpu_node_to_id(target) : -ENODEV;
		of_node_put(target);
	}
	if (cpu >= 0 && cpu < nr_cpu_ids && cpu_possible(cpu))
		per_cpu(lines, cpu).irq = irq;
}

static void find_in_device_tree(void)
{
	struct device_node *node;
	int index, irq;

	for_each_node_with_property(node, "compatible") {
		if (!is_core_pmu(node) || !of_device_is_available(node))
			continue;
		for (index = 0; (irq = of_irq_get(node, index)) > 0; index++) {
			if (irq_is_percpu_devid(irq))
				assign_private(irq);
			else
				assign_shared(node, index, irq);
		}
	}
}

#ifdef CONFIG_ACPI
/* The mapping is left in place at unload: the stock driver may be using it. */
static void find_in_acpi(void)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		struct acpi_madt_generic_interrupt *gicc =
			acpi_cpu_get_madt_gicc(cpu);
		bool edge = gicc->flags & ACPI_MADT_PERFORMANCE_IRQ_MODE;
		int irq;

		if (!gicc->performance_interrupt)
			continue;
		irq = acpi_register_gsi(NULL, gicc->performance_interrupt,
					edge ? ACPI_EDGE_SENSITIVE :
					       ACPI_LEVEL_SENSITIVE,
					ACPI_ACTIVE_HIGH);
		per_cpu(lines, cpu).irq = max(irq, 0);
	}
}
#else
static void find_in_acpi(void)
{
}
#endif

static int line_online(unsigned int cpu)
{
	struct line *line = per_cpu_ptr(&lines, cpu);

	if (!line->irq)
		return 0;
	quieten_pmu();
	if (irq_is_percpu_devid(line->irq)) {
		enable_percpu_irq(line->irq, IRQ_TYPE_NONE);
		return 0;
	}
	/* On any other CPU the handler would look at the wrong PMU. */
	if (irq_force_affinity(line->irq, cpumask_of(cpu)) &&
	    num_possible_cpus() > 1) {
		pr_warn("CPU %u will not count: interrupt %d cannot be sent there\n",
			cpu, line->irq);
		free_irq(line->irq, line);
		*line = (struct line){};
		return 0;
	}
	enable_irq(line->irq);
	return 0;
}

static int line_offline(unsigned int cpu)
{
	int irq = per_cpu(lines, cpu).irq;

	if (irq && irq_is_percpu_devid(irq))
		disable_percpu_irq(irq);
	else if (irq)
		disable_irq(irq);
	return 0;
}

static bool requested_already(int irq)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu)
		if (per_cpu(lines, cpu).irq == irq &&
		    per_cpu(lines, cpu).requested)
			return true;
	return false;
}

static int request_line(struct line *line, irq_handler_t handler)
{
	bool private = irq_is_percpu_devid(line->irq);
	int error;

	if (requested_already(line->irq)) {
		/* One wire for several CPUs can serve only the first. */
		if (!private)
			line->irq = 0;
		return 0;
	}
	/* Asking for a busy one would fill the log with the IRQ core's dump. */
	if (irq_has_action(line->irq))
		return -EBUSY;

	if (private) {
		error = request_percpu_irq(line->irq, handler, KBUILD_MODNAME,
					   &lines);
	} else {
		irq_set_status_flags(line->irq, IRQ_NOAUTOEN);
		error = request_irq(line->irq, handler,
				    IRQF_PERCPU | IRQF_NOBALANCING |
					    IRQF_NO_THREAD,
				    KBUILD_MODNAME, line);
	}
	line->requested = !error;
	return error;
}

static void free_lines(void)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		struct line *line = per_cpu_ptr(&lines, cpu);

		if (line->requested && irq_is_percpu_devid(line->irq))
			free_percpu_irq(line->irq, &lines);
		else if (line->requested)
			free_irq(line->irq, line);
	}
}

static int request_lines(irq_handler_t handler)
{
	int error = -ENODEV;
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		if (!per_cpu(lines, cpu).irq)
			continue;
		error = request_line(per_cpu_ptr(&lines, cpu), handler);
		if (error)
			break;
	}

	if (error == -ENODEV)
		pr_err("the firmware names no PMU interrupt: add a pmu node to the device tree, or give the guest a PMU\n");
	else if (error == -EBUSY)
		pr_err("the PMU's interrupt is held by no driver that it can borrow from: " BOOT_WITHOUT_DRIVER);
	else if (error)
		pr_err("cannot get the PMU interrupt: error %d\n", error);
	return error;
}

int pmuctr_irqs_request(irq_handler_t handler, void (*quieten)(void))
{
	int result;

	quieten_pmu = quieten;
	if (acpi_disabled)
		find_in_device_tree();
	else
		find_in_acpi();

	result = request_lines(handler) ?:
					  cpuhp_setup_state(CPUHP_AP_ONLINE_DYN,
							    "pmuctr/irq:online", line_online,
							    line_offline);
	if (result < 0) {
		free_lines();
		return result;
	}
	hotplug_state = result;
	return 0;
}

void pmuctr_irqs_free(void)
{
	cpuhp_remove_state(hotplug_state);
	free_lines();
}
