// SPDX-License-Identifier: BSD-3-Clause
/* The processor's description, from CPUID (SDM vol. 2A; APM vol. 3, app. E). */
#include <cpuid.h>
#include <stdio.h>
#include <string.h>

#include "system/sysfs.h"
#include "system/system.h"

#define HYPERVISOR_PRESENT (1U << 31) /* leaf 1, ECX */
#define HYPERVISOR_LEAF 0x40000000

#define PAGE_4K (1 << 12)
#define PAGE_2M (1 << 21)
#define PAGE_1G (1 << 30)

#define INST PAPI_MH_TYPE_INST
#define DATA PAPI_MH_TYPE_DATA
#define UNIFIED PAPI_MH_TYPE_UNIFIED
#define FULL PC_FULLY_ASSOCIATIVE

struct leaf {
	unsigned int eax, ebx, ecx, edx;
};

/* All zeros for a leaf that the processor lacks. */
static struct leaf read_leaf(unsigned int number, unsigned int subleaf)
{
	struct leaf leaf = { 0 };

	__get_cpuid_count(number, subleaf, &leaf.eax, &leaf.ebx, &leaf.ecx,
			  &leaf.edx);
	return leaf;
}

static int bits(unsigned int word, int high, int low)
{
	return (int)(word >> low & ((2U << (high - low)) - 1));
}

/* Adds a TLB once for each size in @page_sizes, a union of PAGE_* values. */
static void add_tlb(PAPI_mh_info_t *hierarchy, int level, int type,
		    int page_sizes, int entries, int ways)
{
	for (; page_sizes; page_sizes &= page_sizes - 1)
		pc_hierarchy_add_tlb(hierarchy, level,
				     (PAPI_mh_tlb_info_t){
					     .type = type,
					     .num_entries = entries,
					     .page_size = page_sizes &
							  -page_sizes,
					     .associativity = ways,
				     });
}

/* Leaf 2's TLB descriptors, from Nehalem and Silvermont until leaf 0x18. */
static const struct {
	int descriptor, level, type, page_sizes, entries, ways;
} intel_tlbs[] = {
	{ 0x01, 1, INST, PAGE_4K, 32, 4 },
	{ 0x03, 1, DATA, PAGE_4K, 64, 4 },
	{ 0x55, 1, INST, PAGE_2M, 7, FULL },
	{ 0x5a, 1, DATA, PAGE_2M, 32, 4 },
	{ 0x61, 1, INST, PAGE_4K, 48, FULL },
	{ 0x63, 1, DATA, PAGE_2M, 32, 4 },
	{ 0x63, 1, DATA, PAGE_1G, 4, 4 },
	{ 0x64, 2, DATA, PAGE_4K, 512, 4 },
	{ 0x6a, 1, DATA, PAGE_4K, 64, 8 },
	{ 0x6b, 2, DATA, PAGE_4K, 256, 8 },
	{ 0x6c, 2, DATA, PAGE_2M, 128, 8 },
	{ 0x6d, 2, DATA, PAGE_1G, 16, FULL },
	{ 0x76, 1, INST, PAGE_2M, 8, FULL },
	{ 0xa0, 1, DATA, PAGE_4K, 32, FULL },
	{ 0xb0, 1, INST, PAGE_4K, 128, 4 },
	{ 0xb2, 1, INST, PAGE_4K, 64, 4 },
	{ 0xb3, 1, DATA, PAGE_4K, 128, 4 },
	{ 0xb5, 1, INST, PAGE_4K, 64, 8 },
	{ 0xb6, 1, INST, PAGE_4K, 128, 8 },
	{ 0xc1, 2, UNIFIED, PAGE_4K | PAGE_2M, 1024, 8 },
	{ 0xc2, 1, DATA, PAGE_4K | PAGE_2M, 16, 4 },
	{ 0xc3, 2, UNIFIED, PAGE_4K | PAGE_2M, 1536, 6 },
	{ 0xc3, 2, UNIFIED, PAGE_1G, 16, 4 },
	{ 0xc4, 1, DATA, PAGE_2M, 32, 4 },
	{ 0xca, 2, UNIFIED, PAGE_4K, 512, 4 },
};

static void add_intel_descriptor_tlbs(PAPI_mh_info_t *hierarchy)
{
	struct leaf leaf = read_leaf(2, 0);
	/* AL is a count, and a register with bit 31 set holds nothing. */
	unsigned int words[] = { leaf.eax & ~0xffU, leaf.ebx, leaf.ecx,
				 leaf.edx };

	for (int i = 0; i < 4; i++)
		if (bits(words[i], 31, 31))
			words[i] = 0;
	for (size_t i = 0; i < sizeof(intel_tlbs) / sizeof(*intel_tlbs); i++)
		if (memchr(words, intel_tlbs[i].descriptor, sizeof(words)))
			add_tlb(hierarchy, intel_tlbs[i].level,
				intel_tlbs[i].type, intel_tlbs[i].page_sizes,
				intel_tlbs[i].entries, intel_tlbs[i].ways);
}

static void add_intel_tlbs(PAPI_mh_info_t *hierarchy)
{
	/* Types 4 and 5 serve only loads and only stores. */
	static const int types[32] = { 0, DATA, INST, UNIFIED, DATA, DATA };
	unsigned int last_subleaf = read_leaf(0x18, 0).eax;

	for (unsigned int subleaf = 0; subleaf <= last_subleaf; subleaf++) {
		struct leaf leaf = read_leaf(0x18, subleaf);
		int type = types[bits(leaf.edx, 4, 0)];
		int ways = bits(leaf.ebx, 31, 16);
		int page_sizes = bits(leaf.ebx, 0, 0) * PAGE_4K |
				 bits(leaf.ebx, 1, 1) * PAGE_2M |
				 bits(leaf.ebx, 3, 3) * PAGE_1G;

		if (type)
			add_tlb(hierarchy, bits(leaf.edx, 7, 5), type,
				page_sizes, ways * (int)leaf.ecx,
				bits(leaf.edx, 8, 8) ? FULL : ways);
	}
	if (!hierarchy->levels)
		add_intel_descriptor_tlbs(hierarchy);
}

/* Each half of @word is a TLB: 8 bits of ways above 8 bits of entries. */
static void add_amd_l1_tlbs(PAPI_mh_info_t *hierarchy, int page_size,
			    unsigned int word)
{
	for (int half = 0; half < 2; half++, word >>= 16) {
		int ways = bits(word, 15, 8);

		add_tlb(hierarchy, 1, half ? DATA : INST, page_size,
			bits(word, 7, 0), ways == 0xff ? FULL : ways);
	}
}

/* The same, with a 4-bit code for the ways above 12 bits of entries. */
static void add_amd_coded_tlbs(PAPI_mh_info_t *hierarchy, int level,
			       int page_size, unsigned int word)
{
	static const int ways[16] = { 0,  1, 2,	 3,  4,	 6,  8,	  0,
				      16, 0, 32, 48, 64, 96, 128, FULL };
	/* L2TlbSizeX32: from Zen 5, level 2 is given in units of 32. */
	int unit = level == 2 && bits(read_leaf(0x80000021, 0).eax, 14, 14) ?
			   32 :
			   1;

	for (int half = 0; half < 2; half++, word >>= 16)
		add_tlb(hierarchy, level, half ? DATA : INST, page_size,
			unit * bits(word, 11, 0), ways[bits(word, 15, 12)]);
}

static void add_amd_tlbs(PAPI_mh_info_t *hierarchy)
{
	struct leaf l1 = read_leaf(0x80000005, 0);
	struct leaf l2 = read_leaf(0x80000006, 0);
	struct leaf gigantic = read_leaf(0x80000019, 0);

	add_amd_l1_tlbs(hierarchy, PAGE_4K, l1.ebx);
	add_amd_l1_tlbs(hierarchy, PAGE_2M, l1.eax);
	add_amd_coded_tlbs(hierarchy, 1, PAGE_1G, gigantic.eax);
	add_amd_coded_tlbs(hierarchy, 2, PAGE_4K, l2.ebx);
	add_amd_coded_tlbs(hierarchy, 2, PAGE_2M, l2.eax);
	add_amd_coded_tlbs(hierarchy, 2, PAGE_1G, gigantic.ebx);
}

static void spell(char *text, unsigned int a, unsigned int b, unsigned int c)
{
	const unsigned int words[] = { a, b, c, 0 };

	memcpy(text, words, sizeof(words));
}

static void describe_model(PAPI_hw_info_t *info, unsigned int signature)
{
	const struct leaf brand[4] = { read_leaf(0x80000002, 0),
				       read_leaf(0x80000003, 0),
				       read_leaf(0x80000004, 0) };
	const char *name = (const char *)brand;
	int length;

	name += strspn(name, " ");
	for (length = (int)strlen(name); length && name[length - 1] == ' ';)
		length--;
	snprintf(info->model_string, sizeof(info->model_string), "%.*s", length,
		 name);

	info->cpuid_family = bits(signature, 11, 8);
	if (info->cpuid_family == 0xf)
		info->cpuid_family += bits(signature, 27, 20);
	info->cpuid_model = bits(signature, 7, 4);
	if (info->cpuid_family >= 6)
		info->cpuid_model |= bits(signature, 19, 16) << 4;
	info->cpuid_stepping = bits(signature, 3, 0);
	info->model = info->cpuid_model;
	info->revision = (float)info->cpuid_stepping;
}

void pc_arch_describe_cpu(PAPI_hw_info_t *info)
{
	struct leaf features = read_leaf(1, 0);
	struct leaf leaf = read_leaf(0, 0);

	describe_model(info, features.eax);
	spell(info->vendor_string, leaf.ebx, leaf.edx, leaf.ecx);
	if (!strcmp(info->vendor_string, "GenuineIntel")) {
		info->vendor = PAPI_VENDOR_INTEL;
		add_intel_tlbs(&info->mem_hierarchy);
	} else if (!strcmp(info->vendor_string, "AuthenticAMD")) {
		info->vendor = PAPI_VENDOR_AMD;
		add_amd_tlbs(&info->mem_hierarchy);
	}
	if (features.ecx & HYPERVISOR_PRESENT) {
		/* Outside both ranges that read_leaf() knows. */
		__cpuid(HYPERVISOR_LEAF, leaf.eax, leaf.ebx, leaf.ecx,
			leaf.edx);
		spell(info->virtual_vendor_string, leaf.ebx, leaf.ecx,
		      leaf.edx);
		info->virtualized = 1;
	}
}

int pc_arch_nominal_mhz(void)
{
	return (int)pc_sysfs_field("cpu MHz", "/proc/cpuinfo");
}
