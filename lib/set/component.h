/* SPDX-License-Identifier: BSD-3-Clause */
/* The components, and the defaults that the processor's gives to new sets. */
#ifndef PC_COMPONENT_H
#define PC_COMPONENT_H

#include <stdatomic.h>
#include <stdbool.h>

#pragma GCC visibility push(hidden)

enum {
	PC_CPU_COMPONENT,
	PC_DEVICE_COMPONENT,
	PC_COMPONENTS
};

/* PAPI_OK, or records PAPI_ENOCMP. */
int pc_component_check(int component);

/* False once the program has disabled the processor's component. */
bool pc_component_wanted(void);

void pc_components_init(void);

/* The PAPI_DOM_* bits that the caller may count now. */
int pc_available_domains(void);

/* They outlast a shutdown, as in PAPI. */
extern atomic_int pc_domain_default;
extern atomic_int pc_granularity_default;

static inline int pc_default_domain(void)
{
	return atomic_load_explicit(&pc_domain_default, memory_order_relaxed);
}

static inline int pc_default_granularity(void)
{
	return atomic_load_explicit(&pc_granularity_default,
				    memory_order_relaxed);
}

#pragma GCC visibility pop

#endif
