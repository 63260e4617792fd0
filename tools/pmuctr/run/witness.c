// SPDX-License-Identifier: BSD-3-Clause
#include "pmuctr/run/witness.h"

#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "pmuctr/system.h"

/* A batch system signals a job's processes one by one, within this time. */
#define MOMENT_MS 100

static pid_t witness;
static int channel;
static double had_at[NSIG];

/*
 * The witness is cat, not a copy of ourselves: "pkill pmuctr" would signal a
 * copy too, and the command would then never hear of it.
 */
static pid_t spawn_cat(int end)
{
	char *arguments[] = { "cat", NULL }, *environment[] = { NULL };
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;
	sigset_t none;
	pid_t pid;

	sigemptyset(&none);
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setsigmask(&attributes, &none);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
	posix_spawn_file_actions_init(&actions);
	for (int i = STDIN_FILENO; i <= STDERR_FILENO; i++)
		posix_spawn_file_actions_adddup2(&actions, end, i);
	if (posix_spawn(&pid, "/bin/cat", &actions, &attributes, arguments,
			environment))
		pid = 0;
	posix_spawn_file_actions_destroy(&actions);
	posix_spawnattr_destroy(&attributes);
	return pid;
}

void summon_witness(void)
{
	/* Unlike 0, a limit of 1 also keeps a core dump from a collector. */
	static const struct rlimit no_core = { 1, 1 };
	int ends[2];
	char echo;

	if (witness || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return;
	witness = spawn_cat(ends[1]);
	channel = ends[0];
	close(ends[1]);
	if (!witness) {
		close(channel);
		return;
	}
	prlimit(witness, RLIMIT_CORE, &no_core, NULL);
	/* Its start is over once it answers, and so is in no CPU's counts. */
	if (send(channel, "\n", 1, MSG_NOSIGNAL) == 1)
		recv(channel, &echo, 1, 0);
}

void dismiss_witness(void)
{
	if (!witness)
		return;
	kill(witness, SIGKILL);
	waitpid(witness, NULL, 0);
	close(channel);
	witness = 0;
}

void note_death(pid_t pid, int ending)
{
	if (pid != witness)
		return;
	close(channel);
	witness = 0;
	if (!WIFSIGNALED(ending))
		return;
	had_at[WTERMSIG(ending)] = seconds_now();
	summon_witness();
}

static bool had_lately(int number)
{
	return had_at[number] &&
	       seconds_now() - had_at[number] < MOMENT_MS / 1000.0;
}

bool witness_had(int number)
{
	int ending;

	if (!had_lately(number) && witness &&
	    poll(&(struct pollfd){ channel, POLLIN, 0 }, 1, MOMENT_MS) > 0 &&
	    waitpid(witness, &ending, 0) == witness)
		note_death(witness, ending);
	return had_lately(number);
}
