// SPDX-License-Identifier: BSD-3-Clause
/*
 * The processor's description, from MIDR_EL1. The architecture has no register
 * that describes the TLBs or names a hypervisor.
 */
#include <stdio.h>

#include "system/system.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

struct name {
	int code;
	const char *name;
};

static const struct name implementers[] = {
	{ PAPI_VENDOR_ARM_ARM, "ARM_ARM" },
	{ PAPI_VENDOR_ARM_BROADCOM, "ARM_BROADCOM" },
	{ PAPI_VENDOR_ARM_CAVIUM, "ARM_CAVIUM" },
	{ PAPI_VENDOR_ARM_FUJITSU, "ARM_FUJITSU" },
	{ PAPI_VENDOR_ARM_HISILICON, "ARM_HISILICON" },
	{ 0x4e, "ARM_NVIDIA" },
	{ PAPI_VENDOR_ARM_APM, "ARM_APM" },
	{ PAPI_VENDOR_ARM_QUALCOMM, "ARM_QUALCOMM" },
	{ 0xc0, "ARM_AMPERE" },
};

/* The implementer, then three digits of part number. */
static const struct name parts[] = {
	{ 0x41d03, "ARM Cortex A53" },	{ 0x41d05, "ARM Cortex A55" },
	{ 0x41d07, "ARM Cortex A57" },	{ 0x41d08, "ARM Cortex A72" },
	{ 0x41d0b, "ARM Cortex A76" },	{ 0x41d0c, "ARM Neoverse N1" },
	{ 0x41d40, "ARM Neoverse V1" }, { 0x41d41, "ARM Cortex A78" },
	{ 0x41d49, "ARM Neoverse N2" }, { 0x41d4f, "ARM Neoverse V2" },
	{ 0x41d84, "ARM Neoverse V3" }, { 0x41d8e, "ARM Neoverse N3" },
	{ 0x430af, "ThunderX2" },	{ 0x46001, "A64FX" },
	{ 0x48d01, "Kunpeng 920" },	{ 0xc0ac3, "AmpereOne" },
};

/* Stores the name of @code, or else the code itself after @kind. */
static void look_up(char text[PAPI_MAX_STR_LEN], const struct name *names,
		    size_t count, const char *kind, int code)
{
	snprintf(text, PAPI_MAX_STR_LEN, "%s %#x", kind, code);
	for (size_t i = 0; i < count; i++)
		if (names[i].code == code)
			snprintf(text, PAPI_MAX_STR_LEN, "%s", names[i].name);
}

void pc_arch_describe_cpu(PAPI_hw_info_t *info)
{
	unsigned long midr;

	/* The kernel traps this and answers (HWCAP_CPUID, Linux 4.11). */
	__asm__ volatile("mrs %0, midr_el1" : "=r"(midr));
	info->vendor = (int)(midr >> 24 & 0xff);
	info->cpuid_family = 8; /* the architecture, as in /proc/cpuinfo */
	info->cpuid_model = (int)(midr >> 4 & 0xfff);
	info->cpuid_stepping = (int)(midr >> 20 & 0xf);
	info->model = info->cpuid_model;
	info->revision = (float)(midr & 0xf);
	look_up(info->vendor_string, implementers, COUNT(implementers),
		"ARM implementer", info->vendor);
	look_up(info->model_string, parts, COUNT(parts), "ARM part",
		info->vendor << 12 | info->model);
}

/* The rate of PAPI_get_real_cyc(), so that cycles / MHz is still a time. */
int pc_arch_nominal_mhz(void)
{
	unsigned long hz;

	__asm__("mrs %0, cntfrq_el0" : "=r"(hz));
	return (int)((hz + 500000) / 1000000);
}
