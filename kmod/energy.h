/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCTR_ENERGY_H
#define PMUCTR_ENERGY_H

#include <linux/errno.h>
#include <linux/pmuctr_energy.h>

/* @holds is the descriptor's count of its holds, which only these two touch. */
#ifdef CONFIG_X86_64
int pmuctr_energy_serve(unsigned int *holds, struct pmuctr_energy *request);
void pmuctr_energy_release_all(unsigned int *holds);
void pmuctr_energy_exit(void);
#else
static inline int pmuctr_energy_serve(unsigned int *holds,
				      struct pmuctr_energy *request)
{
	return -ENODEV;
}

static inline void pmuctr_energy_release_all(unsigned int *holds)
{
}

static inline void pmuctr_energy_exit(void)
{
}
#endif

#endif
