// SPDX-License-Identifier: BSD-3-Clause
/*
 * Commands that are programs of their own, installed beside this one: diff is a
 * script, and report has libraries whose loading would slow every command.
 */
#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "pmuctr/subcommands.h"

static _Noreturn void execute(const char *program, const char *needs,
			      char **argv)
{
	char self[PATH_MAX] = "";

	if (readlink("/proc/self/exe", self, sizeof(self) - 1) > 0) {
		*basename(self) = '\0';
		execv(format_text("%s%s", self, program), argv);
	} else {
		execvp(program, argv);
	}
	die("cannot run %s%s: %s; it is installed with pmuctr, and needs %s",
	    self, program, strerror(errno), needs);
}

static int run_diff(int argc, char **argv)
{
	execute("pmuctr-diff", "Python 3.9 or later", argv);
}

static int run_report(int argc, char **argv)
{
	execute("pmuctr-report", "elfutils", argv);
}

const struct command pmuctr_diff = {
	.name = "pmuctr diff",
	.run = run_diff,
	.failure_status = 2,
};

const struct command pmuctr_report = {
	.name = "pmuctr report",
	.run = run_report,
};
