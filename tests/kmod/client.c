// SPDX-License-Identifier: GPL-2.0
#include "client.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "system.h"
#include "tasks.h"

#define CLIENT_MODULE "/usr/lib/modules/client.ko"

bool has_client(void)
{
	return !access(CLIENT_MODULE, F_OK);
}

void load_client(void)
{
	MUST(!try_load_file(CLIENT_MODULE, ""));
}

void unload_client(void)
{
	if (!access(CLIENT_DEVICE, F_OK))
		MUST(!syscall(SYS_delete_module, "client", 0));
}

struct client_call call_client(struct client_call call)
{
	int device = open(CLIENT_DEVICE, O_RDWR | O_CLOEXEC);

	MUST(device >= 0);
	MUST(!ioctl(device, CLIENT_IOC, &call));
	close(device);
	return call;
}

struct client_call client(const char *job, int64_t argument)
{
	struct client_call call = { .argument = argument };

	snprintf(call.job, sizeof(call.job), "%s", job);
	return call_client(call);
}
