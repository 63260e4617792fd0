// SPDX-License-Identifier: GPL-2.0
#include "system.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <linux/pmuctr.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "machine.h"
#include "tasks.h"

int try_load_file(const char *path, const char *parameters)
{
	int file = open(path, O_RDONLY | O_CLOEXEC), error;

	MUST(file >= 0);
	error = syscall(SYS_finit_module, file, parameters, 0) ? errno : 0;
	close(file);
	return error;
}

int try_load_module(const char *parameters)
{
	const char *path = getenv("PMUCTR_MODULE");
	const struct group *group = getgrnam("pmuctr");
	int error;

	MUST(path && group);
	error = try_load_file(path, parameters);
	if (!error) {
		MUST(!chown(PMUCTR_DEVICE, 0, group->gr_gid));
		MUST(!chmod(PMUCTR_DEVICE, 0660));
	}
	return error;
}

int try_unload_module(void)
{
	return syscall(SYS_delete_module, "pmuctr", O_NONBLOCK) ? errno : 0;
}

void unload_module(void)
{
	/* A file that a dying task held is released a moment later. */
	for (int tries = 0; try_unload_module() == EWOULDBLOCK; tries++) {
		MUST(tries < 100);
		sleep_ms(10);
	}
}

void reload_module(const char *parameters)
{
	unload_module();
	MUST(!try_load_module(parameters));
}

int log_lines_with(const char *text)
{
	char line[1024];
	int log = open("/dev/kmsg", O_RDONLY | O_NONBLOCK), count = 0;
	ssize_t length;

	MUST(log >= 0);
	while ((length = read(log, line, sizeof(line) - 1)) > 0) {
		line[length] = '\0';
		count += strstr(line, text) != NULL;
	}
	close(log);
	return count;
}

bool set_cpu_online(int index, bool online)
{
	char path[64];

	snprintf(path, sizeof(path), "/sys/devices/system/cpu/cpu%d/online",
		 machine_cpu(index));
	return write_setting(path, online ? "1" : "0");
}
