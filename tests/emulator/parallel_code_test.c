// SPDX-License-Identifier: GPL-2.0
/*
 * Code that one CPU rewrites while another runs it, as the kernel does to turn
 * a tracepoint on, must not live on in its old translation.
 */
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/mman.h>

#include "support.h"

#define REWRITES 500

typedef unsigned int function(void);

static _Atomic uint32_t *code;
/* What the code now returns, and the last of those that the runner has tried. */
static atomic_uint promised, checked;
static unsigned int stale;

#ifdef __x86_64__
static const uint32_t body[] = { 0xb8909090, 0, 0xc3 }; /* mov $0, %eax; ret */

static void rewrite(unsigned int result)
{
	code[1] = result;
}
#else
static const uint32_t body[] = { 0xd503201f, 0x52800000, 0xd65f03c0 };

static void rewrite(unsigned int result)
{
	code[1] = body[1] | result << 5; /* mov w0, #result */
	__builtin___clear_cache((char *)code, (char *)code + sizeof(body));
}
#endif

/* Both CPUs take an exception, as they do when the kernel patches itself. */
static void synchronise(void)
{
	getppid();
}

static void *run_the_code(void *unused)
{
	pin_to_cpu(1);
	while (checked < REWRITES) {
		unsigned int wanted = promised;

		((function *)code)();
		if (wanted == checked)
			continue;
		synchronise();
		stale += ((function *)code)() != wanted;
		checked = wanted;
	}
	return NULL;
}

TEST(rewritten_code_is_never_stale)
{
	pthread_t runner;

	REQUIRE(machine_is_parallel(), "CPUs that run at once");
	code = mmap(NULL, sizeof(body), PROT_READ | PROT_WRITE | PROT_EXEC,
		    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	ASSERT_NE(MAP_FAILED, code);
	memcpy(code, body, sizeof(body));
	rewrite(0);
	pin_to_cpu(0);
	ASSERT_EQ(0, pthread_create(&runner, NULL, run_the_code, NULL));
	for (unsigned int result = 1; result <= REWRITES; result++) {
		/* The first sets the runner translating as the second lands. */
		rewrite(0);
		workload_spin(1 + result * 8);
		rewrite(result);
		synchronise();
		promised = result;
		while (checked != result)
			;
	}
	pthread_join(runner, NULL);
	EXPECT_EQ(0, stale);
}

TEST_HARNESS_MAIN
