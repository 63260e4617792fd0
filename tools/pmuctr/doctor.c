// SPDX-License-Identifier: BSD-3-Clause
/*
 * The library names each cause and its cure. This adds what takes a look
 * around the machine: who holds the PMU, and what would spoil the cure.
 */
#include <grp.h>
#include <pwd.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "common/events.h"
#include "common/output.h"
#include "api/commands.h"
#include "pmuctr/layout.h"
#include "pmuctr/subcommands.h"
#include "pmuctr/system.h"
#include "pmuctr/trial.h"

#define LABEL "%-9s"
#define GROUP "pmuctr"
#define WATCHDOG "/proc/sys/kernel/nmi_watchdog"
#define TRIAL_PASSES 100000

static void say(const char *label, const char *text)
{
	printf(LABEL "%s\n", label, text);
}

/* The library's sentences read "cause; cure". */
static void say_problem(const char *sentence)
{
	const char *cure = strstr(sentence, "; ");

	printf(LABEL "%.*s\n", "PROBLEM",
	       (int)(cure ? (size_t)(cure - sentence) : strlen(sentence)),
	       sentence);
	if (cure)
		say("cure", cure + 2);
}

static void check_installation(void)
{
	char lockdown[64], enforced[4];
	struct utsname system = {};

	if (!uname(&system) &&
	    !pc_sysfs_count("/lib/modules/%s/*/pmuctr.ko*", system.release) &&
	    !pc_sysfs_count("/lib/modules/%s/*/*/pmuctr.ko*", system.release))
		printf(LABEL
		       "it is not installed for Linux %s; install the package pmuctr-dkms, or run 'sudo make dkms-install'\n",
		       "first", system.release);
	if (pc_arch_driver_initcalls())
		printf(LABEL
		       "if modprobe says 'Device or resource busy', this kernel's PMU driver cannot lend the PMU; boot with initcall_blacklist=%s\n",
		       "note", pc_arch_driver_initcalls());
	pc_sysfs_line(lockdown, sizeof(lockdown),
		      "/sys/kernel/security/lockdown");
	pc_sysfs_line(enforced, sizeof(enforced),
		      "/sys/module/module/parameters/sig_enforce");
	if (*enforced == 'Y' || (*lockdown && !strstr(lockdown, "[none]")))
		say("note",
		    "this kernel loads only signed modules; enrol the key with 'sudo mokutil --import /var/lib/dkms/mok.pub', and reboot");
}

static bool is_listed_in(const struct group *group)
{
	const struct passwd *user = getpwuid(getuid());

	for (char **member = group->gr_mem; user && *member; member++)
		if (!strcmp(*member, user->pw_name))
			return true;
	return false;
}

static void check_group(void)
{
	const struct group *group = getgrnam(GROUP);
	mode_t needed = S_IRGRP | S_IWGRP;
	struct stat device;

	if (!group)
		say("first",
		    "there is no such group; run 'sudo groupadd --system " GROUP
		    "'");
	if (!stat(PMUCTR_DEVICE, &device) &&
	    (!group || device.st_gid != group->gr_gid ||
	     (device.st_mode & needed) != needed))
		say("first",
		    "the udev rule has not given the device to the group; run 'sudo chgrp " GROUP
		    " " PMUCTR_DEVICE " && sudo chmod 660 " PMUCTR_DEVICE "'");
	else if (group && is_listed_in(group) && !group_member(group->gr_gid))
		say("note",
		    "you have joined it since this login; log in again, or run 'newgrp " GROUP
		    "'");
}

static bool check_device(void)
{
	int code;
	const char *reason = pc_driver_disabled_reason(&code);

	if (!code) {
		say("ok", "the module is loaded, and " PMUCTR_DEVICE " opens");
		return true;
	}
	say_problem(reason);
	if (code == PAPI_EPERM && access(PMUCTR_DEVICE, R_OK | W_OK))
		check_group();
	else if (access("/sys/module/pmuctr", F_OK) && !pc_arch_obstacle())
		check_installation();
	return false;
}

static void check_processor(void)
{
	const struct pmuctr_info *pmu = pc_current_pmu();
	const struct pc_cpu *cpu = pc_current_cpu();

	for (unsigned int i = 0; i < pmu->kind_count; i++) {
		printf(LABEL "the counters of %s are ", "ok", pc_kind_name(i));
		print_counters(pmu->vendor, pmu->kinds[i].counters);
		putchar('\n');
	}
	if (cpu)
		printf(LABEL "%d presets for %s\n", "ok",
		       PAPI_get_component_info(0)->num_preset_events,
		       cpu->title);
	else
		say("note",
		    "this processor has no table of presets; architectural events and raw codes work");
}

/* Returns how many there are. */
static int name_holders(const char *label, const char *file, const char *what)
{
	struct numbers holders = {};

	list_holders(file, &holders);
	for (int i = 0; i < holders.count; i++) {
		printf(LABEL "process ", label);
		print_task(holders.items[i]);
		printf(" %s\n", what);
	}
	free(holders.items);
	return holders.count;
}

static void name_rivals(void)
{
	int found = name_holders("holder", "anon_inode:[perf_event]",
				 "uses perf_event") +
		    name_holders("holder", PMUCTR_DEVICE, "uses pmuctr");

	if (!found && geteuid())
		say("note",
		    "'sudo pmuctr doctor' also sees other users' processes");
}

static int count_loop(long long *count)
{
	int set = create_set();
	int result = PAPI_add_event(set, PAPI_TOT_INS) ?: PAPI_start(set);

	for (volatile int i = 0; i < TRIAL_PASSES; i++)
		;
	return result ?: PAPI_stop(set, count);
}

static bool check_counting(void)
{
	bool had_watchdog = pc_sysfs_number(WATCHDOG) == 1;
	long long count = 0;
	int result = count_loop(&count);

	/* A counter with no filter counts both modes or none, and is no fault. */
	if (result == PAPI_ENOSUPP) {
		say("note", pmuctr_last_error());
		result = PAPI_set_domain(PAPI_DOM_ALL) ?: count_loop(&count);
	}
	if (result != PAPI_OK) {
		say_problem(pmuctr_last_error());
		if (result == PAPI_ECNFLCT)
			name_rivals();
		return false;
	}
	if (count < TRIAL_PASSES) {
		printf(LABEL "a loop of %d passes counted %lld instructions\n",
		       "PROBLEM", TRIAL_PASSES, count);
		say("cure",
		    "enable the virtual PMU if this is a virtual machine; otherwise the firmware forbids counting");
		return false;
	}
	printf(LABEL "a loop of %d passes counted %lld instructions\n", "ok",
	       TRIAL_PASSES, count);
	if (had_watchdog && pc_sysfs_number(WATCHDOG) == 0)
		say("note",
		    "the NMI watchdog is paused until a minute after the last count");
	name_holders("note", PMUCTR_DEVICE, "also uses pmuctr");
	return true;
}

/* No problem in itself: the other events count rightly. */
static void note_still_events(void)
{
	struct trial trial = try_unreported_events();

	if (*trial.moved)
		printf(LABEL "these events count too: %s\n", "ok", trial.moved);
	if (*trial.still)
		printf(LABEL
		       "these events and their presets stay at 0 here, as in an emulator or behind a hypervisor's filter: %s\n",
		       "note", trial.still);
}

static void note_limits(void)
{
	uint32_t flags = pc_driver_flags();

	if (!(flags & PMUCTR_INFO_KERNEL))
		say("note",
		    "you may count user mode only; kernel mode needs CAP_PERFMON, or the module's allow_kernel=1");
	if (!(flags & PMUCTR_INFO_CPU))
		say("note", "counting whole CPUs needs CAP_PERFMON");
	if (flags & PMUCTR_INFO_FOREIGN)
		say("note",
		    "the firmware, or a program that writes MSRs, has counters running, so fewer events fit and each read is a system call; 'sudo pmuctr regs' shows them");
	if (pc_sysfs_number("/sys/bus/event_source/devices/cpu/rdpmc") == 0)
		say("note",
		    "rdpmc is turned off, so each read is a system call; write 1 to /sys/bus/event_source/devices/cpu/rdpmc");
}

static int run(int argc, char **argv)
{
	bool works;

	expect_no_arguments(argc, argv);
	start_library(NULL);
	works = check_device();
	if (works) {
		check_processor();
		works = check_counting();
		if (works)
			note_still_events();
		note_limits();
	}
	puts(works ? "\nCounting works." : "\nCounting does not work.");
	return !works;
}

const struct command pmuctr_doctor = {
	.name = "pmuctr doctor",
	.help = "Usage: pmuctr doctor\n"
		"Try to count. If that fails, say why, who holds the PMU, and what cures it.\n"
		"The status is 0 if counting works, else 1.\n"
		"\n"
		"Examples:\n"
		"  pmuctr doctor        as the user who wants to count\n"
		"  sudo pmuctr doctor   to see other users' processes too\n",
	.run = run,
};
