// SPDX-License-Identifier: GPL-2.0
/*
 * Telling recorders of executable memory. The kernel tells only perf_event, so
 * we look at the end of each call that can make some. A probe cannot wait for
 * mmap_lock: what it cannot do at once goes into the recorder's backlog, which
 * keeps the address space until a worker has looked.
 */
#include <linux/compat.h>
#include <linux/mman.h>
#include <linux/personality.h>
#include <linux/slab.h>
#include <linux/ktime.h>
#include <trace/events/syscalls.h>

#include "compat/fs.h"
#include "compat/mm.h"
#include "frame.h"
#include "mappings.h"
#include "ring.h"

/* Bounds the time with preemption off. */
#define AREAS_IN_A_PROBE 64
#define BACKLOG_LENGTH 64

struct scan {
	struct mm_struct *mm;
	struct pmuctr_range range; /* what is left of it */
	struct pmuctr_ids ids;
	u64 time;
};

struct pmuctr_backlog {
	struct pmuctr_recorder *recorder;
	/* Its own: another's mmap_lock may keep the work waiting. */
	struct workqueue_struct *queue;
	struct work_struct work;
	raw_spinlock_t lock;
	unsigned int count;
	struct scan scans[BACKLOG_LENGTH]; /* one for each address space */
	char path[PATH_MAX];
};

/* The fixed part of PERF_RECORD_MMAP2. */
struct mapping {
	struct pmuctr_ids ids;
	u64 start, length, offset;
	u32 major, minor;
	u64 inode, generation;
	u32 protection, flags;
};

/* Returns the name, which for want of a path is one that perf knows. */
static const char *identify(struct vm_area_struct *vma, struct mapping *mapping,
			    char *buffer)
{
	const struct inode *inode;
	const struct path *path;
	const char *name = NULL;

	if (!vma->vm_file) {
		if (vma->vm_ops && vma->vm_ops->name)
			name = vma->vm_ops->name(vma);
		return name ?: "//anon";
	}
	path = file_user_path(vma->vm_file);
	inode = d_inode(path->dentry);
	mapping->offset = (u64)vma->vm_pgoff << PAGE_SHIFT;
	mapping->major = MAJOR(inode->i_sb->s_dev);
	mapping->minor = MINOR(inode->i_sb->s_dev);
	mapping->inode = inode->i_ino;
	mapping->generation = inode->i_generation;
	name = d_path(path, buffer, PATH_MAX);
	return IS_ERR(name) ? "//toolong" : name;
}

static void note_area(struct pmuctr_recorder *recorder, const struct scan *scan,
		      struct vm_area_struct *vma, char *buffer)
{
	struct mapping mapping = {
		.ids = scan->ids,
		.start = vma->vm_start,
		.length = vma->vm_end - vma->vm_start,
		.protection = PROT_EXEC |
			      (vma->vm_flags & VM_READ ? PROT_READ : 0) |
			      (vma->vm_flags & VM_WRITE ? PROT_WRITE : 0),
		.flags = vma->vm_flags & VM_MAYSHARE ? MAP_SHARED : MAP_PRIVATE,
	};
	struct pmuctr_note note = { .type = PERF_RECORD_MMAP2,
				    .misc = PERF_RECORD_MISC_USER,
				    .size = sizeof(mapping),
				    .body = &mapping,
				    .ids = scan->ids,
				    .time = scan->time };

	note.text = identify(vma, &mapping, buffer);
	pmuctr_note_here(recorder, &note);
}

/* With mmap_lock held. Looks at some areas, and says whether they were all. */
static bool scan_some(struct pmuctr_recorder *recorder, struct scan *scan,
		      char *buffer)
{
	unsigned int i;

	for (i = 0; i < AREAS_IN_A_PROBE; i++) {
		struct vm_area_struct *vma =
			find_vma(scan->mm, scan->range.start);

		if (!vma || vma->vm_start >= scan->range.end)
			return true;
		if (vma->vm_flags & VM_EXEC)
			note_area(recorder, scan, vma, buffer);
		scan->range.start = vma->vm_end;
	}
	return false;
}

static bool take_scan(struct pmuctr_backlog *backlog, struct scan *scan)
{
	bool found;

	raw_spin_lock(&backlog->lock);
	found = backlog->count;
	if (found) {
		*scan = backlog->scans[0];
		memmove(backlog->scans, backlog->scans + 1,
			--backlog->count * sizeof(*scan));
	}
	raw_spin_unlock(&backlog->lock);
	return found;
}

/* A later scan queues this anew, and so cannot keep a flush waiting for ever. */
static void work_off(struct work_struct *work)
{
	struct pmuctr_backlog *backlog =
		container_of(work, struct pmuctr_backlog, work);
	unsigned int left = READ_ONCE(backlog->count);
	struct scan scan;

	while (left-- && take_scan(backlog, &scan)) {
		mmap_read_lock(scan.mm);
		while (!scan_some(backlog->recorder, &scan, backlog->path))
			cond_resched();
		mmap_read_unlock(scan.mm);
		mmput(scan.mm);
		cond_resched();
	}
}

/* With the backlog's lock held. One that waits already grows to cover this. */
static bool add_scan(struct pmuctr_backlog *backlog, const struct scan *scan)
{
	struct scan *other = backlog->scans;

	for (; other < backlog->scans + backlog->count; other++) {
		struct pmuctr_range *range = &other->range;

		if (other->mm != scan->mm || other->ids.pid != scan->ids.pid)
			continue;
		range->start = min(range->start, scan->range.start);
		range->end = max(range->end, scan->range.end);
		return true;
	}
	if (backlog->count == BACKLOG_LENGTH)
		return false;
	mmget(scan->mm);
	backlog->scans[backlog->count++] = *scan;
	return true;
}

static void put_off(struct pmuctr_backlog *backlog, const struct scan *scan)
{
	bool added;

	raw_spin_lock(&backlog->lock);
	added = add_scan(backlog, scan);
	raw_spin_unlock(&backlog->lock);
	if (added)
		queue_work(backlog->queue, &backlog->work);
	else
		pmuctr_note_here(backlog->recorder, NULL);
}

void pmuctr_note_mappings(struct pmuctr_recorder *recorder, void *range)
{
	struct pmuctr_writer *writer = pmuctr_writer_here(recorder);
	struct scan scan = { current->mm, *(struct pmuctr_range *)range,
			     pmuctr_ids_of(recorder, current),
			     ktime_get_mono_fast_ns() };
	bool done = false;

	/* On PREEMPT_RT even d_path() may sleep. */
	if (!IS_ENABLED(CONFIG_PREEMPT_RT) && writer &&
	    mmap_read_trylock(scan.mm)) {
		done = scan_some(recorder, &scan, writer->path);
		mmap_read_unlock(scan.mm);
	}
	if (!done)
		put_off(recorder->backlog, &scan);
}

static bool may_execute(unsigned long protection)
{
	return protection & PROT_EXEC ||
	       current->personality & READ_IMPLIES_EXEC;
}

/* An mprotect that fails may have changed a part of its range. */
static noinline void look_after_call(int call, struct pt_regs *regs,
				     unsigned long result)
{
	unsigned long word = pmuctr_is_32_bit(regs) ? U32_MAX : ULONG_MAX;
	struct pmuctr_range range = { result & word, (result & word) + 1 };
	unsigned long arguments[6];

	if (call != __NR_mprotect && IS_ERR_VALUE(result))
		return;
	syscall_get_arguments(current, regs, arguments);
	if (call != __NR_mremap && !may_execute(arguments[2]))
		return;
	if (call == __NR_mprotect) {
		range.start = untagged_addr(arguments[0] & word);
		range.end = range.start + (arguments[1] & word);
	}
	pmuctr_tell_recorders(current, pmuctr_note_mappings, &range);
}

/* While anyone records, every system call on the machine pays for this. */
void pmuctr_on_system_call(void *unused, struct pt_regs *regs, long result)
{
	check_trace_callback_type_sys_exit(pmuctr_on_system_call);
	switch (pmuctr_system_call(regs)) {
	case __NR_mmap:
		look_after_call(__NR_mmap, regs, result);
		break;
	case __NR_mprotect:
	case __NR_pkey_mprotect:
		look_after_call(__NR_mprotect, regs, result);
		break;
	case __NR_mremap:
	case __NR_shmat:
		look_after_call(__NR_mremap, regs, result);
		break;
	}
}

struct pmuctr_backlog *pmuctr_backlog_create(struct pmuctr_recorder *recorder)
{
	struct pmuctr_backlog *backlog =
		kvzalloc(sizeof(*backlog), GFP_KERNEL_ACCOUNT);

	if (!backlog)
		return NULL;
	backlog->recorder = recorder;
	raw_spin_lock_init(&backlog->lock);
	INIT_WORK(&backlog->work, work_off);
	backlog->queue =
		alloc_ordered_workqueue(KBUILD_MODNAME "-maps", WQ_HIGHPRI);
	if (backlog->queue)
		return backlog;
	kvfree(backlog);
	return NULL;
}

void pmuctr_backlog_flush(struct pmuctr_backlog *backlog)
{
	flush_work(&backlog->work);
}

void pmuctr_backlog_destroy(struct pmuctr_backlog *backlog)
{
	destroy_workqueue(backlog->queue);
	kvfree(backlog);
}
