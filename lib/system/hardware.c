// SPDX-License-Identifier: BSD-3-Clause
/* PAPI_get_hardware_info(): the processor, its clock rate and the topology. */
#include <pthread.h>
#include <stdatomic.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/error.h"
#include "base/library.h"
#include "system/sysfs.h"
#include "system/system.h"

static PAPI_hw_info_t hardware;

static int cpufreq_mhz(const char *limit)
{
	long khz = pc_sysfs_number(PC_SYS_CPU "/cpu0/cpufreq/cpuinfo_%s_freq",
				   limit);

	return khz > 0 ? (int)(khz / 1000) : 0;
}

int pc_cpu_max_mhz(void)
{
	static atomic_int known;
	int mhz = atomic_load_explicit(&known, memory_order_relaxed);

	if (mhz)
		return mhz;
	mhz = cpufreq_mhz("max");
	if (!mhz)
		mhz = pc_arch_nominal_mhz();
	/* The rate is never 0, since programs divide by it. */
	mhz = MAX(mhz, 1);
	atomic_store_explicit(&known, mhz, memory_order_relaxed);
	return mhz;
}

/* The lowest CPU in a list of siblings; -1 if @cpu is offline. */
static long first_sibling(int cpu, const char *kind)
{
	return pc_sysfs_number(PC_SYS_CPU "/cpu%d/topology/%s_siblings_list",
			       cpu, kind);
}

static void describe_topology(PAPI_hw_info_t *info)
{
	int possible = (int)sysconf(_SC_NPROCESSORS_CONF);
	int present = pc_sysfs_count(PC_SYS_CPU "/cpu[0-9]*");
	int nodes = pc_sysfs_count(PC_SYS_NODE "/node[0-9]*");
	int online = 0, cores = 0, sockets = 0;

	for (int cpu = 0; cpu < MAX(possible, present); cpu++) {
		long first_of_core = first_sibling(cpu, "thread");

		online += first_of_core >= 0;
		cores += first_of_core == cpu;
		sockets += first_sibling(cpu, "core") == cpu;
	}
	info->totalcpus = present ? present : possible;
	if (!cores)
		online = cores = info->totalcpus;
	info->sockets = MAX(sockets, 1);
	info->cores = cores / info->sockets;
	/* Threads are rounded up: only some cores of a hybrid have siblings. */
	info->threads = howmany(online, MAX(cores, 1));
	info->nnodes = MAX(nodes, 1);
	info->ncpu = MAX(info->totalcpus / info->nnodes, 1);
}

static void describe_hardware(void)
{
	pc_arch_describe_cpu(&hardware);
	pc_hierarchy_add_caches(&hardware.mem_hierarchy);
	describe_topology(&hardware);
	hardware.cpu_max_mhz = pc_cpu_max_mhz();
	hardware.cpu_min_mhz = cpufreq_mhz("min");
	if (!hardware.cpu_min_mhz)
		hardware.cpu_min_mhz = hardware.cpu_max_mhz;
	hardware.clock_mhz = hardware.cpu_max_mhz;
	hardware.mhz = (float)hardware.cpu_max_mhz;
}

const PAPI_hw_info_t *pc_hardware_info(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, describe_hardware);
	return &hardware;
}

const PAPI_hw_info_t *PAPI_get_hardware_info(void)
{
	if (!pc_initialized()) {
		pc_fail(PAPI_ENOINIT);
		return NULL;
	}
	return pc_hardware_info();
}
