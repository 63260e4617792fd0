// SPDX-License-Identifier: BSD-3-Clause
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "common/events.h"
#include "pmuctr/layout.h"
#include "pmuctr/subcommands.h"
#include "pmuctr/system.h"

#define DETAIL "      "

/* One CPU at one moment. */
struct snapshot {
	int cpu;
	unsigned int kind;
	unsigned int count;
	struct pmuctr_register registers[PMUCTR_MAX_REGISTERS];
};

static void take_snapshot(int device, int cpu, struct snapshot *snapshot)
{
	struct pmuctr_cpu_kind kind = { .cpu = cpu };
	struct pmuctr_registers request = {
		.cpu = cpu,
		.count = PMUCTR_MAX_REGISTERS,
		.registers = (uintptr_t)snapshot->registers,
	};

	if (!ioctl(device, PMUCTR_IOC_REGISTERS, &request) &&
	    !ioctl(device, PMUCTR_IOC_CPU_KIND, &kind)) {
		snapshot->cpu = cpu;
		snapshot->kind = kind.kind;
		snapshot->count = request.count;
	} else if (errno == EACCES) {
		die("the registers show what other users count, so this needs root; use sudo");
	} else if (errno == ENODEV) {
		die("CPU %d is not online", cpu);
	} else {
		die("cannot read CPU %d: %s", cpu, strerror(errno));
	}
}

/* The name of a term of some preset that the counter is set to, or NULL. */
static const char *name_of_term(const struct snapshot *snapshot,
				const struct pmuctr_register *live)
{
	uint64_t mask = pc_current_pmu()->kinds[snapshot->kind].code_mask;
	bool dedicated = live->counter >= PMUCTR_FIXED;
	const struct pc_event *event;
	int code;

	for_each_event(code, PAPI_PRESET_MASK) {
		if (pc_event_resolve(code, &event) != PAPI_OK)
			continue;
		for (int i = 0; i < event->term_count; i++) {
			const struct pc_term *term = &event->terms[i];

			if (term->kinds >> snapshot->kind & 1 &&
			    term->counters >> live->counter & 1 &&
			    !pc_term_second(term) &&
			    (dedicated || term->code == (live->value & mask)))
				return pc_term_text(event, i)->name;
		}
	}
	return NULL;
}

static void print_use(const struct snapshot *snapshot,
		      const struct pmuctr_register *live)
{
	const char *name = name_of_term(snapshot, live);

	if (live->role == PMUCTR_REGISTER_SECOND)
		fputs(DETAIL "qualifies an event for ", stdout);
	else
		printf(DETAIL "counts %s for ", name ?: "its event");
	if (!live->owner) {
		puts("someone outside pmuctr; see 'pmuctr doctor'");
		return;
	}
	if (live->owner == PMUCTR_OWNER_KERNEL) {
		fputs("code in the kernel", stdout);
	} else {
		fputs("process ", stdout);
		print_task(live->owner);
	}
	if (live->target) {
		fputs(", on thread ", stdout);
		print_task(live->target);
	} else {
		fputs(", on the whole CPU", stdout);
	}
	putchar('\n');
}

/* Whether @live is the first register of its counter. */
static bool opens_counter(const struct snapshot *snapshot,
			  const struct pmuctr_register *live)
{
	return live->role != PMUCTR_REGISTER_GLOBAL &&
	       (live == snapshot->registers ||
		live[-1].role == PMUCTR_REGISTER_GLOBAL ||
		live[-1].counter != live->counter);
}

static void print_register(const struct snapshot *snapshot,
			   const struct pmuctr_register *live, bool draw)
{
	enum pmuctr_vendor vendor = pc_current_pmu()->vendor;
	const struct field *layout = register_layout(vendor, live);

	printf("  %-24s", live->name);
	if (live->address)
		printf("%#10x  ", live->address);
	printf("%016llx", live->value);
	if (layout) {
		print_set_fields(layout, live->value);
	} else if (live->role == PMUCTR_REGISTER_GLOBAL) {
		print_counter_bits(
			vendor, live->value,
			pc_current_pmu()->kinds[snapshot->kind].counters);
	}
	putchar('\n');

	if (!opens_counter(snapshot, live) ||
	    !(live->owner || is_enabled(vendor, snapshot->registers,
					snapshot->count, live->counter)))
		return;
	print_use(snapshot, live);
	if (draw && layout) {
		putchar('\n');
		draw_fields(DETAIL, layout, live->value);
		putchar('\n');
	}
}

static int run(int argc, char **argv)
{
	struct snapshot *snapshots;
	struct numbers cpus = {};
	bool draw = false;
	int option, device;

	while ((option = next_option(argc, argv)) != -1) {
		if (option == 'C')
			parse_cpus("-C", optarg, &cpus);
		draw |= option == 'd';
	}
	refuse_operands(argc, argv);
	start_counting_library();
	if (!cpus.count)
		cpus = online_cpus();
	device = open(PMUCTR_DEVICE, O_RDWR | O_CLOEXEC);
	if (device < 0)
		die("cannot open " PMUCTR_DEVICE ": %s", strerror(errno));

	snapshots = allocate(cpus.count, sizeof(*snapshots));
	for (int i = 0; i < cpus.count; i++)
		take_snapshot(device, cpus.items[i], &snapshots[i]);
	close(device);
	for (int i = 0; i < cpus.count; i++) {
		const struct snapshot *each = &snapshots[i];

		printf("%sCPU %d (%s)\n", i ? "\n" : "", each->cpu,
		       pc_kind_name(each->kind));
		for (unsigned int r = 0; r < each->count; r++)
			print_register(each, &each->registers[r], draw);
	}
	free(snapshots);
	free(cpus.items);
	return 0;
}

const struct command pmuctr_regs = {
	.name = "pmuctr regs",
	.help = "Usage: pmuctr regs [OPTION]...\n"
		"Show the live PMU registers of each CPU, decoded, and whose they are.\n"
		"A thread's counters are in them only while it runs. Needs root.\n"
		"\n"
		"  -C, --cpus LIST   only these CPUs, such as 0-3,8\n"
		"  -d, --draw        draw the select register of each counter in use\n"
		"\n"
		"Example:\n"
		"  pmuctr stat --pin 1 -- ./solver & sudo pmuctr regs -C 1\n",
	.short_options = "hC:d",
	.long_options =
		(const struct option[]){
			{ "cpus", required_argument, NULL, 'C' },
			{ "draw", no_argument, NULL, 'd' },
			HELP_OPTION,
			{} },
	.run = run,
};
