// SPDX-License-Identifier: BSD-3-Clause
#include "pmuctr/stat/child.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/cli.h"

#define SIGNALLED 128
#define MAX_CPUS 8192

/* What we were started with, and the command is to have. */
static sigset_t first_mask;
static sighandler_t first_child_action;

static bool interrupted_by_terminal;

int hold_signals(void)
{
	sigset_t held;
	int signals;

	sigemptyset(&held);
	sigaddset(&held, SIGINT);
	sigaddset(&held, SIGQUIT);
	sigaddset(&held, SIGTERM);
	sigprocmask(SIG_BLOCK, &held, &first_mask);
	/* While it is ignored, no child leaves a status. */
	first_child_action = signal(SIGCHLD, SIG_DFL);
	signals = signalfd(-1, &held, SFD_CLOEXEC | SFD_NONBLOCK);
	if (signals < 0)
		die("cannot wait for signals: %s", strerror(errno));
	return signals;
}

bool take_signal(int signals, const struct child *child)
{
	struct signalfd_siginfo info;
	struct sigaction action;
	bool ignored;

	if (read(signals, &info, sizeof(info)) != sizeof(info))
		return false;
	/* A script's background jobs start out ignoring the terminal's. */
	sigaction(info.ssi_signo, NULL, &action);
	ignored = action.sa_handler == SIG_IGN;

	/* The terminal signals the whole job, so the child has had it. */
	if (info.ssi_code == SI_KERNEL) {
		interrupted_by_terminal = !ignored && info.ssi_signo == SIGINT;
		return !ignored;
	}
	if (child)
		kill(child->pid, ignored ? SIGTERM : (int)info.ssi_signo);
	return true;
}

/* A shell leaves its loop at Ctrl-C only if the job dies of the signal. */
void follow_child_in_death(int status)
{
	if (!interrupted_by_terminal || status != SIGNALLED + SIGINT)
		return;
	raise(SIGINT);
	sigprocmask(SIG_SETMASK, &first_mask, NULL);
}

/* Sends back errno if the exec fails; otherwise the channel just closes. */
static _Noreturn void wait_then_execute(char **command, int channel)
{
	int error;
	char go;

	signal(SIGCHLD, first_child_action);
	if (read(channel, &go, 1) == 1) {
		sigprocmask(SIG_SETMASK, &first_mask, NULL);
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

struct child prepare_child(const struct request *request)
{
	struct child child;
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		die("cannot start a process: %s", strerror(errno));
	child.pid = fork();
	if (child.pid < 0)
		die("cannot start a process: %s", strerror(errno));
	if (!child.pid) {
		close(ends[0]);
		wait_then_execute(request->command, ends[1]);
	}
	close(ends[1]);
	child.channel = ends[0];
	if (request->pinned.count)
		pin(child.pid, &request->pinned);
	return child;
}

void release_child(const struct request *request, const struct child *child)
{
	int error;

	/* If it has been killed meanwhile, its status will say so. */
	if (send(child->channel, "", 1, MSG_NOSIGNAL) == 1 &&
	    read(child->channel, &error, sizeof(error)) == sizeof(error)) {
		reap_child(child);
		warn_user("cannot run '%s': %s", request->command[0],
			  strerror(error));
		exit(error == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN);
	}
	close(child->channel);
}

int reap_child(const struct child *child)
{
	int status;

	if (waitpid(child->pid, &status, 0) < 0)
		die("cannot wait for the command: %s", strerror(errno));
	return WIFSIGNALED(status) ? SIGNALLED + WTERMSIG(status) :
				     WEXITSTATUS(status);
}
