// SPDX-License-Identifier: GPL-2.0
/* What the fuzzer does around the device: to tasks, CPUs, perf, the module. */
#include <errno.h>
#include <linux/perf_event.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fuzz.h"
#include "machine.h"
#include "system.h"
#include "tasks.h"
#include "workloads.h"

static char *const harmless[] = { "/bin/true", NULL };

static void *live_briefly(void *seed)
{
	fuzz_seed((uintptr_t)seed);
	fuzz_world->targets[below(FUZZ_TARGETS)] = gettid();
	for (unsigned int steps = below(40); steps; steps--)
		fuzz_step(true);
	return NULL;
}

static void *any_seed(void)
{
	return (void *)(uintptr_t)fuzz_bits();
}

static void *live_and_exec(void *seed)
{
	live_briefly(seed);
	execv(harmless[0], harmless);
	return NULL;
}

static void be_child(void *seed)
{
	pthread_t thread;

	live_briefly(seed);
	/* From the first thread, or from another, which takes its place. */
	if (one_in(6))
		live_and_exec(any_seed());
	else if (one_in(6) &&
		 !pthread_create(&thread, NULL, live_and_exec, any_seed()))
		pthread_join(thread, NULL);
	_exit(0);
}

/* Carries on meanwhile, which may mean attaching to the child as it dies. */
static void see_off(pid_t child)
{
	int status;

	fuzz_world->targets[below(FUZZ_TARGETS)] = child;
	fuzz_world->report.children++;
	for (unsigned int steps = below(20); steps; steps--)
		fuzz_step(true);
	if (one_in(3))
		kill(child, SIGKILL);
	while (waitpid(child, &status, 0) < 0)
		MUST(errno == EINTR);
	if (WIFSIGNALED(status) && WTERMSIG(status) != SIGKILL) {
		printf("# fuzzer: signal %d killed a child\n",
		       WTERMSIG(status));
		fuzz_world->report.crashes++;
	}
}

void fuzz_fork(void)
{
	void *seed = any_seed();
	pid_t child = fork();

	if (!child)
		be_child(seed);
	if (child > 0)
		see_off(child);
}

/* The C library makes this a vfork. */
void fuzz_spawn(void)
{
	pid_t child;

	if (!posix_spawn(&child, harmless[0], NULL, NULL, harmless, environ))
		see_off(child);
}

void fuzz_thread(void)
{
	pthread_t thread;

	if (pthread_create(&thread, NULL, live_briefly, any_seed()))
		return;
	for (unsigned int steps = below(20); steps; steps--)
		fuzz_step(true);
	pthread_join(thread, NULL);
}

void fuzz_migrate(void)
{
	cpu_set_t cpus;

	CPU_ZERO(&cpus);
	CPU_SET(machine_cpu((int)below(64)), &cpus);
	CPU_SET(machine_cpu((int)below(64)), &cpus);
	sched_setaffinity(0, sizeof(cpus), &cpus);
}

void fuzz_pause(void)
{
	if (one_in(2))
		workload_spin(1 + below(20000));
	else if (one_in(2))
		sched_yield();
	else
		usleep(below(2000));
}

struct envelope {
	struct msghdr header;
	struct iovec data;
	_Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
	char byte;
};

static struct cmsghdr *prepare(struct envelope *envelope)
{
	*envelope = (struct envelope){
		.header = { .msg_iov = &envelope->data,
			    .msg_iovlen = 1,
			    .msg_control = envelope->control,
			    .msg_controllen = sizeof(envelope->control) },
		.data = { &envelope->byte, 1 },
	};
	return CMSG_FIRSTHDR(&envelope->header);
}

void fuzz_send_descriptor(void)
{
	struct envelope envelope;
	struct cmsghdr *rights = prepare(&envelope);
	int descriptor = fuzz_any_descriptor();

	rights->cmsg_level = SOL_SOCKET;
	rights->cmsg_type = SCM_RIGHTS;
	rights->cmsg_len = CMSG_LEN(sizeof(int));
	memcpy(CMSG_DATA(rights), &descriptor, sizeof(int));
	sendmsg(fuzz_world->sockets[0], &envelope.header, MSG_DONTWAIT);
}

void fuzz_receive_descriptor(void)
{
	struct envelope envelope;
	struct cmsghdr *rights = prepare(&envelope);
	int descriptor;

	if (recvmsg(fuzz_world->sockets[1], &envelope.header, MSG_DONTWAIT) <
		    0 ||
	    !envelope.header.msg_controllen)
		return;
	memcpy(&descriptor, CMSG_DATA(rights), sizeof(int));
	fuzz_keep_descriptor(descriptor);
}

/* Mapping it makes perf grant rdpmc in its own way. */
void fuzz_perf(void)
{
	struct perf_event_attr cycles = { .size = sizeof(cycles),
					  .sample_period = below(2) * 100000ULL,
					  .exclude_kernel = 1 };
	int event = (int)syscall(SYS_perf_event_open, &cycles, 0, -1, -1,
				 PERF_FLAG_FD_CLOEXEC);
	void *page;

	if (event < 0)
		return;
	fuzz_world->report.perf_events++;
	page = mmap(NULL, getpagesize(), PROT_READ, MAP_SHARED, event, 0);
	workload_spin(100000);
	fuzz_configure();
	if (page != MAP_FAILED)
		munmap(page, getpagesize());
	close(event);
}

static bool take_system(void)
{
	return !geteuid() &&
	       !atomic_flag_test_and_set(&fuzz_world->system_is_busy);
}

void fuzz_hotplug(void)
{
	if (machine_cpu_count() < 2 || !take_system())
		return;
	if (set_cpu_online(1, false)) {
		for (unsigned int steps = below(100); steps; steps--)
			fuzz_step(true);
		MUST(set_cpu_online(1, true));
		fuzz_world->report.hotplugs++;
	}
	atomic_flag_clear(&fuzz_world->system_is_busy);
}

/* In mid-round the module is nearly always in use, and must stay. */
void fuzz_reload(void)
{
	if (!take_system())
		return;
	if (!try_unload_module()) {
		MUST(!try_load_module(""));
		fuzz_world->report.reloads++;
	}
	atomic_flag_clear(&fuzz_world->system_is_busy);
}
