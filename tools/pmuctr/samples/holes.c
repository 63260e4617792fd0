// SPDX-License-Identifier: BSD-3-Clause
#include "pmuctr/samples/holes.h"

#include "common/cli.h"

void tell_of_holes(const struct holes *holes)
{
	if (holes->causes & PMUCTR_STATUS_WAITED)
		warn_user(
			"for %.6f s no samples were taken, as another program, such as the command itself, had the counter; record with -e " CLOCK_NAME
			", which needs none",
			(double)holes->waited / 1e9);
	if (holes->causes & PMUCTR_STATUS_REVOKED)
		warn_user(
			"some samples are missing: a task executed a set-user-ID or unreadable program (record it as the user that it becomes), or another program took the PMU");
	if (holes->causes & PMUCTR_STATUS_MISSED)
		warn_user(
			"some samples are missing: a child could not be followed, for lack of memory or because of the module's limit of tasks (see pmuctr(4))");
}
