/* SPDX-License-Identifier: GPL-2.0 */
/* How a test has client.ko, a client of <linux/pmuctr_kernel.h>, do a job. */
#ifndef CLIENT_CALL_H
#define CLIENT_CALL_H

#include <linux/ioctl.h>
#include <linux/types.h>

#define CLIENT_DEVICE "/dev/pmuctr-client"
#define CLIENT_IOC _IOWR('c', 0, struct client_call)

/* What each interrupt of the storm executes, beside its region. */
#define STORM_WORK 10000

struct client_call {
	char job[32];
	__s64 argument;
	__s64 status; /* what the job returned */
	__s64 result[8];
};

#endif
