// SPDX-License-Identifier: BSD-3-Clause
#include "pmuctr/run/signals.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "common/cli.h"
#include "pmuctr/run/child.h"
#include "pmuctr/run/witness.h"

static int descriptor;
static sigset_t first_mask;
static sighandler_t first_child_action;
static bool interrupted_by_terminal;

static bool is_ignored(int number)
{
	struct sigaction action;

	return !sigaction(number, NULL, &action) &&
	       action.sa_handler == SIG_IGN;
}

int hold_signals(void)
{
	static const int unless_ignored[] = { SIGHUP, SIGUSR1, SIGUSR2 };
	sigset_t held;

	sigemptyset(&held);
	sigaddset(&held, SIGINT);
	sigaddset(&held, SIGQUIT);
	sigaddset(&held, SIGTERM);
	sigaddset(&held, SIGCHLD);
	for (size_t i = 0; i < ARRAY_SIZE(unless_ignored); i++)
		if (!is_ignored(unless_ignored[i]))
			sigaddset(&held, unless_ignored[i]);
	descriptor = signalfd(-1, &held, SFD_CLOEXEC | SFD_NONBLOCK);
	if (descriptor < 0)
		die("cannot wait for signals: %s", strerror(errno));
	/* A write past the limit on file sizes is to fail, not to kill us. */
	sigaddset(&held, SIGXFSZ);
	sigprocmask(SIG_BLOCK, &held, &first_mask);
	/* While it is ignored, no child leaves a status. */
	first_child_action = signal(SIGCHLD, SIG_DFL);
	return descriptor;
}

void restore_signals(void)
{
	signal(SIGCHLD, first_child_action);
	sigprocmask(SIG_SETMASK, &first_mask, NULL);
}

/* Returns whether the signal asks us to stop. */
static bool pass_on(int number, bool from_terminal, pid_t command)
{
	/* A script's background jobs start out ignoring the terminal's. */
	bool ignored = is_ignored(number);

	if (from_terminal) {
		interrupted_by_terminal = !ignored && number == SIGINT;
		if (ignored)
			return false;
	}
	if (!command)
		return true;
	if (ignored)
		kill(command, SIGTERM);
	else if (getpgid(command) != getpgrp() ||
		 !(from_terminal || witness_had(number)))
		kill(command, number);
	return number != SIGUSR1 && number != SIGUSR2;
}

int take_signals(pid_t command)
{
	struct signalfd_siginfo info;
	int stop = 0;

	while (read(descriptor, &info, sizeof(info)) == sizeof(info)) {
		int number = (int)info.ssi_signo;
		/* A hangup may go to the session's leader alone. */
		bool from_terminal = info.ssi_code == SI_KERNEL &&
				     number != SIGHUP;

		if (number != SIGCHLD &&
		    pass_on(number, from_terminal, command))
			stop = number;
	}
	return stop;
}

/* A shell leaves its loop at Ctrl-C only if the job dies of the signal. */
void follow_child_in_death(int status)
{
	if (!interrupted_by_terminal || status != STATUS_SIGNALLED + SIGINT)
		return;
	dismiss_witness();
	raise(SIGINT);
	sigprocmask(SIG_SETMASK, &first_mask, NULL);
}
