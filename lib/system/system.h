/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Facts about the machine. They cost many system calls to gather, so each is
 * gathered at its first use, never by PAPI_library_init().
 */
#pragma once

#include <papi.h>

/* These two work before the library is initialised, and cannot fail. */
const PAPI_hw_info_t *pc_hardware_info(void);
int pc_cpu_max_mhz(void);

/* The associativity of a fully associative cache or TLB. */
#define PC_FULLY_ASSOCIATIVE SHRT_MAX

/* Levels count from 1. What the structure has no room for is left out. */
void pc_hierarchy_add_tlb(PAPI_mh_info_t *hierarchy, int level,
			  PAPI_mh_tlb_info_t tlb);
void pc_hierarchy_add_caches(PAPI_mh_info_t *hierarchy);

/* From arch/<name>/lib/hwinfo.c: vendor, model, hypervisor and TLBs. */
void pc_arch_describe_cpu(PAPI_hw_info_t *info);

/* From the same file: the clock rate to report where cpufreq gives none. */
int pc_arch_nominal_mhz(void);

/* The handle of a PAPI_DEV_TYPE_ID__*, or NULL: Fortran holds the number. */
void *pc_device_type_handle(int type);
