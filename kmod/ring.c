// SPDX-License-Identifier: GPL-2.0
/* One CPU's ring: its memory, its losses, and the records that are no samples. */
#include <linux/slab.h>
#include <linux/ktime.h>
#include <linux/vmalloc.h>

#include "compat/irq_work.h"
#include "compat/mm.h"
#include "ring.h"
#include "work.h"

/* What sample_id_all puts at the end of a record. */
struct trailer {
	struct pmuctr_ids ids;
	u64 time;
	u64 cpu;
	u64 identifier;
};

struct loss {
	u64 identifier;
	u64 count;
};

#define NOTE_SIZE(body) \
	(sizeof(struct perf_event_header) + (body) + sizeof(struct trailer))

static size_t text_size(const struct pmuctr_note *note)
{
	return note->text ? ALIGN(strlen(note->text) + 1, sizeof(u64)) : 0;
}

static void *position(const struct pmuctr_writer *writer)
{
	return writer->data +
	       (writer->head & (writer->recorder->options.size - 1));
}

static void write_note(struct pmuctr_writer *writer,
		       const struct pmuctr_note *note, size_t text)
{
	u16 size = NOTE_SIZE(note->size + text);
	struct perf_event_header *header = position(writer);
	void *body = header + 1;
	struct trailer *trailer = body + note->size + text;

	*header = (struct perf_event_header){ note->type, note->misc, size };
	memcpy(body, note->body, note->size);
	if (text) {
		((u64 *)trailer)[-1] = 0;
		memcpy(body + note->size, note->text, strlen(note->text));
	}
	*trailer = (struct trailer){ note->ids, note->time, writer->cpu,
				     note->identifier };
	pmuctr_ring_commit(writer, size);
}

void pmuctr_ring_lose(struct pmuctr_writer *writer)
{
	writer->untold++;
	WRITE_ONCE(writer->shown->lost, ++writer->lost);
}

void *pmuctr_ring_reserve_slowly(struct pmuctr_writer *writer, u32 size)
{
	struct pmuctr_recorder *recorder = writer->recorder;
	struct loss loss = { .count = writer->untold };
	struct pmuctr_note note = { .type = PERF_RECORD_LOST,
				    .size = sizeof(loss),
				    .body = &loss };

	if (pmuctr_ring_used(writer) >
	    recorder->options.size - size - NOTE_SIZE(sizeof(loss))) {
		pmuctr_ring_lose(writer);
		return NULL;
	}
	if (writer->untold) {
		note.time = ktime_get_mono_fast_ns();
		write_note(writer, &note, 0);
		writer->untold = 0;
	}
	return position(writer);
}

void pmuctr_ring_note(struct pmuctr_writer *writer,
		      const struct pmuctr_note *note)
{
	size_t text = text_size(note);

	if (pmuctr_ring_reserve(writer, NOTE_SIZE(note->size + text)))
		write_note(writer, note, text);
}

void pmuctr_note_here(struct pmuctr_recorder *recorder,
		      const struct pmuctr_note *note)
{
	struct pmuctr_writer *writer;
	struct pmuctr_cpu *cpu;
	unsigned long flags;

	local_irq_save(flags);
	cpu = this_cpu_ptr(&pmuctr_cpus);
	writer = pmuctr_writer_here(recorder);
	pmuctr_cpu_enter(cpu);
	if (writer && note)
		pmuctr_ring_note(writer, note);
	else if (writer)
		pmuctr_ring_lose(writer);
	pmuctr_cpu_leave(cpu);
	local_irq_restore(flags);
}

/* If this misses a poll that has just begun, the next record does not. */
void pmuctr_ring_kick(struct pmuctr_writer *writer)
{
	if (!READ_ONCE(writer->recorder->awaited))
		return;
	WRITE_ONCE(writer->recorder->awaited, false);
	irq_work_queue(&writer->kick);
}

/* On PREEMPT_RT an interrupt may not take the lock of a wait queue. */
static void queue_wake(struct irq_work *work)
{
	struct pmuctr_writer *writer =
		container_of(work, struct pmuctr_writer, kick);

	queue_work(pmuctr_workqueue, &writer->recorder->wake);
}

static unsigned int data_pages(const struct pmuctr_writer *writer)
{
	return writer->recorder->options.size >> PAGE_SHIFT;
}

static bool allocate_ring(struct pmuctr_writer *writer)
{
	unsigned int i, count = data_pages(writer);
	struct page **pages;

	pages = kvcalloc(1 + 2 * count, sizeof(*pages), GFP_KERNEL_ACCOUNT);
	if (!pages)
		return false;
	writer->pages = pages;
	for (i = 0; i <= count; i++) {
		pages[i] = alloc_pages_node(cpu_to_node(writer->cpu),
					    GFP_KERNEL_ACCOUNT | __GFP_ZERO, 0);
		if (!pages[i] || fatal_signal_pending(current))
			return false;
		cond_resched();
	}
	memcpy(&pages[1 + count], &pages[1], count * sizeof(*pages));
	writer->shown = page_address(pages[0]);
	writer->data = vmap(&pages[1], 2 * count, VM_MAP, PAGE_KERNEL);
	return writer->data;
}

struct pmuctr_writer *pmuctr_writer_create(struct pmuctr_recorder *recorder,
					   unsigned int cpu)
{
	size_t frames = recorder->options.chain_depth + PMUCTR_OWN_FRAMES;
	struct pmuctr_writer *writer;

	writer = kvzalloc_node(struct_size(writer, trace, frames),
			       GFP_KERNEL_ACCOUNT, cpu_to_node(cpu));
	if (!writer)
		return NULL;
	writer->recorder = recorder;
	writer->cpu = cpu;
	writer->kick = IRQ_WORK_INIT_HARD(queue_wake);
	if (allocate_ring(writer))
		return writer;
	pmuctr_writer_destroy(writer);
	return NULL;
}

void pmuctr_writer_destroy(struct pmuctr_writer *writer)
{
	unsigned int i;

	irq_work_sync(&writer->kick);
	vunmap(writer->data);
	for (i = 0; writer->pages && i <= data_pages(writer); i++)
		if (writer->pages[i])
			put_page(writer->pages[i]);
	kvfree(writer->pages);
	kvfree(writer);
}

int pmuctr_writer_map(struct pmuctr_writer *writer, struct vm_area_struct *vma)
{
	unsigned long count = 1 + 2 * data_pages(writer);

	if (vma_pages(vma) != count || !(vma->vm_flags & VM_SHARED))
		return -EINVAL;
	if (vma->vm_flags & VM_EXEC)
		return -EACCES;
	vm_flags_mod(vma, VM_DONTCOPY | VM_DONTEXPAND | VM_DONTDUMP,
		     VM_MAYEXEC);
	return vm_insert_pages(vma, vma->vm_start, writer->pages, &count);
}
