// SPDX-License-Identifier: BSD-3-Clause
#include "pmuctr/stat/metric_names.h"

#include <string.h>

#include "common/events.h"

#define FIRST_LEVEL "TopdownL1 PipelineL1 tma_L1_group"

static double inverse(double value)
{
	return 1 / value;
}

static double thousandth(double value)
{
	return value / 1000;
}

static double percent_inverse(double value)
{
	return 100 / value;
}

static double per_mille_inverse(double value)
{
	return 1000 / value;
}

static const struct alias metric_aliases[] = {
	{ "insn_per_cycle tma_info_thread_ipc", .metric = "ipc" },
	{ "CPI tma_info_thread_cpi", .metric = "ipc", inverse,
	  "cycles per instruction" },
	{ "CPUs_utilized", .metric = "cpus" },
	{ "GFLOPs tma_info_system_gflops", .metric = "flops", thousandth,
	  "GFLOP/s" },
	{ "branch_miss_rate", .metric = "branch-miss-rate" },
	{ "branch_mpki", .metric = "branch-mpki" },
	{ "IpBranch tma_info_inst_mix_ipbranch", .metric = "branch-share",
	  percent_inverse, "instructions per branch" },
	{ "IpMispredict tma_info_bad_spec_ipmispredict",
	  .metric = "branch-mpki", per_mille_inverse,
	  "instructions per misprediction" },
	{ "IpLoad tma_info_inst_mix_ipload", .metric = "load-share",
	  percent_inverse, "instructions per load" },
	{ "IpStore tma_info_inst_mix_ipstore", .metric = "store-share",
	  percent_inverse, "instructions per store" },
	{ "L1MPKI l1d_cache_mpki", .metric = "l1d-mpki", .differs = true },
	{ "l1i_cache_mpki", .metric = "l1i-mpki", .differs = true },
	{ "L2MPKI l2_cache_mpki", .metric = "l2-mpki", .differs = true },
	{ "L3MPKI", .metric = "l3-mpki", .differs = true },
	{ "dtlb_mpki", .metric = "dtlb-mpki", .differs = true },
	{ "itlb_mpki", .metric = "itlb-mpki", .differs = true },
	{ "tma_retiring", .metric = "retiring" },
	{ "tma_bad_speculation bad_speculation", .metric = "bad-speculation" },
	{ "tma_frontend_bound frontend_bound", .metric = "frontend-bound" },
	{ "tma_backend_bound backend_bound", .metric = "backend-bound" },
	{ "tma_light_operations", .metric = "light-operations" },
	{ "tma_heavy_operations", .metric = "heavy-operations" },
	{ "tma_branch_mispredicts", .metric = "branch-mispredicts" },
	{ "tma_machine_clears", .metric = "machine-clears" },
	{ "tma_fetch_latency tma_ifetch_latency", .metric = "fetch-latency" },
	{ "tma_fetch_bandwidth tma_ifetch_bandwidth",
	  .metric = "fetch-bandwidth" },
	{ "tma_memory_bound", .metric = "memory-bound" },
	{ "tma_resource_bound", .metric = "resource-bound" },
	{ "tma_core_bound", .metric = "core-bound" },
	{ "smt_contention", .metric = "smt-contention" },
};

static const struct {
	const char *names;
	const char *group;
} group_aliases[] = {
	{ "Default Summary", "basic" },
	{ "Branches BrMispredicts branch_prediction", "branch" },
	{ "CacheMisses Cache_Misses", "cache" },
	{ "MemoryTLB", "tlb" },
	{ "InsType", "memory" },
	{ "TopdownL2 PipelineL2 tma_L2_group " FIRST_LEVEL, "topdown" },
};

const struct alias *find_metric_alias(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(metric_aliases); i++)
		if (pc_word_in(name, strlen(name), metric_aliases[i].names))
			return &metric_aliases[i];
	return NULL;
}

const char *our_group_name(const char *name, bool *first_level)
{
	*first_level = pc_word_in(name, strlen(name), FIRST_LEVEL);
	for (size_t i = 0; i < ARRAY_SIZE(group_aliases); i++)
		if (pc_word_in(name, strlen(name), group_aliases[i].names))
			return group_aliases[i].group;
	return name;
}
