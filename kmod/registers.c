// SPDX-License-Identifier: GPL-2.0
/* A picture of one CPU's PMU registers, and of who is using them. */
#include <linux/cpu.h>
#include <linux/pid_namespace.h>

#include "context.h"
#include "cpu.h"
#include "registers.h"

struct request {
	struct pmuctr_dump *dump;
	struct pid_namespace *namespace;
};

void pmuctr_dump_add(struct pmuctr_dump *dump, enum pmuctr_register_role role,
		     unsigned int counter, u32 address, u64 value,
		     const char *name, ...)
{
	struct pmuctr_register *entry;
	va_list arguments;

	if (WARN_ON_ONCE(dump->count == ARRAY_SIZE(dump->registers)))
		return;
	entry = &dump->registers[dump->count++];
	entry->role = role;
	entry->counter = counter;
	entry->address = address;
	entry->value = value;
	va_start(arguments, name);
	vsnprintf(entry->name, sizeof(entry->name), name, arguments);
	va_end(arguments);
}

static u64 counters_in_use(const struct pmuctr_slot *slot)
{
	const struct pmuctr_tally *event;
	u64 counters = 0;

	for_each_tally(event, slot)
		if (pmuctr_is_running(slot, event))
			counters |= pmuctr_counters_of(&event->setting.hw);
	return counters;
}

static void name_owners(const struct pmuctr_slot *slot, struct request *request)
{
	struct pmuctr_dump *dump = request->dump;
	unsigned int i;

	for (; slot; slot = slot->next_loaded) {
		u64 counters = counters_in_use(slot);

		for (i = 0; i < dump->count; i++) {
			struct pmuctr_register *entry = &dump->registers[i];

			if (entry->role == PMUCTR_REGISTER_GLOBAL ||
			    !(counters & BIT_ULL(entry->counter)))
				continue;
			entry->owner =
				slot->manner.mirrored ?
					PMUCTR_OWNER_KERNEL :
					pid_nr_ns(
						slot->context->session->process,
						request->namespace);
			entry->target =
				pid_nr_ns(slot->pid, request->namespace);
		}
	}
}

static void read_here(void *argument)
{
	struct pmuctr_cpu *cpu = this_cpu_ptr(&pmuctr_cpus);
	struct request *request = argument;

	if (!pmuctr_this_kind()->counters)
		return;
	pmuctr_cpu_enter(cpu);
	pmuctr_pmu.dump(pmuctr_this_kind(), request->dump);
	name_owners(cpu->loaded, request);
	name_owners(cpu->resident, request);
	pmuctr_cpu_leave(cpu);
}

int pmuctr_registers_read(unsigned int cpu, struct pmuctr_dump *dump)
{
	struct request request = { dump, task_active_pid_ns(current) };
	int error = -ENODEV;

	cpus_read_lock();
	if (pmuctr_kind_of(cpu) >= 0 && cpu_online(cpu))
		error = smp_call_function_single(cpu, read_here, &request,
						 true);
	cpus_read_unlock();
	return error;
}
