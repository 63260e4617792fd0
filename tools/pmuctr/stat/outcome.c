// SPDX-License-Identifier: BSD-3-Clause
#include "pmuctr/stat/outcome.h"

#include <string.h>
#include <sys/wait.h>

#include "common/cli.h"
#include "pmuctr/run/child.h"

void add_ending(struct outcome *outcome, int ending)
{
	if (!outcome->runs++)
		outcome->first_ending = ending;
	outcome->uneven |= shell_status(ending) !=
			   shell_status(outcome->first_ending);
	if (ending) {
		outcome->failed_runs++;
		outcome->last_failure = ending;
	}
}

int fatal_signal(const struct outcome *outcome)
{
	return WIFSIGNALED(outcome->last_failure) ?
		       WTERMSIG(outcome->last_failure) :
		       0;
}

char *describe_failure(const struct outcome *outcome)
{
	int signal = fatal_signal(outcome);
	char how[128];

	if (!outcome->failed_runs)
		return NULL;
	if (signal)
		snprintf(how, sizeof(how), "died of signal %d (%s)", signal,
			 strsignal(signal));
	else
		snprintf(how, sizeof(how), "exited with status %d",
			 shell_status(outcome->last_failure));
	if (outcome->runs == 1)
		return format_text("the command %s", how);
	return format_text(
		"the command failed in %d of %d runs; the last time, it %s",
		outcome->failed_runs, outcome->runs, how);
}
