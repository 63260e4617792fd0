// SPDX-License-Identifier: BSD-3-Clause
/* The file of /proc that shows the module our right to count another task. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/cancel.h"
#include "base/error.h"
#include "driver/driver.h"
#include "system/sysfs.h"

/*
 * A process's number in the /proc of an outer PID namespace, which a pidfd
 * tells; or a negative errno.
 */
static long long outer_id(int pid)
{
	int pidfd = (int)syscall(SYS_pidfd_open, pid, 0);
	long long id;

	if (pidfd < 0)
		return -errno;
	id = pc_sysfs_field("Pid", "/proc/self/fdinfo/%d", pidfd);
	close(pidfd);
	return id > 0 ? id : -ENOENT;
}

static int prove(struct pmuctr_open *target)
{
	long long id = pc_proc_is_ours() ? target->id : outer_id(target->id);
	char path[32];

	if (id == -ESRCH)
		return pc_driver_fail_target(-ESRCH, target);
	if (id < 0)
		return pc_fail_because(
			PAPI_ENOSUPP,
			"counting another process needs the /proc of this PID namespace; " PC_PROC_CURE);
	snprintf(path, sizeof(path), "/proc/%lld/auxv", id);
	target->proof = open(path, O_RDONLY | O_CLOEXEC);
	/* A kernel thread has none to give, and the module asks for none. */
	if (target->proof < 0 && errno != EACCES && errno != ESRCH)
		return pc_driver_fail_target(errno == ENOENT ? -ESRCH : -errno,
					     target);
	return PAPI_OK;
}

int pc_driver_prove(struct pmuctr_open *target)
{
	int cancel_state = pc_cancel_disable();
	int error = prove(target);

	pc_cancel_restore(cancel_state);
	return error;
}
