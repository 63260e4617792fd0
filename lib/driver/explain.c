// SPDX-License-Identifier: BSD-3-Clause
/* Turns the module's errors into PAPI's codes, each with its cause and cure. */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "driver/driver.h"

struct explanation {
	int error;
	int code;
	const char *text;
};

#define DESCRIPTOR_CLOSED                                                  \
	"the program closed the library's descriptor of " PMUCTR_DEVICE    \
	", and the counts went with it; stop the set and start it again, " \
	"and close only descriptors that the program opened"

static const struct explanation context_errors[] = {
	{ EBADF, PAPI_ECLOST, DESCRIPTOR_CLOSED },
	{ ENOENT, PAPI_ECLOST, DESCRIPTOR_CLOSED },
	{ EPERM, PAPI_ECLOST, DESCRIPTOR_CLOSED },
	{ EACCES, PAPI_EPERM,
	  "counting kernel mode or a whole CPU needs CAP_PERFMON; run as root, or count in PAPI_DOM_USER, or have the administrator open kernel mode to all with the module's allow_kernel=1" },
	{ ENOSPC, PAPI_ECNFLCT,
	  "another event set or program, or the firmware, holds counters that these events need; count fewer events, multiplex them, or stop the other" },
	{ EBUSY, PAPI_ECNFLCT,
	  "perf_event holds the PMU, for perf or for a program like it; stop that program ('pmuctr doctor' names it)" },
	{ ENOLCK, PAPI_ECNFLCT,
	  "the NMI watchdog holds the PMU, and the module may not pause it (pause_watchdog=0) or could not (its log says why); turn it off with 'sudo sysctl kernel.nmi_watchdog=0'" },
	{ EREMOTE, PAPI_ECNFLCT,
	  "KVM has handed the PMU to a guest; stop that guest, or load kvm_intel or kvm_amd without enable_mediated_pmu" },
	{ EADDRINUSE, PAPI_ECNFLCT,
	  "the firmware, or a program that writes MSRs (such as LIKWID or pcm), has every general counter running; stop the program, or turn off power monitoring in the firmware's set-up" },
	{ EIO, PAPI_ENOCNTR,
	  "the counters ignore what is written to them, as under a hypervisor that only pretends to have a PMU; enable its virtual PMU" },
	{ EOPNOTSUPP, PAPI_ENOSUPP,
	  "this processor would miscount one of the events as it is configured; choose another event, or leave out its modifiers" },
	{ EDOM, PAPI_ENOSUPP,
	  "the counter of one of the events cannot tell user mode from kernel mode (on RISC-V that takes Sscofpmf, and another counter than cycle or instret); count both, with PAPI_DOM_ALL or the modifiers :u:k" },
	{ ETIME, PAPI_ENOSUPP,
	  "the counter of one of the events cannot interrupt (on RISC-V that takes Sscofpmf, and another counter than cycle or instret); sample by a clock, or with PAPI_OVERFLOW_FORCE_SW" },
	{ EINVAL, PAPI_EINVAL,
	  "the module refuses the code or the counter of an event; 'pmuctr explain' shows what is sent" },
	{ E2BIG, PAPI_ECOUNT,
	  "the set's counters and its armed clocks are more than the module takes at once; count fewer events" },
	{ EAGAIN, PAPI_ECNFLCT,
	  "these counts must be hidden from a thread that is halted in the middle of reading its own; let it continue, and try again" },
	{ ESRCH, PAPI_ECLOST,
	  "the task that the set is attached to has ended; detach the set" },
	{ EUSERS, PAPI_ENOMEM,
	  "this user already counts as many tasks as the module allows; count fewer, or have the administrator raise the limit (see pmuctr(4))" },
	{ EMLINK, PAPI_ECNFLCT,
	  "as many event sets as the module allows already count this task or CPU; clean one of them up" },
	{ ENOMEM, PAPI_ENOMEM,
	  "the kernel has no memory for the counters, or a limit on memory is reached" },
	{ 0 },
};

static const struct explanation open_errors[] = {
	{ ECANCELED, PAPI_ECMP_DISABLED,
	  "the program turned it off, with PAPI_disable_component()" },
	{ EACCES, PAPI_EPERM,
	  "no permission to open " PMUCTR_DEVICE
	  "; join its group with 'sudo usermod -aG pmuctr $USER', and log in again" },
	{ EPERM, PAPI_EPERM,
	  "a container or a security policy forbids " PMUCTR_DEVICE
	  "; allow the device there (docker run --device " PMUCTR_DEVICE ")" },
	{ ENOTTY, PAPI_ENOCNTR,
	  PMUCTR_DEVICE
	  " is not the device of this library's module; after an upgrade run 'sudo modprobe -r pmuctr; sudo modprobe pmuctr', and otherwise remove the file first" },
	{ 0 },
};

static const struct explanation *find(const struct explanation *list, int error)
{
	for (; list->error; list++)
		if (list->error == -error)
			return list;
	return NULL;
}

int pc_driver_fail(int error)
{
	const struct explanation *known = find(context_errors, error);

	if (known)
		return pc_fail_because(known->code, "%s", known->text);
	errno = -error;
	return pc_fail(PAPI_ESYS);
}

int pc_driver_fail_config(int error, const struct pmuctr_config *config)
{
	const struct pmuctr_event *events = (void *)(uintptr_t)config->events;
	char event[40];

	if (error != -ENODATA)
		return pc_driver_fail(error);
	if (events[config->refused].counter < PMUCTR_FIXED)
		snprintf(event, sizeof(event), "event r%llx",
			 events[config->refused].select ?:
				 events[config->refused].code);
	else
		snprintf(event, sizeof(event), "fixed counter %d",
			 events[config->refused].counter - PMUCTR_FIXED);
	if (pc_driver_info()->flags & PMUCTR_INFO_FIT)
		return pc_fail_because(
			PAPI_ENOEVNT,
			"the firmware refuses %s, and perf_event was in the way when it was added; start the program again",
			event);
	return pc_fail_because(
		PAPI_ENOEVNT,
		"the hypervisor filters %s, which would read 0 ('pmuctr explain' shows each event's code); leave that event out, or have the host's PMU filter allow it",
		event);
}

int pc_driver_fail_target(int error, const struct pmuctr_open *request)
{
	bool is_task = request->target == PMUCTR_TARGET_TASK;

	if (error == -ESRCH)
		return pc_fail_because(
			PAPI_EINVAL,
			"there is no thread %d; give an id from gettid() or fork(), not from pthread_self()",
			request->id);
	if (error == -ENODEV)
		return pc_fail_because(
			PAPI_EINVAL,
			"CPU %d is not online; /sys/devices/system/cpu/online lists those that are",
			request->id);
	if (is_task && (error == -EACCES || error == -EPERM))
		return pc_fail_because(
			PAPI_EPERM,
			"counting thread %d needs the right to ptrace it, or for a kernel thread CAP_PERFMON; run as its user, or as root",
			request->id);
	if (error == -EACCES)
		return pc_fail_because(
			PAPI_EPERM,
			"counting a whole CPU needs CAP_PERFMON; run as root");
	return pc_driver_fail(error);
}

static const char *why_no_device(void)
{
	const char *obstacle;

	if (!access("/sys/module/pmuctr", F_OK))
		return "the pmuctr module is loaded, but " PMUCTR_DEVICE
		       " is missing here; in a container, pass it in (docker run --device " PMUCTR_DEVICE
		       ")";
	obstacle = pc_arch_obstacle();
	return obstacle ?
		       obstacle :
		       "the pmuctr module is not loaded; run 'sudo modprobe pmuctr'";
}

int pc_driver_explain_open(int error, char *text, size_t size)
{
	const struct explanation *known = find(open_errors, error);

	if (known) {
		snprintf(text, size, "%s", known->text);
		return known->code;
	}
	if (error == -ENOENT || error == -ENODEV || error == -ENXIO) {
		snprintf(text, size, "%s", why_no_device());
		return PAPI_ENOCNTR;
	}
	snprintf(text, size, "cannot open " PMUCTR_DEVICE ": %s",
		 strerror(-error));
	errno = -error;
	return PAPI_ESYS;
}
