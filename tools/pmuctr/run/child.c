// SPDX-License-Identifier: BSD-3-Clause
#include "pmuctr/run/child.h"

#include <errno.h>
#include <sched.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/cli.h"
#include "pmuctr/run/signals.h"
#include "pmuctr/run/witness.h"

#define MAX_CPUS 8192

/* Sends back errno if the exec fails; otherwise the channel just closes. */
static _Noreturn void wait_then_execute(char **command, int channel)
{
	int error;
	char go;

	if (read(channel, &go, 1) == 1) {
		restore_signals();
		execvp(command[0], command);
		error = errno;
		send(channel, &error, sizeof(error), MSG_NOSIGNAL);
	}
	_exit(STATUS_FAILED);
}

static void pin(pid_t pid, const struct numbers *cpus)
{
	cpu_set_t set[MAX_CPUS / CPU_SETSIZE] = {};
	bool granted;

	for (int i = 0; i < cpus->count; i++)
		CPU_SET_S(cpus->items[i], sizeof(set), set);
	/* The kernel drops, without a word, the CPUs that it cannot give. */
	granted = !sched_setaffinity(pid, sizeof(set), set) &&
		  !sched_getaffinity(pid, sizeof(set), set);
	for (int i = 0; i < cpus->count; i++)
		if (!granted || !CPU_ISSET_S(cpus->items[i], sizeof(set), set))
			die("cannot pin to CPU %d: it is not online, or not in this cpuset",
			    cpus->items[i]);
}

struct child prepare_child(char **command, const struct numbers *pinned)
{
	struct child child = { .command = command };
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		die("cannot start a process: %s", strerror(errno));
	child.pid = fork();
	if (child.pid < 0)
		die("cannot start a process: %s", strerror(errno));
	if (!child.pid) {
		close(ends[0]);
		wait_then_execute(command, ends[1]);
	}
	close(ends[1]);
	child.channel = ends[0];
	if (pinned->count)
		pin(child.pid, pinned);
	return child;
}

void release_child(struct child *child)
{
	int error;

	/* If it has been killed meanwhile, its status will say so. */
	if (send(child->channel, "", 1, MSG_NOSIGNAL) == 1 &&
	    read(child->channel, &error, sizeof(error)) == sizeof(error)) {
		abandon_child(child);
		warn_user("cannot run '%s': %s", child->command[0],
			  strerror(error));
		exit(error == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN);
	}
	close(child->channel);
}

void abandon_child(struct child *child)
{
	close(child->channel);
	waitpid(child->pid, NULL, 0);
	child->pid = 0;
}

void reap_children(struct child *child)
{
	struct rusage usage;
	int ending;
	pid_t pid;

	while ((pid = wait4(-1, &ending, WNOHANG, &usage)) > 0) {
		note_death(pid, ending);
		if (pid != child->pid)
			continue;
		child->pid = 0;
		child->ending = ending;
		child->usage = usage;
	}
}

int shell_status(int ending)
{
	return WIFSIGNALED(ending) ? STATUS_SIGNALLED + WTERMSIG(ending) :
				     WEXITSTATUS(ending);
}
