// SPDX-License-Identifier: GPL-2.0
/*
 * Which registers of energy a processor has, and their units: Intel's SDM,
 * volume 3, "Platform Specific Power Management Support". The exceptions are
 * those of Linux's arch/x86/events/rapl.c.
 */
#include <linux/bitfield.h>
#include <linux/topology.h>
#include <asm/processor.h>

#include "compat/x86.h"
#include "rapl.h"

#define AMD_RAPL_UNITS 0xc0010299
#define AMD_CORE_ENERGY 0xc001029a
#define AMD_PACKAGE_ENERGY 0xc001029b
#define AMD_HAS_RAPL BIT(14) /* of CPUID 0x80000007's EDX */

#define ENERGY_SHIFT GENMASK(12, 8)
#define SERVER_DRAM_SHIFT 16
#define SKYLAKE_SERVER 0x55

static const u32 intel_addresses[PMUCTR_ENERGY_DOMAINS] = {
	[PMUCTR_ENERGY_PACKAGE] = MSR_PKG_ENERGY_STATUS,
	[PMUCTR_ENERGY_CORES] = MSR_PP0_ENERGY_STATUS,
	[PMUCTR_ENERGY_GRAPHICS] = MSR_PP1_ENERGY_STATUS,
	[PMUCTR_ENERGY_DRAM] = MSR_DRAM_ENERGY_STATUS,
	[PMUCTR_ENERGY_PLATFORM] = MSR_PLATFORM_ENERGY_STATUS,
};

/* Models of family 6. Silvermont and Airmont count in 2^n microjoules. */
static const u8 old_atoms[] = { 0x37, 0x4a, 0x4c, 0x4d, 0x5a, 0x5d, 0x75 };
/* Haswell to Ice Lake, and Xeon Phi: DRAM has a unit of its own. */
static const u8 older_servers[] = { 0x3f, 0x4f, 0x55, 0x56,
				    0x57, 0x6a, 0x6c, 0x85 };
/* Sapphire and Emerald Rapids: the platform counts whole joules. */
static const u8 rapids[] = { 0x8f, 0xcf };
/* Granite Rapids, Sierra Forest and their kin: Linux has no unit for it. */
static const u8 newer_servers[] = { 0xad, 0xae, 0xaf, 0xb6, 0xdd };
#define DIAMOND_RAPIDS_FAMILY 19

#define model_in(models)           \
	(boot_cpu_data.x86 == 6 && \
	 memchr(models, boot_cpu_data.x86_model, sizeof(models)))

static bool locate_on_intel(enum pmuctr_energy_domain domain,
			    struct rapl_register *found)
{
	if (model_in(old_atoms) ||
	    rdmsrq_safe(MSR_RAPL_POWER_UNIT, &found->units))
		return false;
	found->address = intel_addresses[domain];
	found->shift = FIELD_GET(ENERGY_SHIFT, found->units);
	/* Only Cascade Lake-AP has registers in each of its dies. */
	found->scope = boot_cpu_data.x86_model == SKYLAKE_SERVER ? RAPL_DIE :
								   RAPL_PACKAGE;
	if (domain == PMUCTR_ENERGY_PACKAGE &&
	    rdmsrq_safe(MSR_PKG_POWER_INFO, &found->limits))
		found->limits = 0;
	if (domain == PMUCTR_ENERGY_DRAM && model_in(older_servers))
		found->shift = SERVER_DRAM_SHIFT;
	if (domain != PMUCTR_ENERGY_PLATFORM)
		return true;
	if (model_in(rapids))
		found->shift = 0;
	return !model_in(older_servers) && !model_in(newer_servers) &&
	       boot_cpu_data.x86 != DIAMOND_RAPIDS_FAMILY;
}

static bool locate_on_amd(enum pmuctr_energy_domain domain,
			  struct rapl_register *found)
{
	bool cores = domain == PMUCTR_ENERGY_CORES;

	if ((!cores && domain != PMUCTR_ENERGY_PACKAGE) ||
	    boot_cpu_data.extended_cpuid_level < 0x80000007 ||
	    !(cpuid_edx(0x80000007) & AMD_HAS_RAPL) ||
	    rdmsrq_safe(AMD_RAPL_UNITS, &found->units))
		return false;
	found->address = cores ? AMD_CORE_ENERGY : AMD_PACKAGE_ENERGY;
	found->scope = cores ? RAPL_CORE : RAPL_PACKAGE;
	found->shift = FIELD_GET(ENERGY_SHIFT, found->units);
	return true;
}

bool rapl_probe(enum pmuctr_energy_domain domain, struct rapl_register *found)
{
	bool intel = boot_cpu_data.x86_vendor == X86_VENDOR_INTEL;
	u64 value;

	*found = (struct rapl_register){};
	/* Where a register is missing, a read faults, or else it gives 0. */
	return (intel ? locate_on_intel : locate_on_amd)(domain, found) &&
	       found->units && !rdmsrq_safe(found->address, &value) &&
	       (u32)value;
}

const struct cpumask *rapl_sharers(enum rapl_scope scope, unsigned int cpu)
{
	if (scope == RAPL_CORE)
		return topology_sibling_cpumask(cpu);
	return scope == RAPL_DIE ? topology_die_cpumask(cpu) :
				   topology_core_cpumask(cpu);
}
