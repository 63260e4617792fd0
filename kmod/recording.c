// SPDX-License-Identifier: GPL-2.0
/* A descriptor's recording: its birth and death, and its reader's calls. */
#include <linux/mm.h>
#include <linux/nospec.h>
#include <linux/slab.h>

#include "access.h"
#include "mappings.h"
#include "notes.h"
#include "recording.h"
#include "sample.h"

static bool is_sound(const struct pmuctr_recording *options)
{
	return is_power_of_2(options->size) &&
	       options->size >= max_t(u32, PMUCTR_MIN_RING_SIZE, PAGE_SIZE) &&
	       options->size <= PMUCTR_MAX_RING_SIZE && options->watermark &&
	       options->watermark <= options->size / 2 &&
	       options->frequency <= PMUCTR_MAX_FREQUENCY &&
	       options->chain_depth <= PMUCTR_MAX_CHAIN &&
	       IS_ALIGNED(options->stack_size, sizeof(u64)) &&
	       !options->reserved;
}

static void wake_readers(struct work_struct *work)
{
	struct pmuctr_recorder *recorder =
		container_of(work, struct pmuctr_recorder, wake);

	wake_up_interruptible_all(&recorder->readers);
}

/* For one that no probe or interrupt can reach. */
static void free_recorder(struct pmuctr_recorder *recorder,
			  struct pmuctr_account *account)
{
	unsigned int cpu;

	if (recorder->backlog)
		pmuctr_backlog_destroy(recorder->backlog);
	for_each_possible_cpu(cpu) {
		if (recorder->writers[cpu])
			pmuctr_writer_destroy(recorder->writers[cpu]);
		cond_resched();
	}
	cancel_work_sync(&recorder->wake);
	put_pid_ns(recorder->namespace);
	pmuctr_account_refund_rings(account, recorder->charge);
	kvfree(recorder);
}

static int add_rings(struct pmuctr_recorder *recorder,
		     struct pmuctr_account *account)
{
	unsigned long kib = recorder->options.size / SZ_1K;
	unsigned int cpu;

	if (!pmuctr_account_charge_rings(account, kib))
		return -EDQUOT;
	recorder->charge = kib;
	for_each_present_cpu(cpu) {
		recorder->writers[cpu] = pmuctr_writer_create(recorder, cpu);
		if (!recorder->writers[cpu])
			return -ENOMEM;
	}
	recorder->backlog = pmuctr_backlog_create(recorder);
	return recorder->backlog ? 0 : -ENOMEM;
}

static int create_gated(struct pmuctr_session *session,
			const struct pmuctr_recording *options, u32 largest)
{
	struct pmuctr_recorder *recorder;
	int error;

	recorder = kvzalloc(struct_size(recorder, writers, nr_cpu_ids),
			    GFP_KERNEL_ACCOUNT);
	if (!recorder)
		return -ENOMEM;
	recorder->options = *options;
	recorder->largest_sample = largest;
	recorder->namespace = get_pid_ns(task_active_pid_ns(current));
	init_waitqueue_head(&recorder->readers);
	INIT_WORK(&recorder->wake, wake_readers);

	error = add_rings(recorder, session->account) ?: pmuctr_notes_get();
	if (error) {
		free_recorder(recorder, session->account);
		return error;
	}
	/* Whoever sees this finds the rings whole. */
	smp_store_release(&session->recorder, recorder);
	return 0;
}

int pmuctr_recording_create(struct pmuctr_session *session,
			    struct pmuctr_recording *options)
{
	u32 largest;
	int error;

	if (!is_sound(options))
		return -EINVAL;
	largest = pmuctr_sample_lay_out(options);
	if (largest > options->size / 2)
		return -EINVAL;

	error = pmuctr_gate_enter(session->account);
	if (error)
		return error;
	error = session->recorder ? -EEXIST :
				    create_gated(session, options, largest);
	pmuctr_gate_leave(session->account);
	return error;
}

void pmuctr_recording_destroy(struct pmuctr_session *session)
{
	pmuctr_notes_put(session->recorder);
	/* A probe may have found it through a slot that has ended since. */
	synchronize_rcu_expedited();
	free_recorder(session->recorder, session->account);
}

int pmuctr_recording_map(struct file *file, struct vm_area_struct *vma)
{
	struct pmuctr_session *session = file->private_data;
	struct pmuctr_recorder *recorder = pmuctr_recorder_of(session);
	unsigned long cpu = vma->vm_pgoff - PMUCTR_RING_PAGE;
	struct pmuctr_writer *writer;

	if (session->mm != vma->vm_mm)
		return -EPERM;
	if (!recorder)
		return -ENOENT;
	if (cpu >= nr_cpu_ids)
		return -ENODEV;
	writer = recorder->writers[array_index_nospec(cpu, nr_cpu_ids)];
	return writer ? pmuctr_writer_map(writer, vma) : -ENODEV;
}

__poll_t pmuctr_recording_poll(struct file *file, poll_table *table)
{
	struct pmuctr_session *session = file->private_data;
	struct pmuctr_recorder *recorder = pmuctr_recorder_of(session);
	unsigned int cpu;

	if (!recorder)
		return EPOLLERR;
	poll_wait(file, &recorder->readers, table);
	/* The wake-up that this brings about finds us in the queue. */
	smp_store_mb(recorder->awaited, true);
	for_each_possible_cpu(cpu) {
		const struct pmuctr_writer *writer = recorder->writers[cpu];

		if (writer &&
		    pmuctr_ring_used(writer) >= recorder->options.watermark)
			return EPOLLIN | EPOLLRDNORM;
	}
	return 0;
}
