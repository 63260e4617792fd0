// SPDX-License-Identifier: GPL-2.0
/*
 * Pausing the NMI watchdog, which is a perf event and so holds the PMU. The
 * kernel exports no way to stop it, so we write its sysctl as the kernel does
 * for a boot argument: through a mount of our own (fs/proc/proc_sysctl.c).
 * Workers do that, as the task that wants to count is not root.
 */
#include <linux/file.h>
#include <linux/moduleparam.h>
#include <linux/sched/signal.h>
#include <linux/wait.h>

#include "compat/fs.h"
#include "cpu.h"
#include "watchdog.h"
#include "work.h"

#define SETTING "sys/kernel/nmi_watchdog"
/* A write runs a job on every CPU, so a script's next command is spared it. */
#define RESUME_DELAY (60 * HZ)
/* Each job waits behind real-time tasks, which by default yield once a second. */
#define PAUSE_PATIENCE (10 * HZ)

static bool pause_watchdog = true;
module_param(pause_watchdog, bool, 0644);
MODULE_PARM_DESC(pause_watchdog,
		 "Turn the NMI watchdog off while something counts");

static void pause_now(struct work_struct *work);
static void resume_if_idle(struct work_struct *work);

static struct vfsmount *proc;
static DECLARE_WORK(pauser, pause_now);
static DECLARE_DELAYED_WORK(resumer, resume_if_idle);

static DEFINE_MUTEX(watchdog_lock);
static bool paused; /* changes under the lock */
static unsigned long resume_at;

/* A caller takes a ticket, and waits for a run that began after that. */
static atomic_t tickets_taken, tickets_served;
static DECLARE_WAIT_QUEUE_HEAD(callers);
static bool refused;

/* Reads or writes the setting's one digit. */
static int access_setting(int mode, char *digit)
{
	struct file *file = file_open_root_mnt(proc, SETTING, mode, 0);
	ssize_t result = PTR_ERR_OR_ZERO(file);
	loff_t position = 0;

	if (!result) {
		result = mode == O_RDONLY ?
				 kernel_read(file, digit, 1, &position) :
				 kernel_write(file, digit, 1, &position);
		fput(file);
	}
	if (result >= 0)
		return 0;
	pr_warn_ratelimited("cannot %s kernel.nmi_watchdog: %pe\n",
			    mode == O_RDONLY ? "read" : "write",
			    ERR_PTR(result));
	return result;
}

/* A read shows its state, which is off too if kernel.watchdog is. */
static bool is_on(void)
{
	char digit = '0';

	return !access_setting(O_RDONLY, &digit) && digit != '0';
}

static int turn(bool on)
{
	char digit = on ? '1' : '0';

	return access_setting(O_WRONLY, &digit);
}

void pmuctr_watchdog_resume_later(void)
{
	WRITE_ONCE(resume_at, jiffies + RESUME_DELAY);
	mod_delayed_work(pmuctr_workqueue, &resumer, RESUME_DELAY);
}

bool pmuctr_watchdog_is_wanted_back(void)
{
	return READ_ONCE(paused) && !READ_ONCE(pause_watchdog);
}

static void pause_now(struct work_struct *work)
{
	int ticket = atomic_read(&tickets_taken);
	bool on;

	mutex_lock(&watchdog_lock);
	on = is_on();
	/* The administrator has ended the pause. */
	if (on && !pmuctr_leased())
		paused = false;
	if (on && READ_ONCE(pause_watchdog) && !turn(false)) {
		pr_info("paused the NMI watchdog until a minute after the last count; pause_watchdog=0 forbids this\n");
		paused = true;
		on = false;
		/* No lease may follow, as when perf holds the PMU too. */
		pmuctr_watchdog_resume_later();
	}
	WRITE_ONCE(refused, on || pmuctr_watchdog_is_wanted_back());
	mutex_unlock(&watchdog_lock);

	/* Pairs with the acquire in is_served(). */
	atomic_set_release(&tickets_served, ticket);
	wake_up_all(&callers);
}

static bool is_served(int ticket)
{
	return atomic_read_acquire(&tickets_served) - ticket >= 0;
}

int pmuctr_watchdog_pause(void)
{
	int ticket = atomic_inc_return(&tickets_taken);
	long left;

	queue_work(pmuctr_workqueue, &pauser);
	left = wait_event_killable_timeout(callers, is_served(ticket),
					   PAUSE_PATIENCE);
	if (left < 0)
		return -EINTR;
	if (!left)
		pr_warn_ratelimited(
			"pausing the NMI watchdog waits for a CPU that a real-time task keeps\n");
	return left && !READ_ONCE(refused) ? 0 : -ENOLCK;
}

/*
 * A watchdog that was turned on during a lease reads as on, but got no counter.
 * Writing 1 over 1 does nothing, so that one is turned off first. This also
 * mends a resumption that a new lease overtook.
 */
static int resume(void)
{
	int error = 0;

	/* It would get no counter now either. */
	if (paused && pmuctr_pmu.guest_has_pmu && pmuctr_pmu.guest_has_pmu()) {
		pr_warn_once(
			"the NMI watchdog stays paused while a KVM guest has the PMU\n");
		return -EREMOTE;
	}
	if (is_on() && (paused || READ_ONCE(pause_watchdog))) {
		error = turn(false);
		paused |= !error;
	}
	if (paused)
		error = error ?: turn(true);
	if (paused && !error) {
		pr_info("resumed the NMI watchdog, unless kernel.watchdog is 0\n");
		paused = false;
	}
	return error;
}

static void resume_if_idle(struct work_struct *work)
{
	mutex_lock(&watchdog_lock);
	/* Otherwise this work is queued again already, or will be. */
	if (!pmuctr_leased() && time_after_eq(jiffies, READ_ONCE(resume_at)) &&
	    resume())
		pmuctr_watchdog_resume_later();
	mutex_unlock(&watchdog_lock);
}

int __init pmuctr_watchdog_init(void)
{
	/* It is built in, so there is no reference to put. */
	struct file_system_type *type = get_fs_type("proc");

	proc = type ? kern_mount(type) : ERR_PTR(-ENODEV);
	return PTR_ERR_OR_ZERO(proc);
}

void pmuctr_watchdog_exit(void)
{
	flush_work(&pauser);
	/* In a worker: whoever may unload a module need not be root. */
	WRITE_ONCE(resume_at, jiffies);
	flush_delayed_work(&resumer);
	cancel_delayed_work_sync(&resumer);
	kern_unmount(proc);
}
