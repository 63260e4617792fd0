// SPDX-License-Identifier: BSD-3-Clause
/*
 * The processor's description, from machine mode's registers as the kernel tells
 * them (Documentation/arch/riscv/hwprobe.rst). None describes the TLBs.
 */
#include <stdint.h>
#include <stdio.h>
#include <unistd.h>

#include "system/system.h"

/* These are newer than Debian 12's headers. */
#define SYSCALL_HWPROBE 258
enum key {
	KEY_MVENDORID = 0,
	KEY_MARCHID = 1,
	KEY_MIMPID = 2,
	KEY_TIME_CSR_FREQ = 8,
};

/* mvendorid is a JEDEC manufacturer's code. */
static const struct {
	int code;
	const char *name;
} vendors[] = {
	{ 0x31e, "RISCV_ANDES" },
	{ 0x489, "RISCV_SIFIVE" },
	{ 0x5b7, "RISCV_THEAD" },
	{ 0x67e, "RISCV_STARFIVE" },
};

/* 0 for a key that the kernel lacks, and all ones if the CPUs differ. */
static uint64_t probe(enum key key)
{
	struct {
		int64_t key;
		uint64_t value;
	} pair = { .key = key };

	syscall(SYSCALL_HWPROBE, &pair, 1UL, 0UL, NULL, 0U);
	return pair.value;
}

void pc_arch_describe_cpu(PAPI_hw_info_t *info)
{
	uint64_t architecture = probe(KEY_MARCHID);

	info->vendor = (int)probe(KEY_MVENDORID);
	info->model = info->cpuid_model = (int)(architecture & 0xffff);
	info->cpuid_stepping = (int)(probe(KEY_MIMPID) & INT32_MAX);
	snprintf(info->vendor_string, sizeof(info->vendor_string),
		 "RISC-V vendor %#x", info->vendor);
	for (size_t i = 0; i < sizeof(vendors) / sizeof(*vendors); i++)
		if (vendors[i].code == info->vendor)
			snprintf(info->vendor_string,
				 sizeof(info->vendor_string), "%s",
				 vendors[i].name);
	snprintf(info->model_string, sizeof(info->model_string),
		 "RISC-V marchid %#lx", architecture);
}

/* The rate of PAPI_get_real_cyc(), so that cycles / MHz is still a time. */
int pc_arch_nominal_mhz(void)
{
	return (int)((probe(KEY_TIME_CSR_FREQ) + 500000) / 1000000);
}
