// SPDX-License-Identifier: GPL-2.0
/* The module's memory is charged to the cgroup of whoever asked for it. */
#include <linux/pmuctr_survey.h>
#include <sys/prctl.h>
#include <sys/stat.h>

#include "kmod.h"
#include "ring.h"

#define CGROUPS "/sys/fs/cgroup"
#define PAYER CGROUPS "/payer"
/* Some kernels update the figures in batches, of up to 64 pages for each CPU. */
#define OPENERS 24
#define CONTEXTS 16
#define CHILDREN 100
#define SURVEYS 4
/* A slot holds at least a count, a period and a code for each event. */
#define LEAST_PER_SLOT (PMUCTR_MAX_EVENTS * 3 * 8)

FIXTURE(cgroup){};

FIXTURE_SETUP(cgroup)
{
	REQUIRE_GUEST("making a cgroup");
	REQUIRE(write_setting(CGROUPS "/cgroup.subtree_control", "+memory"),
		"the memory controller");
	ASSERT_EQ(0, mkdir(PAYER, 0755));
}

FIXTURE_TEARDOWN_PARENT(cgroup)
{
	if (machine_is_emulated())
		rmdir(PAYER);
}

/* Unlike memory.current, this leaves out what the kernel charges in advance. */
static long slab_bytes(void)
{
	FILE *statistics;
	char line[80];
	long bytes = -1, ignored;

	/* Reading this brings all of a cgroup's figures up to date. */
	MUST(read_setting(PAYER "/cpu.stat", &ignored));
	statistics = fopen(PAYER "/memory.stat", "r");
	MUST(statistics);
	while (fgets(line, sizeof(line), statistics))
		if (!strncmp(line, "slab ", 5))
			bytes = strtol(line + 5, NULL, 10);
	fclose(statistics);
	MUST(bytes >= 0);
	return bytes;
}

static int device;

static void job_join(uint64_t unused)
{
	MUST(write_setting(PAYER "/cgroup.procs", "0"));
	device = open_device();
}

static void job_open(uint64_t count)
{
	struct pmuctr_open self = { .proof = -1 };
	struct context context;

	while (count--)
		MUST(!try_open(&context, device, self));
}

TEST_F(cgroup, pays_for_contexts)
{
	struct worker *openers[OPENERS];
	long before;

	for (int i = 0; i < OPENERS; i++) {
		openers[i] = start_process();
		worker_call(openers[i], job_join, 0);
	}
	before = slab_bytes();
	for (int i = 0; i < OPENERS; i++)
		worker_call(openers[i], job_open, CONTEXTS);
	EXPECT_GE(slab_bytes() - before, OPENERS * CONTEXTS * LEAST_PER_SLOT);
	for (int i = 0; i < OPENERS; i++)
		end_worker(openers[i]);
}

/* Each descriptor keeps its sums, to be read. */
static void job_survey(uint64_t count)
{
	struct pmuctr_event event = usual_event(0);
	struct pmuctr_survey_start start = { .flags = PMUCTR_SURVEY_REGIONS,
					     .event_count = 1,
					     .value_count = 1,
					     .events = (uintptr_t)&event };
	struct pmuctr_survey_stop stop;

	while (count--) {
		int descriptor = open_device();

		MUST(!request(descriptor, PMUCTR_IOC_SURVEY_START, &start));
		MUST(!request(descriptor, PMUCTR_IOC_SURVEY_STOP, &stop));
	}
}

TEST_F(cgroup, pays_for_surveys)
{
	const long least_per_cpu = 2 * sizeof(struct pmuctr_survey_sums) *
				   PMUCTR_SURVEY_MAX_REGIONS;
	struct worker *surveyor = start_process();
	long before, after;

	worker_call(surveyor, job_join, 0);
	MUST(read_setting(PAYER "/memory.current", &before));
	worker_call(surveyor, job_survey, SURVEYS);
	MUST(read_setting(PAYER "/memory.current", &after));
	EXPECT_GE(after - before,
		  least_per_cpu * SURVEYS * machine_cpu_count());
	end_worker(surveyor);
}

static void job_map(uint64_t unused)
{
	static struct recording recording;
	struct context own;

	open_self(&own);
	open_recording(&recording);
	recording.rings[machine_cpu(0)]->tail = 0;
}

/* Linux 5.10 marks such pages in a way that the usual calls refuse to map. */
TEST_F(cgroup, can_map_the_pages_that_it_pays_for)
{
	struct worker *process = start_process();

	worker_call(process, job_join, 0);
	worker_call(process, job_map, 0);
	end_worker(process);
}

static pid_t *keeper;

/* Leaves the descriptor to a process that outlives this one. */
static void job_follow(uint64_t tid)
{
	struct context family;
	pid_t child;

	attach(&family, (pid_t)tid,
	       PMUCTR_OPEN_INHERIT | PMUCTR_OPEN_KEEP_TASKS);
	child = fork();
	if (!child)
		for (;;)
			pause();
	MUST(child > 0);
	*keeper = child;
}

TEST_F(cgroup, pays_for_children_elsewhere_even_after_the_opener_has_gone)
{
	struct worker *opener;
	long before;

	keeper = shared_memory(sizeof(*keeper));
	MUST(!prctl(PR_SET_CHILD_SUBREAPER, 1));
	opener = start_process();
	worker_call(opener, job_join, 0);
	worker_call(opener, job_follow, gettid());
	end_worker(opener);

	before = slab_bytes();
	for (int i = 0; i < CHILDREN; i++)
		end_worker(start_thread());
	EXPECT_GE(slab_bytes() - before, CHILDREN * LEAST_PER_SLOT);
	kill_child(*keeper);
}

TEST_HARNESS_MAIN
