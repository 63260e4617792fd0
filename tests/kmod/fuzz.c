// SPDX-License-Identifier: GPL-2.0
/* The fuzzer's rounds, actors and dice, and the checker that runs beside it. */
#include "fuzz.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <unistd.h>

#include "context.h"
#include "machine.h"
#include "pmu.h"
#include "system.h"
#include "tasks.h"
#include "workloads.h"

#define ACTORS 3
#define THREADS 2
#define SHORTEST_ROUND 10000
#define MOST_ROUNDS 40
#define CHECKER_PASSES 50000ULL

struct fuzz_world *fuzz_world;
static __thread uint64_t dice;

/* The weights keep a run's time from going to the costly ones alone. */
static const struct {
	fuzz_operation *run;
	unsigned int weight;
	bool heavy;
} menu[] = {
	{ fuzz_configure, 3200, false },
	{ fuzz_read, 1850, false },
	{ fuzz_read_ring, 300, false },
	{ fuzz_make_code, 50, false },
	{ fuzz_read_page, 1400, false },
	{ fuzz_scribble, 800, false },
	{ fuzz_pace, 400, false },
	{ fuzz_any_request, 800, false },
	{ fuzz_pause, 400, false },
	{ fuzz_query, 300, false },
	{ fuzz_energy, 200, false },
	{ fuzz_open_context, 200, false },
	{ fuzz_migrate, 80, false },
	{ fuzz_map, 60, false },
	{ fuzz_close_context, 50, false },
	{ fuzz_remap, 40, false },
	{ fuzz_perf, 15, false },
	{ fuzz_survey, 24, false },
	{ fuzz_open_device, 6, false },
	{ fuzz_close_device, 6, false },
	{ fuzz_receive_descriptor, 6, false },
	{ fuzz_send_descriptor, 4, false },
	{ fuzz_let_go, 3, false },
	{ fuzz_thread, 16, true },
	{ fuzz_fork, 7, true },
	{ fuzz_reload, 3, true },
	{ fuzz_spawn, 2, true },
	{ fuzz_hotplug, 2, true },
};

void fuzz_seed(uint64_t seed)
{
	dice = seed;
}

/* SplitMix64: the C library's generators take locks, which a fork may copy. */
uint64_t fuzz_bits(void)
{
	uint64_t bits = dice += 0x9e3779b97f4a7c15;

	bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
	bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
	return bits ^ bits >> 31;
}

unsigned int below(unsigned int limit)
{
	return fuzz_bits() % limit;
}

bool one_in(unsigned int odds)
{
	return !below(odds);
}

void fuzz_violation(const char *what)
{
	if (fuzz_world->report.violations++ < 10)
		dprintf(STDOUT_FILENO, "# fuzzer: uid %d: %s\n", geteuid(),
			what);
}

static unsigned int total_weight(void)
{
	unsigned int total = 0;

	for (size_t i = 0; i < sizeof(menu) / sizeof(*menu); i++)
		total += menu[i].weight;
	return total;
}

void fuzz_step(bool light)
{
	unsigned int roll = below(total_weight());
	size_t choice = 0;

	while (roll >= menu[choice].weight)
		roll -= menu[choice++].weight;
	if (light && menu[choice].heavy)
		return;
	menu[choice].run();
	fuzz_world->report.operations++;
}

static void *act(void *seed)
{
	fuzz_seed((uintptr_t)seed);
	fuzz_world->targets[below(FUZZ_TARGETS)] = gettid();
	/* Before anyone has the lease, so that perf gets its turn. */
	fuzz_perf();
	while (fuzz_world->report.operations < fuzz_world->round_end)
		fuzz_step(false);
	return NULL;
}

static pid_t start_actor(bool as_root)
{
	pthread_t threads[THREADS];
	uint64_t seed = fuzz_bits();
	pid_t actor = fork_child();

	if (actor)
		return actor;
	fuzz_seed(seed);
	if (!as_root)
		become_member();
	fuzz_device_begin();
	for (int i = 0; i < THREADS; i++)
		MUST(!pthread_create(&threads[i], NULL, act,
				     (void *)(uintptr_t)fuzz_bits()));
	for (int i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);
	_exit(0);
}

static uint64_t any_value(const struct context *context, int event)
{
	uint64_t value;

	return try_page_value(context, event, &value) ?
		       value :
		       ioctl_value(context, event);
}

/* There an actor ends the lease by mapping a perf event beside secret counts. */
static bool actors_can_revoke(void)
{
	return pmu_info()->vendor == PMUCTR_VENDOR_INTEL &&
	       pmu_info()->kinds[0].version >= 6;
}

/* Returns whether the context counts on. */
static bool check_loop(const struct context *context)
{
	uint64_t seen = count_spin(any_value, context, CHECKER_PASSES);
	uint32_t status;

	if (count_matches(usual_type(), SPIN_INSTRUCTIONS * CHECKER_PASSES,
			  CALL_OVERHEAD, seen)) {
		fuzz_world->report.exact++;
		return true;
	}
	status = read_counts(context).status;
	if (status & PMUCTR_STATUS_REVOKED && actors_can_revoke()) {
		fuzz_world->report.revoked++;
		return false;
	}
	dprintf(STDOUT_FILENO, "# checker: its status was %#x\n", status);
	fuzz_world->report.wrong++;
	return false;
}

/* It may be refused a counter, but once it has one, it must lose nothing. */
static void check_on(int device)
{
	static struct pmuctr_hint hint = { .epoch = 1 };
	struct pmuctr_open self = { .proof = -1, .hint = (uintptr_t)&hint };
	struct context context;

	if (try_open(&context, device, self)) {
		close(device);
		return;
	}
	context.flags = PMUCTR_CONFIG_USER_READ;
	context.hint = &hint;
	context.page = map_page(&context, PROT_READ, MAP_SHARED);
	MUST(context.page != MAP_FAILED);
	if (!try_count_on(&context, (int)below(general_counters()))) {
		for (int i = 0; i < 10 && check_loop(&context); i++)
			fuzz_migrate();
	}
	release(&context);
}

static pid_t start_checker(void)
{
	pid_t checker = fork_child();

	if (checker)
		return checker;
	while (!fuzz_world->round_is_over) {
		int device = open(PMUCTR_DEVICE, O_RDWR);

		if (device >= 0)
			check_on(device);
		/* There it would otherwise take a CPU from the actors. */
		sleep_ms(machine_has_debug_kernel() ? 300 : 5);
	}
	fflush(stdout);
	_exit(0);
}

static void expect_clean_exit(pid_t child)
{
	int status = wait_for_child(child);

	if (status) {
		printf("# fuzzer: a process ended with %d\n", status);
		fuzz_world->report.crashes++;
	}
}

static void play_round(void)
{
	pid_t actors[ACTORS];

	fflush(stdout);
	fuzz_world->round_is_over = false;
	MUST(!socketpair(AF_UNIX, SOCK_DGRAM, 0, fuzz_world->sockets));
	fuzz_world->checker = start_checker();
	for (int i = 0; i < ACTORS; i++)
		actors[i] = start_actor(!i);
	for (int i = 0; i < ACTORS; i++)
		expect_clean_exit(actors[i]);
	fuzz_world->round_is_over = true;
	expect_clean_exit(fuzz_world->checker);
	close(fuzz_world->sockets[0]);
	close(fuzz_world->sockets[1]);
}

/* These come in bursts, so a run of the usual length may by chance have none. */
static bool lacks_a_rare_success(const struct fuzz_report *report)
{
	return !report->samples || !report->signals || !report->surveys;
}

const struct fuzz_report *fuzz(unsigned long seed, long operations)
{
	static const char *const parameters[] = { "", "",
						  "max_tasks_per_user=100",
						  "max_interrupt_rate=2000" };

	fuzz_world = shared_memory(sizeof(*fuzz_world));
	fuzz_seed(seed);
	/* Asked once, as the module will sometimes be away. */
	pmu_info();

	while (fuzz_world->report.operations <
	       (lacks_a_rare_success(&fuzz_world->report) ? 4 : 1) *
		       operations) {
		fuzz_world->round_end =
			fuzz_world->report.operations +
			MAX(operations / MOST_ROUNDS, SHORTEST_ROUND);
		play_round();
		/* This fails if anything still holds the module. */
		reload_module(parameters[below(4)]);
		fuzz_world->report.reloads++;
		printf("# %ld operations so far\n",
		       fuzz_world->report.operations);
	}
	reload_module("");
	return &fuzz_world->report;
}
