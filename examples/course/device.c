// SPDX-License-Identifier: BSD-3-Clause
#include "device.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

static void open_context(struct counter *counter)
{
	struct pmuctr_open request = {
		.target = PMUCTR_TARGET_SELF,
		.proof = -1,
		.hint = (uintptr_t)&counter->hint,
	};
	long page_size = sysconf(_SC_PAGESIZE);

	if (ioctl(counter->fd, PMUCTR_IOC_INFO, &counter->info))
		err(BROKEN, "PMUCTR_IOC_INFO");

	/* An odd epoch tells the module that the counts are wanted. */
	counter->hint = (struct pmuctr_hint){ .epoch = 1 };
	if (ioctl(counter->fd, PMUCTR_IOC_OPEN, &request))
		err(BROKEN, "PMUCTR_IOC_OPEN");
	counter->context = request.context;

	counter->page = mmap(NULL, page_size, PROT_READ, MAP_SHARED,
			     counter->fd, request.context * page_size);
	if (counter->page == MAP_FAILED)
		err(BROKEN, "mmap");
}

void counter_open(struct counter *counter)
{
	counter->fd = open(PMUCTR_DEVICE, O_RDWR | O_CLOEXEC);
	if (counter->fd < 0)
		err(BROKEN, PMUCTR_DEVICE);
	open_context(counter);
}

void counter_open_beside(struct counter *counter, const struct counter *first)
{
	counter->fd = first->fd;
	open_context(counter);
}

uint64_t event_code(const struct counter *counter, enum event event)
{
	static const uint64_t codes[][2] = {
		[PMUCTR_VENDOR_INTEL] = { 0xc0, 0xc4 },
		[PMUCTR_VENDOR_AMD] = { 0xc0, 0xc2 },
		[PMUCTR_VENDOR_ARM] = { 0x08, 0x21 },
		[PMUCTR_VENDOR_RISCV] = { PMUCTR_SBI_EVENT | 2,
					  PMUCTR_SBI_EVENT | 5 },
	};

	return codes[counter->info.vendor][event];
}

struct pmuctr_event event_on(const struct counter *counter, uint8_t number,
			     enum event event, uint16_t modes)
{
	return (struct pmuctr_event){
		.code = event_code(counter, event),
		.counter = number,
		.kinds = (1U << counter->info.kind_count) - 1,
		.flags = modes,
	};
}

void counter_configure(struct counter *counter, enum event event,
		       uint16_t modes)
{
	const struct pmuctr_event setting = event_on(counter, 0, event, modes);
	struct pmuctr_config request = {
		.context = counter->context,
		.flags = PMUCTR_CONFIG_USER_READ,
		.event_count = 1,
		.events = (uintptr_t)&setting,
	};

	if (ioctl(counter->fd, PMUCTR_IOC_CONFIGURE, &request))
		err(BROKEN, "PMUCTR_IOC_CONFIGURE");
}

uint32_t counter_sequence(const struct counter *counter)
{
	uint32_t sequence = counter->page->sequence;

	if (sequence & 1)
		errx(BROKEN, "user space may not read the counters here");
	return sequence;
}

int64_t counter_read(const struct counter *counter)
{
	struct pmuctr_counts counts;
	struct pmuctr_read request = { .context = counter->context,
				       .counts = (uintptr_t)&counts };

	if (ioctl(counter->fd, PMUCTR_IOC_READ, &request))
		err(BROKEN, "PMUCTR_IOC_READ");
	return (int64_t)counts.value[0];
}

int stay_on_this_cpu(void)
{
	int cpu = sched_getcpu();
	cpu_set_t only;

	CPU_ZERO(&only);
	CPU_SET(cpu, &only);
	if (sched_setaffinity(0, sizeof(only), &only))
		err(BROKEN, "sched_setaffinity");
	return cpu;
}
