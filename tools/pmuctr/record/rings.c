// SPDX-License-Identifier: BSD-3-Clause
#include "pmuctr/record/rings.h"

#include <errno.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/events.h"

/* At the default frequency, each holds a tenth of a second or more. */
#define RING_SIZE (512 << 10)
#define RING_SIZE_FOR_STACKS (4 << 20)
/* Twice the largest sample. */
#define LEAST_FOR_STACKS (128 << 10)

/* The frame pointer, stack pointer, program counter and link register. */
static uint64_t frame_registers(void)
{
	switch (pc_arch_of(pc_current_pmu()->vendor)) {
	case PC_ARCH_X86:
		return 7ULL << 6;
	case PC_ARCH_ARM64:
		return 15ULL << 29;
	default: /* RISC-V */
		return 7ULL | 1ULL << 8;
	}
}

/* Returns 0 or an errno. */
static int make_rings(const struct record_request *request, uint32_t size,
		      struct rings *rings)
{
	rings->recording = (struct pmuctr_recording){
		.size = size,
		.watermark = size / 4,
		.frequency = request->frequency,
		.chain_depth = request->call_graph ? PMUCTR_MAX_CHAIN : 0,
		.stack_size = request->stack_size,
		.registers = request->call_graph == BY_UNWINDING ? ~0ULL :
			     request->call_graph ? frame_registers() :
						   0,
	};
	return ioctl(rings->device, PMUCTR_IOC_RECORDING, &rings->recording) ?
		       errno :
		       0;
}

static void map_rings(struct rings *rings)
{
	size_t page = getpagesize();
	struct numbers cpus = {};
	char line[4096];

	pc_sysfs_line(line, sizeof(line), PC_SYS_CPU "/present");
	if (!*line)
		die("cannot read " PC_SYS_CPU "/present; is /sys mounted?");
	parse_cpus(PC_SYS_CPU "/present", line, &cpus);
	rings->pages = allocate(cpus.count, sizeof(struct pmuctr_ring *));
	for (int i = 0; i < cpus.count; i++) {
		void *ring = mmap(
			NULL, page + 2 * (size_t)rings->recording.size,
			PROT_READ | PROT_WRITE, MAP_SHARED, rings->device,
			(off_t)((PMUCTR_RING_PAGE + cpus.items[i]) * page));

		if (ring != MAP_FAILED)
			rings->pages[rings->count++] = ring;
		else if (errno != ENODEV)
			die("cannot map the ring of CPU %d: %s; choose a smaller -m",
			    cpus.items[i], strerror(errno));
	}
	free(cpus.items);
}

void open_rings(const struct record_request *request, struct rings *rings)
{
	bool stacks = request->call_graph == BY_UNWINDING;
	uint32_t least = stacks ? LEAST_FOR_STACKS : PMUCTR_MIN_RING_SIZE;
	uint32_t size = request->ring_size ?:
				stacks	   ? RING_SIZE_FOR_STACKS :
					     RING_SIZE;
	int error;

	rings->device = pc_driver_descriptor();
	if (size < least)
		size = least;
	/* Many recordings at once, as of MPI ranks, share the user's limit. */
	while ((error = make_rings(request, size, rings)) == EDQUOT &&
	       !request->ring_size && size > least)
		size /= 2;
	if (error == EDQUOT)
		die("this user's rings would pass the module's max_ring_kib; choose a smaller -m, end another recording, or have the administrator raise the limit");
	if (error == ENOTTY)
		die("the loaded module is too old to record; run 'sudo modprobe -r pmuctr; sudo modprobe pmuctr'");
	if (error)
		die("cannot make the rings: %s", strerror(error));
	map_rings(rings);
}

void drain_rings(const struct rings *rings,
		 void (*take)(const struct perf_event_header *record,
			      void *data),
		 void *data)
{
	for (int i = 0; i < rings->count; i++) {
		struct pmuctr_ring *ring = rings->pages[i];
		const char *bytes = (char *)ring + getpagesize();
		uint64_t head = __atomic_load_n(&ring->head, __ATOMIC_ACQUIRE);

		for (uint64_t tail = ring->tail; tail < head;) {
			const struct perf_event_header *record =
				(void *)(bytes +
					 (tail & (rings->recording.size - 1)));

			take(record, data);
			tail += record->size;
			__atomic_store_n(&ring->tail, tail, __ATOMIC_RELEASE);
		}
	}
}

struct pmuctr_ring add_up_rings(const struct rings *rings)
{
	struct pmuctr_ring sum = {};

	for (int i = 0; i < rings->count; i++) {
		sum.lost += rings->pages[i]->lost;
		sum.throttled += rings->pages[i]->throttled;
		sum.waited += rings->pages[i]->waited;
	}
	return sum;
}
