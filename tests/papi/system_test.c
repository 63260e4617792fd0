// SPDX-License-Identifier: GPL-2.0
/* What PAPI tells about the machine and the process, against other sources. */
#include <dlfcn.h>
#include <kselftest_harness.h>
#include <papi.h>
#include <sys/mman.h>
#include <sys/sysinfo.h>

#define MIB (1 << 20)

int initialised_variable = 1;
int zeroed_variable;

FIXTURE(system){};

FIXTURE_SETUP(system)
{
	ASSERT_EQ(PAPI_VER_CURRENT, PAPI_library_init(PAPI_VER_CURRENT));
}

FIXTURE_TEARDOWN(system)
{
}

/* The text after the colon on the first line of /proc/cpuinfo with @label. */
static const char *cpuinfo(const char *label)
{
	FILE *file = fopen("/proc/cpuinfo", "r");
	static char line[4096];
	const char *value = "";

	while (!*value && fgets(line, sizeof(line), file)) {
		size_t length = strlen(label);

		line[strcspn(line, "\n")] = '\0';
		if (!strncmp(line, label, length) &&
		    strchr("\t:", line[length]))
			value = strchr(line, ':') + 2;
	}
	fclose(file);
	return value;
}

static long cpuinfo_number(const char *label)
{
	return strtol(cpuinfo(label), NULL, 0);
}

static bool within(const void *address, vptr_t start, vptr_t end)
{
	return (const char *)address >= (char *)start &&
	       (const char *)address < (char *)end;
}

TEST(information_needs_init)
{
	EXPECT_EQ(NULL, PAPI_get_hardware_info());
	EXPECT_EQ(NULL, PAPI_get_executable_info());
	EXPECT_EQ(NULL, PAPI_get_shared_lib_info());
}

TEST_F(system, processor_is_the_one_that_the_kernel_sees)
{
	const PAPI_hw_info_t *info = PAPI_get_hardware_info();

	ASSERT_NE(NULL, info);
#ifdef __x86_64__
	EXPECT_STREQ(cpuinfo("vendor_id"), info->vendor_string);
	EXPECT_STREQ(cpuinfo("model name"), info->model_string);
	EXPECT_EQ(strcmp(info->vendor_string, "AuthenticAMD") ?
			  PAPI_VENDOR_INTEL :
			  PAPI_VENDOR_AMD,
		  info->vendor);
	EXPECT_EQ(cpuinfo_number("cpu family"), info->cpuid_family);
	EXPECT_EQ(cpuinfo_number("model"), info->cpuid_model);
	EXPECT_EQ(cpuinfo_number("stepping"), info->cpuid_stepping);
	EXPECT_EQ(!!strstr(cpuinfo("flags"), "hypervisor"), info->virtualized);
#elif defined(__riscv)
	EXPECT_EQ(cpuinfo_number("mvendorid"), info->vendor);
	EXPECT_NE(NULL, strstr(info->model_string, cpuinfo("marchid")));
	EXPECT_EQ(0, strncmp(info->vendor_string, "RISC", 4));
#else
	EXPECT_EQ(cpuinfo_number("CPU implementer"), info->vendor);
	EXPECT_EQ(cpuinfo_number("CPU part"), info->cpuid_model);
	EXPECT_EQ(cpuinfo_number("CPU variant"), info->cpuid_stepping);
	EXPECT_EQ(cpuinfo_number("CPU revision"), (long)info->revision);
	EXPECT_EQ(0, strncmp(info->vendor_string, "ARM", 3));
#endif
	EXPECT_GT(info->cpu_min_mhz, 0);
	EXPECT_GE(info->cpu_max_mhz, info->cpu_min_mhz);
	EXPECT_EQ(info->cpu_max_mhz, PAPI_get_opt(PAPI_CLOCKRATE, NULL));
}

TEST_F(system, topology_accounts_for_every_cpu)
{
	const PAPI_hw_info_t *info = PAPI_get_hardware_info();

	EXPECT_EQ(get_nprocs(), info->totalcpus);
	/* More only on a hybrid processor, where some cores lack siblings. */
	EXPECT_GE(info->sockets * info->cores * info->threads, info->totalcpus);
	EXPECT_LE(info->sockets * info->cores, info->totalcpus);
	EXPECT_EQ(info->totalcpus / info->nnodes, info->ncpu);
}

static int sysfs_cache(int index, const char *name)
{
	char path[128], text[32] = "0";
	FILE *file;

	snprintf(path, sizeof(path),
		 "/sys/devices/system/cpu/cpu0/cache/index%d/%s", index, name);
	file = fopen(path, "r");
	if (file && !fgets(text, sizeof(text), file))
		text[0] = '\0';
	if (file)
		fclose(file);
	/* A size ends in K. */
	return strtol(text, NULL, 10);
}

TEST_F(system, caches_are_those_in_sysfs)
{
	const PAPI_mh_info_t *found = &PAPI_get_hardware_info()->mem_hierarchy;
	int index = 0;

	for (int level = 0; level < found->levels; level++) {
		for (int i = 0; found->level[level].cache[i].type; i++) {
			const PAPI_mh_cache_info_t *cache =
				&found->level[level].cache[i];

			EXPECT_EQ(sysfs_cache(index, "level"), level + 1);
			EXPECT_EQ(sysfs_cache(index, "size") * 1024,
				  cache->size);
			EXPECT_EQ(cache->size,
				  cache->line_size * cache->num_lines);
			index++;
		}
	}
	EXPECT_EQ(0, sysfs_cache(index, "level"));
}

TEST_F(system, executable_has_its_code_and_data)
{
	const PAPI_exe_info_t *info = PAPI_get_executable_info();
	const PAPI_address_map_t *map = &info->address_info;

	EXPECT_STREQ("system_test", map->name);
	EXPECT_STREQ(realpath("/proc/self/exe", NULL), info->fullname);
	EXPECT_TRUE(within(within, map->text_start, map->text_end));
	EXPECT_TRUE(
		within(&initialised_variable, map->data_start, map->data_end));
	EXPECT_TRUE(within(&zeroed_variable, map->bss_start, map->bss_end));
	EXPECT_FALSE(within(&zeroed_variable, map->text_start, map->text_end));
}

static const char *library_of(const PAPI_shlib_info_t *info, const void *code)
{
	for (int i = 0; i < info->count; i++)
		if (within(code, info->map[i].text_start,
			   info->map[i].text_end))
			return basename(info->map[i].name);
	return "none";
}

TEST_F(system, libraries_follow_dlopen)
{
	const PAPI_shlib_info_t *before = PAPI_get_shared_lib_info();
	void *library = dlopen("libanl.so.1", RTLD_NOW);
	const PAPI_shlib_info_t *after = PAPI_get_shared_lib_info();

	ASSERT_NE(NULL, library);
	EXPECT_EQ(before->count + 1, after->count);
	EXPECT_STREQ("libanl.so.1", basename(after->map[before->count].name));
	EXPECT_STREQ("libc.so.6", library_of(before, qsort));
	EXPECT_EQ(0, strncmp("libpapi", library_of(after, PAPI_start), 7));
	EXPECT_STREQ("none", library_of(after, library_of));
	EXPECT_EQ(after, PAPI_get_shared_lib_info());
}

TEST(memory_follows_a_mapping)
{
	PAPI_dmem_info_t before, mapped, after;
	void *block;

	ASSERT_EQ(PAPI_EINVAL, PAPI_get_dmem_info(NULL));
	/* Twice, as the first call makes stdio grow the heap. */
	ASSERT_EQ(PAPI_OK, PAPI_get_dmem_info(&before));
	ASSERT_EQ(PAPI_OK, PAPI_get_dmem_info(&before));
	block = mmap(NULL, 16 * MIB, PROT_READ | PROT_WRITE,
		     MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
	ASSERT_EQ(PAPI_OK, PAPI_get_dmem_info(&mapped));
	munmap(block, 16 * MIB);
	ASSERT_EQ(PAPI_OK, PAPI_get_dmem_info(&after));

	EXPECT_EQ(getpagesize(), before.pagesize);
	EXPECT_EQ(before.size + 16 * 1024, mapped.size);
	EXPECT_EQ(before.heap + 16 * 1024, mapped.heap);
	EXPECT_EQ(before.size, after.size);
	EXPECT_EQ(mapped.size, after.peak);
	/* The kernel counts resident pages in batches, so it lags a little. */
	EXPECT_GT(mapped.resident, before.resident + 14 * 1024);
	EXPECT_GT(after.high_water_mark, after.resident + 14 * 1024);
	EXPECT_GT(after.text, 0);
	EXPECT_GT(after.library, after.text);
	EXPECT_GT(after.stack, 0);
}

TEST(device_types_are_filtered)
{
	int modifier = PAPI_DEV_TYPE_ENUM__CPU | PAPI_DEV_TYPE_ENUM__ROCM;
	int ids[4], counts[4], seen = 0;
	void *handle;

	for (int walk = 0; walk < 2; walk++) {
		for (; PAPI_enum_dev_type(modifier, &handle) == PAPI_OK;
		     seen++) {
			ASSERT_LT(seen, 4);
			PAPI_get_dev_type_attr(handle,
					       PAPI_DEV_TYPE_ATTR__INT_PAPI_ID,
					       &ids[seen]);
			PAPI_get_dev_type_attr(handle,
					       PAPI_DEV_TYPE_ATTR__INT_COUNT,
					       &counts[seen]);
		}
	}
	ASSERT_EQ(4, seen);
	EXPECT_EQ(PAPI_DEV_TYPE_ID__CPU, ids[2]);
	EXPECT_EQ(1, counts[2]);
	EXPECT_EQ(PAPI_DEV_TYPE_ID__ROCM, ids[3]);
	EXPECT_EQ(0, counts[3]);
}

static long long attribute(int id, int which)
{
	unsigned int value;
	void *cpu;

	PAPI_enum_dev_type(PAPI_DEV_TYPE_ENUM__FIRST, &cpu);
	return PAPI_get_dev_attr(cpu, id, which, &value) ?: (long long)value;
}

TEST_F(system, cpu_device_agrees_with_the_hardware_info)
{
	const PAPI_hw_info_t *info = PAPI_get_hardware_info();
	const PAPI_mh_cache_info_t *l2 = info->mem_hierarchy.level[1].cache;
	long long cpus = 0, mib = 0;
	struct sysinfo machine;
	const char *name;
	void *cpu;

	ASSERT_EQ(PAPI_OK, PAPI_enum_dev_type(PAPI_DEV_TYPE_ENUM__FIRST, &cpu));
	ASSERT_EQ(PAPI_OK,
		  PAPI_get_dev_attr(cpu, 0, PAPI_DEV_ATTR__CPU_CHAR_NAME,
				    &name));
	EXPECT_STREQ(info->model_string, name);
	EXPECT_EQ(info->cpuid_model,
		  attribute(0, PAPI_DEV_ATTR__CPU_UINT_MODEL));
	EXPECT_EQ(l2->size,
		  attribute(0, PAPI_DEV_ATTR__CPU_UINT_L2U_CACHE_SIZE));
	EXPECT_EQ(l2->associativity,
		  attribute(0, PAPI_DEV_ATTR__CPU_UINT_L2U_CACHE_ASSOC));
	for (int node = 0; node < info->nnodes; node++) {
		cpus += attribute(node, PAPI_DEV_ATTR__CPU_UINT_THR_PER_NUMA);
		mib += attribute(node, PAPI_DEV_ATTR__CPU_UINT_NUMA_MEM_SIZE);
	}
	sysinfo(&machine);
	EXPECT_EQ(info->totalcpus, cpus);
	/* Each node's figure is rounded down. */
	EXPECT_LT(llabs((long long)machine.totalram / MIB - mib), info->nnodes);
	EXPECT_EQ(0, attribute(0, PAPI_DEV_ATTR__CPU_UINT_THR_NUMA_AFFINITY));
}

TEST(device_calls_refuse_nonsense)
{
	int value;

	EXPECT_EQ(PAPI_EINVAL,
		  PAPI_enum_dev_type(PAPI_DEV_TYPE_ENUM__ALL, NULL));
	EXPECT_EQ(PAPI_EINVAL,
		  PAPI_get_dev_type_attr(&value, PAPI_DEV_TYPE_ATTR__INT_COUNT,
					 &value));
	EXPECT_EQ(PAPI_EINVAL,
		  attribute(9999, PAPI_DEV_ATTR__CPU_UINT_THR_PER_NUMA));
	EXPECT_EQ(PAPI_EINVAL,
		  attribute(-1, PAPI_DEV_ATTR__CPU_UINT_THR_NUMA_AFFINITY));
	EXPECT_EQ(PAPI_ENOSUPP,
		  attribute(0, PAPI_DEV_ATTR__CUDA_UINT_WARP_SIZE));
}

TEST(libsdes_hooks_do_nothing_without_a_running_set)
{
	int (*set_timer)(void) =
		dlsym(RTLD_DEFAULT, "papi_sde_set_timer_for_overflow");
	void (*check)(unsigned int, long long) =
		dlsym(RTLD_DEFAULT, "papi_sde_check_overflow_status");

	ASSERT_TRUE(set_timer && check);
	check(0, LLONG_MAX);
	EXPECT_EQ(PAPI_ENOTRUN, set_timer());
	EXPECT_EQ(PAPI_NOT_INITED, PAPI_is_initialized());
}

TEST_HARNESS_MAIN
