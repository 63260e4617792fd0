/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCTR_COMPAT_MM_H
#define PMUCTR_COMPAT_MM_H

#include <linux/mm.h>
#include <linux/sched/mm.h>

#include "kernel_features.h"

#ifndef HAVE_VM_FLAGS_MOD
static inline void vm_flags_mod(struct vm_area_struct *vma, vm_flags_t set,
				vm_flags_t clear)
{
	vma->vm_flags = (vma->vm_flags | set) & ~clear;
}
#endif

#ifdef HAVE_KMEMCG_PAGE_TYPE
/*
 * The kernel's own refuse a page that a cgroup pays for. These take no reference,
 * so the caller keeps one for as long as the mapping lasts.
 */
static inline int map_page_frame(struct vm_area_struct *vma,
				 unsigned long address, struct page *page)
{
	return remap_pfn_range(vma, address, page_to_pfn(page), PAGE_SIZE,
			       vma->vm_page_prot);
}

static inline int map_page_frames(struct vm_area_struct *vma,
				  unsigned long address, struct page **pages,
				  unsigned long *left)
{
	for (; *left; --*left, address += PAGE_SIZE) {
		int error = map_page_frame(vma, address, *pages++);

		if (error)
			return error;
		cond_resched();
	}
	return 0;
}

#define vm_insert_page map_page_frame
#define vm_insert_pages map_page_frames
#endif

#if defined(CONFIG_MEMCG) && !defined(HAVE_EXPORT_int_active_memcg)
/* The kernel's own does not link. We call it in tasks only. */
static inline struct mem_cgroup *set_task_memcg(struct mem_cgroup *memcg)
{
	swap(current->active_memcg, memcg);
	return memcg;
}

#define set_active_memcg set_task_memcg
#endif

/* What every address in user space is below, whoever is running. */
#ifndef TASK_SIZE_MAX
#define TASK_SIZE_MAX TASK_SIZE_64
#endif

#endif
