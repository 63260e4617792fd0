// SPDX-License-Identifier: GPL-2.0
/* Who may count what, and how much of it. */
#include <linux/capability.h>
#include <linux/cred.h>
#include <linux/fs.h>
#include <linux/magic.h>
#include <linux/moduleparam.h>
#include <linux/sched/mm.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>
#include <linux/user_namespace.h>

#include "access.h"
#include "pmu.h"

static bool allow_kernel;
module_param(allow_kernel, bool, 0644);
MODULE_PARM_DESC(allow_kernel,
		 "Let every user of the device count kernel mode");

static unsigned int max_tasks_per_user = 32768;
module_param(max_tasks_per_user, uint, 0644);
MODULE_PARM_DESC(
	max_tasks_per_user,
	"Tasks and CPUs that one user may count, once for each context");

static unsigned int max_ring_kib = 16384;
module_param(max_ring_kib, uint, 0644);
MODULE_PARM_DESC(max_ring_kib,
		 "KiB of rings that one user may have on each CPU");

struct pmuctr_account {
	struct list_head link;
	kuid_t user;
	unsigned int references;
	atomic_t slots;
	atomic_long_t ring_kib;
	struct mutex gate; /* see access.h */
};

static LIST_HEAD(accounts);
static DEFINE_MUTEX(accounts_lock);

bool pmuctr_kernel_is_public(void)
{
	return READ_ONCE(allow_kernel);
}

bool pmuctr_may_count_kernel(void)
{
	return pmuctr_kernel_is_public() || perfmon_capable();
}

bool pmuctr_may_count_cpu(void)
{
	return perfmon_capable();
}

u32 pmuctr_privileges(void)
{
	if (ns_capable_noaudit(&init_user_ns, CAP_PERFMON) ||
	    ns_capable_noaudit(&init_user_ns, CAP_SYS_ADMIN))
		return PMUCTR_INFO_KERNEL | PMUCTR_INFO_CPU;
	return pmuctr_kernel_is_public() ? PMUCTR_INFO_KERNEL : 0;
}

/*
 * ptrace_may_access() is not exported, and a copy would miss the security
 * modules. Opening /proc/TID/auxv runs it, and leaves the address space that
 * it was run against in the file (fs/proc/base.c, __mem_open()).
 */
bool pmuctr_may_attach(struct task_struct *task, struct file *proof)
{
	bool proven;

	if (same_thread_group(task, current))
		return true;
	if (task->flags & PF_KTHREAD)
		return pmuctr_may_count_cpu();
	if (!proof || file_inode(proof)->i_sb->s_magic != PROC_SUPER_MAGIC ||
	    proof->f_cred != current_cred() ||
	    strcmp(proof->f_path.dentry->d_name.name, "auxv"))
		return false;

	task_lock(task);
	proven = task->mm && task->mm == proof->private_data;
	task_unlock(task);
	return proven;
}

static struct pmuctr_account *find_account(kuid_t user)
{
	struct pmuctr_account *account;

	list_for_each_entry(account, &accounts, link)
		if (uid_eq(account->user, user))
			return account;

	account = kzalloc(sizeof(*account), GFP_KERNEL);
	if (account) {
		account->user = user;
		mutex_init(&account->gate);
		list_add(&account->link, &accounts);
	}
	return account;
}

/* Ids within a user namespace all belong to the user who made the outermost. */
static kuid_t paying_user(void)
{
	struct user_namespace *namespace = current_user_ns();
	kuid_t user = current_uid();

	for (; namespace != &init_user_ns; namespace = namespace->parent)
		if (!uid_eq(namespace->owner, GLOBAL_ROOT_UID))
			user = namespace->owner;
	return user;
}

struct pmuctr_account *pmuctr_account_get(void)
{
	struct pmuctr_account *account;

	mutex_lock(&accounts_lock);
	account = find_account(paying_user());
	if (account)
		account->references++;
	mutex_unlock(&accounts_lock);
	return account;
}

struct pmuctr_account *pmuctr_account_of_kernel(void)
{
	/* Its first reference is never put. */
	static struct pmuctr_account account = {
		.references = 1,
		.gate = __MUTEX_INITIALIZER(account.gate),
	};

	mutex_lock(&accounts_lock);
	account.references++;
	mutex_unlock(&accounts_lock);
	return &account;
}

void pmuctr_account_put(struct pmuctr_account *account)
{
	mutex_lock(&accounts_lock);
	if (!--account->references) {
		WARN_ON_ONCE(atomic_read(&account->slots));
		list_del(&account->link);
		kfree(account);
	}
	mutex_unlock(&accounts_lock);
}

bool pmuctr_account_charge(struct pmuctr_account *account, unsigned int slots)
{
	unsigned int total = atomic_add_return(slots, &account->slots);

	if (total <= READ_ONCE(max_tasks_per_user))
		return true;
	pmuctr_account_refund(account, slots);
	return false;
}

void pmuctr_account_refund(struct pmuctr_account *account, unsigned int slots)
{
	atomic_sub(slots, &account->slots);
}

bool pmuctr_account_charge_rings(struct pmuctr_account *account,
				 unsigned long kib)
{
	if (atomic_long_read(&account->ring_kib) + kib >
	    READ_ONCE(max_ring_kib))
		return false;
	atomic_long_add(kib, &account->ring_kib);
	return true;
}

void pmuctr_account_refund_rings(struct pmuctr_account *account,
				 unsigned long kib)
{
	atomic_long_sub(kib, &account->ring_kib);
}

int pmuctr_gate_enter(struct pmuctr_account *account)
{
	return mutex_lock_interruptible(&account->gate) ? -ERESTARTNOINTR : 0;
}

void pmuctr_gate_leave(struct pmuctr_account *account)
{
	mutex_unlock(&account->gate);
}
