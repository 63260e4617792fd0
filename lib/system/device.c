// SPDX-License-Identifier: BSD-3-Clause
/* The device inventory. It lists PAPI's GPU types too, always empty. */
#include <stdbool.h>

#include "base/error.h"
#include "system/sysfs.h"
#include "system/system.h"

static const struct device_type {
	const char *vendor;
	const char *status;
} types[PAPI_DEV_TYPE_ID__MAX_NUM] = {
	[PAPI_DEV_TYPE_ID__CPU] = { NULL, "Device Initialized" },
	[PAPI_DEV_TYPE_ID__CUDA] = { "NVIDIA", "pmuctr does not list GPUs" },
	[PAPI_DEV_TYPE_ID__ROCM] = { "AMD/ATI", "pmuctr does not list GPUs" },
};

void *pc_device_type_handle(int type)
{
	if (type < 0 || type >= PAPI_DEV_TYPE_ID__MAX_NUM)
		return NULL;
	return (void *)&types[type];
}

static int type_of(const void *handle)
{
	for (int type = 0; type < PAPI_DEV_TYPE_ID__MAX_NUM; type++)
		if (handle == &types[type])
			return type;
	return pc_fail_because(
		PAPI_EINVAL,
		"not a device handle; get one from PAPI_enum_dev_type");
}

int PAPI_enum_dev_type(int modifier, void **handle)
{
	/* Callers pass *handle uninitialised, so it cannot be the cursor. */
	static __thread unsigned char next;

	if (!handle)
		return pc_fail(PAPI_EINVAL);
	if (modifier == PAPI_DEV_TYPE_ENUM__FIRST) {
		next = 0;
		*handle = pc_device_type_handle(0);
		return PAPI_OK;
	}
	while (next < PAPI_DEV_TYPE_ID__MAX_NUM && !(modifier & 1 << next))
		next++;
	*handle = pc_device_type_handle(next++);
	if (*handle)
		return PAPI_OK;
	next = 0;
	return PAPI_EINVAL;
}

int PAPI_get_dev_type_attr(void *handle, PAPI_dev_type_attr_e attribute,
			   void *value)
{
	const PAPI_hw_info_t *hardware = pc_hardware_info();
	int type = type_of(handle);
	bool is_cpu = type == PAPI_DEV_TYPE_ID__CPU;

	if (type < 0)
		return type;
	if (!value)
		return pc_fail(PAPI_EINVAL);
	switch (attribute) {
	case PAPI_DEV_TYPE_ATTR__INT_PAPI_ID:
		*(int *)value = type;
		return PAPI_OK;
	case PAPI_DEV_TYPE_ATTR__INT_VENDOR_ID:
		*(int *)value = is_cpu ? hardware->vendor : PAPI_VENDOR_UNKNOWN;
		return PAPI_OK;
	case PAPI_DEV_TYPE_ATTR__CHAR_NAME:
		*(const char **)value = is_cpu ? hardware->vendor_string :
						 types[type].vendor;
		return PAPI_OK;
	case PAPI_DEV_TYPE_ATTR__INT_COUNT:
		*(int *)value = is_cpu;
		return PAPI_OK;
	case PAPI_DEV_TYPE_ATTR__CHAR_STATUS:
		*(const char **)value = types[type].status;
		return PAPI_OK;
	}
	return pc_fail(PAPI_ENOSUPP);
}

/* The cache attributes are four figures, each for these four caches. */
static int cache_attribute(const PAPI_mh_info_t *hierarchy, int attribute)
{
	static const struct {
		int level;
		int type;
	} caches[] = { { 0, PAPI_MH_TYPE_INST },
		       { 0, PAPI_MH_TYPE_DATA },
		       { 1, PAPI_MH_TYPE_UNIFIED },
		       { 2, PAPI_MH_TYPE_UNIFIED } };
	int index = attribute - PAPI_DEV_ATTR__CPU_UINT_L1I_CACHE_SIZE;
	const PAPI_mh_cache_info_t *cache =
		hierarchy->level[caches[index % 4].level].cache;

	for (int i = 0; i < PAPI_MH_MAX_LEVELS; i++, cache++) {
		const int figures[] = { cache->size, cache->line_size,
					cache->num_lines,
					cache->associativity };

		if (PAPI_MH_CACHE_TYPE(cache->type) == caches[index % 4].type)
			return figures[index / 4];
	}
	return 0;
}

/* A kernel without NUMA has no node folders: all is then node 0. */
static bool has_numa(void)
{
	return pc_sysfs_count(PC_SYS_NODE "/node[0-9]*") > 0;
}

static int node_of_cpu(int cpu)
{
	int nodes = pc_hardware_info()->nnodes;

	for (int node = 0; node < nodes; node++)
		if (pc_sysfs_count(PC_SYS_NODE "/node%d/cpu%d", node, cpu))
			return node;
	return 0;
}

static int cpus_of_node(int node)
{
	if (!has_numa())
		return pc_hardware_info()->totalcpus;
	return pc_sysfs_count(PC_SYS_NODE "/node%d/cpu[0-9]*", node);
}

static int mib_of_node(int node)
{
	long long kib = has_numa() ?
				pc_sysfs_field("MemTotal",
					       PC_SYS_NODE "/node%d/meminfo",
					       node) :
				pc_sysfs_field("MemTotal", "/proc/meminfo");

	return (int)(kib / 1024);
}

static int no_such(const char *thing, int id, int count)
{
	return pc_fail_because(PAPI_EINVAL, "there is no %s %d; use 0 to %d",
			       thing, id, count - 1);
}

/* Returns the attribute, or an error. */
static int cpu_attribute(const PAPI_hw_info_t *hardware, int id, int attribute)
{
	switch (attribute) {
	case PAPI_DEV_ATTR__CPU_UINT_L1I_CACHE_SIZE ... PAPI_DEV_ATTR__CPU_UINT_L3U_CACHE_ASSOC:
		return cache_attribute(&hardware->mem_hierarchy, attribute);
	case PAPI_DEV_ATTR__CPU_UINT_SOCKET_COUNT:
		return hardware->sockets;
	case PAPI_DEV_ATTR__CPU_UINT_NUMA_COUNT:
		return hardware->nnodes;
	case PAPI_DEV_ATTR__CPU_UINT_CORE_COUNT:
		return hardware->cores;
	case PAPI_DEV_ATTR__CPU_UINT_THREAD_COUNT:
		return hardware->totalcpus;
	case PAPI_DEV_ATTR__CPU_UINT_FAMILY:
		return hardware->cpuid_family;
	case PAPI_DEV_ATTR__CPU_UINT_MODEL:
		return hardware->cpuid_model;
	case PAPI_DEV_ATTR__CPU_UINT_STEPPING:
		return hardware->cpuid_stepping;
	case PAPI_DEV_ATTR__CPU_UINT_THR_NUMA_AFFINITY:
		if (id < 0 || id >= hardware->totalcpus)
			return no_such("CPU", id, hardware->totalcpus);
		return node_of_cpu(id);
	case PAPI_DEV_ATTR__CPU_UINT_NUMA_MEM_SIZE:
	case PAPI_DEV_ATTR__CPU_UINT_THR_PER_NUMA:
		if (id < 0 || id >= hardware->nnodes)
			return no_such("NUMA node", id, hardware->nnodes);
		return attribute == PAPI_DEV_ATTR__CPU_UINT_THR_PER_NUMA ?
			       cpus_of_node(id) :
			       mib_of_node(id);
	default:
		return pc_fail(PAPI_ENOSUPP);
	}
}

int PAPI_get_dev_attr(void *handle, int id, PAPI_dev_attr_e attribute,
		      void *value)
{
	const PAPI_hw_info_t *hardware = pc_hardware_info();
	int type = type_of(handle);
	int figure;

	if (type < 0)
		return type;
	if (!value)
		return pc_fail(PAPI_EINVAL);
	if (type != PAPI_DEV_TYPE_ID__CPU)
		return pc_fail_because(PAPI_ENOSUPP, "%s", types[type].status);
	if (attribute == PAPI_DEV_ATTR__CPU_CHAR_NAME) {
		*(const char **)value = hardware->model_string;
		return PAPI_OK;
	}
	figure = cpu_attribute(hardware, id, attribute);
	if (figure < 0)
		return figure;
	*(unsigned int *)value = figure;
	return PAPI_OK;
}
