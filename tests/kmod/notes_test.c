// SPDX-License-Identifier: GPL-2.0
/* The records of tasks and of their mappings. */
#include <fcntl.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/prctl.h>
#include <sys/shm.h>
#include <sys/stat.h>

#include "kmod.h"
#include "ring.h"

#define ANONYMOUS (MAP_PRIVATE | MAP_ANONYMOUS)

static struct recording recording;

static void record_family(void)
{
	record_task(&recording, gettid(), PMUCTR_OPEN_INHERIT);
	sample(&recording, sampled_event(PERIOD));
}

static const struct record *own_mapping(const void *address)
{
	return mapping_of(&recording, getpid(), (uintptr_t)address, UINT64_MAX);
}

static const struct record *find(__u32 type, pid_t tid, const char *text)
{
	for_each_record(record, &recording,
			type) if (record->tid == tid &&
				  (!text ||
				   strstr(record->name, text))) return record;
	return NULL;
}

static pid_t run_spin(void)
{
	pid_t child;

	program_path("spin");
	child = fork_child();
	if (!child)
		job_exec(10 * PASSES);
	MUST(!wait_for_child(child));
	return child;
}

TEST(a_short_lived_child_can_be_resolved)
{
	const struct record *birth, *name, *program, *death;
	pid_t child;

	record_family();
	child = run_spin();
	finish(&recording);

	birth = find(PERF_RECORD_FORK, child, NULL);
	name = find(PERF_RECORD_COMM, child, "spin");
	program = find(PERF_RECORD_MMAP2, child, program_path("spin"));
	death = find(PERF_RECORD_EXIT, child, NULL);
	ASSERT_TRUE(birth && name && program && death);
	EXPECT_EQ(getpid(), birth->parent_pid);
	EXPECT_EQ(gettid(), birth->parent_tid);
	EXPECT_EQ(PERF_RECORD_MISC_COMM_EXEC, name->header.misc);
	EXPECT_EQ(1, count_records(&recording, PERF_RECORD_COMM));
	EXPECT_TRUE(birth->time < name->time && name->time <= program->time &&
		    program->time < death->time);
	EXPECT_NE(NULL, find(PERF_RECORD_MMAP2, child, "/ld-"));
	EXPECT_NE(NULL, find(PERF_RECORD_MMAP2, child, "/libc.so"));
	EXPECT_NE(NULL, find(PERF_RECORD_MMAP2, child, "[vdso]"));
	EXPECT_GT(weight_in(&recording, (void *)(uintptr_t)program->start,
			    (void *)(uintptr_t)(program->start +
						program->length)),
		  10 * PASSES);
	for_each_record(record, &recording,
			PERF_RECORD_SAMPLE) if (record->tid == child &&
						record->time > name->time)
		EXPECT_NE(NULL, mapping_of(&recording, child, record->ip,
					   record->time));
}

TEST(a_file_is_told_with_its_place_and_its_inode)
{
	const char *path = program_path("spin");
	const struct record *record;
	struct stat file;
	void *code;

	ASSERT_EQ(0, stat(path, &file));
	record_family();
	code = mmap(NULL, 1, PROT_READ | PROT_EXEC, MAP_PRIVATE,
		    open(path, O_RDONLY), getpagesize());
	/* Its record does not depend on it. */
	munmap(code, 1);
	finish(&recording);
	REQUIRE(!kernel_is_preempt_rt(), "probes that may look at mappings");

	record = own_mapping(code);
	ASSERT_NE(NULL, record);
	EXPECT_STREQ(path, record->name);
	EXPECT_EQ((uintptr_t)code, record->start);
	EXPECT_EQ(getpagesize(), record->length);
	EXPECT_EQ(getpagesize(), record->offset);
	EXPECT_EQ(file.st_ino, record->inode);
}

TEST(memory_is_told_however_it_becomes_executable)
{
	size_t page = getpagesize();
	char *area = mmap(NULL, 8 * page, PROT_READ, ANONYMOUS, -1, 0);
	int segment = shmget(IPC_PRIVATE, page, 0700);
	void *shared;

	record_family();
	ASSERT_EQ(0, mprotect(area + page, page, PROT_READ | PROT_EXEC));
	ASSERT_EQ(0, mprotect(area + 3 * page, page, PROT_READ | PROT_WRITE));
	shared = shmat(segment, NULL, SHM_EXEC);
	shmctl(segment, IPC_RMID, NULL);
	/* Any look that was put off comes before the move. */
	stop_counts(&recording.context);
	sample(&recording, sampled_event(PERIOD));
	ASSERT_EQ(area + 5 * page,
		  mremap(area + page, page, page, MREMAP_MAYMOVE | MREMAP_FIXED,
			 area + 5 * page));
	finish(&recording);

	for (int i = 0; i < 8; i++)
		EXPECT_EQ(i == 1 || i == 5,
			  own_mapping(area + i * page) != NULL);
	ASSERT_NE(NULL, own_mapping(area + 5 * page));
	EXPECT_STREQ("//anon", own_mapping(area + 5 * page)->name);
	if (segment >= 0)
		EXPECT_NE(NULL, own_mapping(shared));
}

TEST(more_areas_than_a_probe_takes_are_all_told_at_one_time)
{
	const int areas = 200;
	size_t page = getpagesize();
	char *first = mmap(NULL, areas * page, PROT_READ, ANONYMOUS, -1, 0);

	for (int i = 0; i < areas; i += 2)
		ASSERT_EQ(0, madvise(first + i * page, page, MADV_DONTFORK));
	record_family();
	ASSERT_EQ(0, mprotect(first, areas * page, PROT_READ | PROT_EXEC));
	finish(&recording);
	ASSERT_EQ(areas, count_records(&recording, PERF_RECORD_MMAP2));
	for_each_record(record, &recording, PERF_RECORD_MMAP2)
		EXPECT_EQ(own_mapping(first)->time, record->time);
}

static atomic_bool enough;

static void job_keep_mapping(uint64_t unused)
{
	while (!enough)
		munmap(mmap(NULL, 1 << 16, PROT_READ | PROT_WRITE,
			    ANONYMOUS | MAP_POPULATE, -1, 0),
		       1 << 16);
}

TEST(none_is_missed_while_another_thread_holds_the_address_space)
{
	struct worker *rival = start_thread();
	void *code[20];

	worker_call(rival, job_pin, 1);
	pin_to_cpu(0);
	record_family();
	worker_begin(rival, job_keep_mapping, 0);
	for (size_t i = 0; i < ARRAY_SIZE(code); i++)
		code[i] = mmap(NULL, 1, PROT_EXEC, ANONYMOUS, -1, 0);
	enough = true;
	worker_finish(rival);
	finish(&recording);
	for (size_t i = 0; i < ARRAY_SIZE(code); i++)
		EXPECT_NE(NULL, own_mapping(code[i]));
}

#define MANY_AREAS 400
/* Half a second of them: the scheduler may leave the worker behind the rival. */
#define MOST_REQUESTS 10000

/* The call fails without waiting for the address space, but is looked after. */
static void job_keep_asking_for_scans(uint64_t first)
{
	for (int i = 0; i < MOST_REQUESTS && !enough; i++)
		mprotect((char *)first + 1, MANY_AREAS * (size_t)getpagesize(),
			 PROT_EXEC);
	enough = true;
}

TEST(a_stop_waits_for_no_scan_that_comes_after_it)
{
	size_t page = getpagesize();
	char *first =
		mmap(NULL, MANY_AREAS * page, PROT_EXEC, ANONYMOUS, -1, 0);
	struct worker *rival = start_thread();

	REQUIRE_ROOT();
	REQUIRE_CPUS(2);
	for (int i = 0; i < MANY_AREAS; i += 2)
		ASSERT_EQ(0, madvise(first + i * page, page, MADV_DONTFORK));
	worker_call(rival, job_pin, 1);
	pin_to_cpu(0);
	/* The worker must hold up neither of us. */
	become_real_time();
	MUST(!sched_setscheduler(rival->tid, SCHED_FIFO,
				 &(struct sched_param){ 1 }));
	record_cpu(&recording, 0);
	sample(&recording, sampled_event(PERIOD));
	worker_begin(rival, job_keep_asking_for_scans, (uintptr_t)first);
	while (RING_TOTAL(&recording, head) < MANY_AREAS * 100)
		sleep_ms(1);
	stop_counts(&recording.context);
	EXPECT_FALSE(atomic_load(&enough));
	enough = true;
	worker_finish(rival);
}

TEST(a_thread_is_told_with_each_name)
{
	struct worker *thread;

	record_family();
	thread = start_thread();
	ASSERT_EQ(0, pthread_setname_np(thread->thread, "by another"));
	ASSERT_EQ(0, prctl(PR_SET_NAME, "longer than fifteen bytes"));
	end_worker(thread);
	finish(&recording);

	ASSERT_NE(NULL, find(PERF_RECORD_FORK, thread->tid, NULL));
	EXPECT_EQ(getpid(), find(PERF_RECORD_FORK, thread->tid, NULL)->pid);
	EXPECT_NE(NULL, find(PERF_RECORD_COMM, thread->tid, "by another"));
	ASSERT_NE(NULL, find(PERF_RECORD_COMM, gettid(), NULL));
	EXPECT_STREQ("longer than fif",
		     find(PERF_RECORD_COMM, gettid(), NULL)->name);
	EXPECT_NE(NULL, find(PERF_RECORD_EXIT, thread->tid, NULL));
}

TEST(nothing_is_told_of_others_or_after_a_stop)
{
	struct worker *process = start_process();

	record_task(&recording, process->tid, PMUCTR_OPEN_INHERIT);
	sample(&recording, sampled_event(PERIOD));
	run_spin();
	stop_counts(&recording.context);
	end_worker(process);
	drain(&recording);
	EXPECT_EQ(0, recording.count);
}

TEST(a_cpus_recording_is_told_of_tasks_on_other_cpus)
{
	pid_t child;

	REQUIRE_ROOT();
	REQUIRE_CPUS(2);
	pin_to_cpu(1);
	record_cpu(&recording, 0);
	sample(&recording, sampled_event(PERIOD));
	child = run_spin();
	finish(&recording);
	EXPECT_NE(NULL, find(PERF_RECORD_MMAP2, child, "/libc.so"));
	EXPECT_EQ(NULL, find(PERF_RECORD_SAMPLE, child, NULL));
}

static void record_as_first_task(struct worker *outsider)
{
	pid_t child;

	record_cpu(&recording, 0);
	sample(&recording, sampled_event(PERIOD));
	child = run_spin();
	worker_call(outsider, workload_spin_twin, 10 * PASSES);
	finish(&recording);

	MUST(child == 2 && find(PERF_RECORD_SAMPLE, child, NULL));
	MUST(find(PERF_RECORD_FORK, child, NULL)->parent_pid == 1);
	MUST(find(PERF_RECORD_SAMPLE, 0, NULL));
	for (size_t i = 0; i < recording.count; i++)
		MUST(recording.records[i].pid <= 2 &&
		     recording.records[i].tid <= 2);
}

TEST(ids_are_those_of_the_recordings_namespace)
{
	struct worker *outsider;
	pid_t first;

	REQUIRE_ROOT();
	pin_to_cpu(0);
	outsider = start_process();
	REQUIRE(!unshare(CLONE_NEWPID), "pid namespaces");
	first = fork();
	if (!first) {
		record_as_first_task(outsider);
		_exit(0);
	}
	EXPECT_EQ(0, wait_for_child(first));
}

TEST_HARNESS_MAIN
