// SPDX-License-Identifier: GPL-2.0
/*
 * control_c COMMAND...: runs it with a terminal of its own, types Ctrl-C once
 * it has written a line there, and prints how it ended.
 */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tasks.h"

int main(int argc, char **argv)
{
	int master = posix_openpt(O_RDWR | O_CLOEXEC), status;
	char byte = 0;
	pid_t child;

	MUST(argc > 1 && master >= 0 && !unlockpt(master));
	child = fork_child();
	if (!child) {
		int terminal = ioctl(master, TIOCGPTPEER, O_RDWR);

		MUST(setsid() > 0 && !ioctl(terminal, TIOCSCTTY, 0));
		MUST(dup2(terminal, STDOUT_FILENO) >= 0);
		signal(SIGINT, SIG_DFL);
		MUST(!execvp(argv[1], argv + 1));
	}
	while (byte != '\n')
		MUST(read(master, &byte, 1) == 1);
	MUST(write(master, "\003", 1) == 1);
	MUST(waitpid(child, &status, 0) == child);
	if (WIFSIGNALED(status))
		printf("signal %d\n", WTERMSIG(status));
	else
		printf("status %d\n", WEXITSTATUS(status));
	return 0;
}
