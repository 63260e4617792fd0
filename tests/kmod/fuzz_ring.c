// SPDX-License-Identifier: GPL-2.0
/* The fuzzer's recordings, whose readers stall, scribble and now and then read. */
#include <poll.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "fuzz.h"
#include "machine.h"
#include "ring.h"
#include "tasks.h"

#define SIZE PMUCTR_MIN_RING_SIZE
#define PLACES 4
#define WORDS_TO_CHECK 256

/* Fixed addresses, so that no race can hit anything else. */
static char *arena;

static size_t place_size(void)
{
	return getpagesize() + 2 * SIZE;
}

static void *any_ring(void)
{
	return arena + below(PLACES) * place_size();
}

void fuzz_unmap_rings(void)
{
	arena = mmap(arena, PLACES * place_size(), PROT_READ | PROT_WRITE,
		     MAP_PRIVATE | MAP_ANONYMOUS | (arena ? MAP_FIXED : 0), -1,
		     0);
	MUST(arena != MAP_FAILED);
}

void fuzz_make_recording(int descriptor)
{
	struct pmuctr_recording options = {
		.watermark = 1 + below(SIZE / 2),
		.frequency = one_in(3) * below(PMUCTR_MAX_FREQUENCY),
		.chain_depth = one_in(2) * below(PMUCTR_MAX_CHAIN),
		.stack_size = one_in(2) * below(SIZE / 32) * 8,
		.registers = one_in(2) * fuzz_bits(),
	};

	flaw(&options, sizeof(options), 4);
	options.size = SIZE + one_in(20);
	if (fuzz_ask(descriptor, PMUCTR_IOC_RECORDING, &options))
		return;
	for (int i = 0; i < 2; i++)
		(void)mmap(any_ring(), place_size(), PROT_READ | PROT_WRITE,
			   MAP_FIXED | MAP_SHARED, descriptor,
			   (off_t)(PMUCTR_RING_PAGE + machine_cpu(i)) *
				   getpagesize());
}

/* Others move the tail and overwrite the data, so a sample is known by its look. */
static void check_newest(const volatile struct pmuctr_ring *ring)
{
	const volatile __u64 *end =
		(const volatile __u64 *)((const char *)ring + getpagesize() +
					 SIZE + (ring->head % SIZE & ~7));

	for (const volatile __u64 *word = end - WORDS_TO_CHECK; word + 2 < end;
	     word++) {
		__u16 misc = *word >> 32;

		if ((__u32)*word != PERF_RECORD_SAMPLE || !(*word >> 48) ||
		    !misc || misc > PERF_RECORD_MISC_USER ||
		    word[1] - 1 >= PMUCTR_MAX_EVENTS)
			continue;
		fuzz_world->report.samples++;
		if (geteuid() && is_kernel_address(word[2]))
			fuzz_violation("was given a kernel address");
	}
}

static void use_ring(void)
{
	volatile struct pmuctr_ring *ring = any_ring();

	if (one_in(2)) {
		check_newest(ring);
		ring->tail = ring->head;
	} else if (one_in(2)) {
		ring->tail = one_in(2) ? fuzz_bits() :
					 ring->head - below(SIZE + 64);
	} else {
		memset((char *)ring + one_in(2) * below(place_size() - 64),
		       (int)below(128), 64);
	}
}

void fuzz_read_ring(void)
{
	struct pollfd rings = { .fd = fuzz_any_descriptor(), .events = POLLIN };

	if (one_in(4))
		poll(&rings, 1, one_in(10));
	else
		fuzz_survive(use_ring);
}

/* What a recording is told of, other than tasks. */
void fuzz_make_code(void)
{
	size_t size = getpagesize();
	char *code = mmap(NULL, 256 * size, one_in(2) ? PROT_EXEC : PROT_READ,
			  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (code == MAP_FAILED)
		return;
	mprotect(code + below(256) * size, size, PROT_READ | PROT_EXEC);
	munmap(code, 256 * size);
	prctl(PR_SET_NAME, &"a name of some length"[below(20)]);
}
