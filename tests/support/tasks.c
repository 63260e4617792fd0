// SPDX-License-Identifier: GPL-2.0
#include "tasks.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <linux/pmuctr.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "machine.h"
#include "workloads.h"

#define CLOCK_SOURCE \
	"/sys/devices/system/clocksource/clocksource0/current_clocksource"

void must_fail(const char *file, int line, const char *condition)
{
	fprintf(stderr, "# %s:%d: failed: %s (errno: %s)\n", file, line,
		condition, strerror(errno));
	abort();
}

static void pin_to_cpus(int first, int count)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	for (int i = first; i < first + count; i++)
		CPU_SET(machine_cpu(i), &set);
	MUST(!sched_setaffinity(0, sizeof(set), &set));
}

void pin_to_cpu(int index)
{
	pin_to_cpus(index, 1);
}

void unpin(void)
{
	pin_to_cpus(0, machine_cpu_count());
}

static void become(uid_t uid, const gid_t *group)
{
	int death_signal;

	MUST(!prctl(PR_GET_PDEATHSIG, &death_signal));
	MUST(!setgroups(group ? 1 : 0, group));
	MUST(!setresgid(uid, uid, uid));
	MUST(!setresuid(uid, uid, uid));
	/* The change reset both.  After a login, a process is dumpable. */
	MUST(!prctl(PR_SET_PDEATHSIG, death_signal));
	MUST(!prctl(PR_SET_DUMPABLE, 1));
}

void become_user(uid_t uid)
{
	struct stat device;

	become(uid, stat(PMUCTR_DEVICE, &device) ? NULL : &device.st_gid);
}

void become_member(void)
{
	become_user(MEMBER_UID);
}

void become_outsider(void)
{
	become(OUTSIDER_UID, NULL);
}

static bool is_helper;

#ifdef COVERAGE
/* A helper is often being counted, and writing gcov's files takes millions. */
void exit_with_coverage(int status)
{
	if (is_helper)
		_Exit(status);
	exit(status);
}
#endif

pid_t fork_child(void)
{
	pid_t child;

	fflush(NULL);
	child = fork();
	MUST(child >= 0);
	if (!child) {
		is_helper = true;
		MUST(!prctl(PR_SET_PDEATHSIG, SIGKILL));
	}
	return child;
}

int wait_for_child(pid_t child)
{
	int status;

	MUST(TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) == child);
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

void kill_child(pid_t child)
{
	MUST(!kill(child, SIGKILL));
	wait_for_child(child);
}

pid_t start_busy_neighbour(int index)
{
	struct gate running;
	pid_t child;

	gate_init(&running);
	child = fork_child();
	if (!child) {
		pin_to_cpu(index);
		gate_open(&running);
		for (;;)
			workload_mixed(1000000);
	}
	gate_wait(&running);
	close(running.ends[0]);
	close(running.ends[1]);
	return child;
}

void sleep_ms(unsigned int milliseconds)
{
	struct timespec left = { milliseconds / 1000,
				 milliseconds % 1000 * 1000000L };

	MUST(!TEMP_FAILURE_RETRY(nanosleep(&left, &left)));
}

static bool clock_source_is_provisional(void)
{
	FILE *file = fopen(CLOCK_SOURCE, "re");
	char name[32];

	MUST(file && fgets(name, sizeof(name), file));
	fclose(file);
	return !strcmp(name, "tsc-early\n");
}

static long runnable_tasks(void)
{
	FILE *file = fopen("/proc/loadavg", "re");
	char count[16];

	MUST(file && fscanf(file, "%*s %*s %*s %15[0-9]", count) == 1);
	fclose(file);
	return strtol(count, NULL, 10);
}

void let_others_finish(void)
{
	do
		sleep_ms(1);
	while (runnable_tasks() > 1);
}

void keep_the_cpu(bool keep)
{
	static const char watchdog[] = "/proc/sys/kernel/soft_watchdog";
	static const char fair_server[] =
		"/sys/kernel/debug/sched/fair_server/cpu0/runtime";
	struct sched_param priority = { keep ? 90 : 0 };

	/* Replacing it, a second after boot, stops every CPU. */
	while (clock_source_is_provisional())
		sleep_ms(100);
	/* Linux 6.12, which has the fair server instead, may refuse. */
	MUST(write_setting("/proc/sys/kernel/sched_rt_runtime_us",
			   keep ? "-1" : "950000") ||
	     errno == EBUSY);
	/* Its thread outranks all others, and runs every four seconds. */
	if (!access(watchdog, F_OK))
		MUST(write_setting(watchdog, keep ? "0" : "1"));
	/* Since Linux 6.12 this takes turns from real-time tasks too. */
	if (!access(fair_server, F_OK))
		MUST(write_setting(fair_server, keep ? "0" : "50000000"));
	MUST(!sched_setscheduler(0, keep ? SCHED_FIFO : SCHED_OTHER,
				 &priority));
}

void become_real_time(void)
{
	MUST(!sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){ 90 }));
}

long context_switches(void)
{
	struct rusage usage;

	MUST(!getrusage(RUSAGE_THREAD, &usage));
	return usage.ru_nvcsw + usage.ru_nivcsw;
}

void gate_init(struct gate *gate)
{
	MUST(!pipe2(gate->ends, O_CLOEXEC));
}

void gate_open(const struct gate *gate)
{
	MUST(TEMP_FAILURE_RETRY(write(gate->ends[1], "", 1)) == 1);
}

void gate_wait(const struct gate *gate)
{
	char token;

	MUST(TEMP_FAILURE_RETRY(read(gate->ends[0], &token, 1)) == 1);
}

void *shared_memory(size_t size)
{
	void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE,
			    MAP_SHARED | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);

	MUST(memory != MAP_FAILED);
	return memory;
}

bool write_setting(const char *path, const char *text)
{
	FILE *file = fopen(path, "we");

	if (!file)
		return false;
	fputs(text, file);
	return !fclose(file);
}

bool read_setting(const char *path, long *value)
{
	FILE *file = fopen(path, "re");
	char line[32] = "";

	if (!file)
		return false;
	if (fgets(line, sizeof(line), file))
		*value = strtol(line, NULL, 0);
	fclose(file);
	return *line;
}
