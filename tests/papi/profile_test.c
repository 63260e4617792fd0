// SPDX-License-Identifier: GPL-2.0
/* Profiles of this position-independent program, and of a shared library. */
#include <dlfcn.h>
#include <link.h>
#include <math.h>
#include <pmuctr.h>
#include <wchar.h>

#include "sampling.h"
#include "support.h"

/* A prime, so that the samples do not keep step with the loops. */
#define THRESHOLD 50021
#define QUARTER 15000000
#define SAMPLES (4.0 * QUARTER / THRESHOLD)

struct profile {
	PAPI_sprofil_t region;
	unsigned int width;
};

static struct profile make_profile(const PAPI_address_map_t *map,
				   unsigned int scale, unsigned int width)
{
	size_t length = (char *)map->text_end - (char *)map->text_start;
	unsigned int size = (length * scale / 0x20000 + 1) * width;

	return (struct profile){
		{ calloc(1, size), size, map->text_start, scale }, width
	};
}

static const PAPI_address_map_t *own_text(void)
{
	return &PAPI_get_executable_info()->address_info;
}

static uint64_t bucket(const struct profile *profile, size_t index)
{
	uint64_t value = 0;

	/* Both architectures are little-endian. */
	memcpy(&value, (char *)profile->region.pr_base + index * profile->width,
	       profile->width);
	return value;
}

static size_t index_of(const struct profile *profile, const void *address)
{
	return ((uintptr_t)address - (uintptr_t)profile->region.pr_off) *
	       profile->region.pr_scale / 0x20000;
}

static uint64_t between(const struct profile *profile, const void *start,
			const char *end)
{
	uint64_t sum = 0;

	for (size_t i = index_of(profile, start);
	     i <= index_of(profile, end - 1); i++)
		sum += bucket(profile, i);
	return sum;
}

static uint64_t in_all(const struct profile *profile)
{
	uint64_t sum = 0;

	for (size_t i = 0; i < profile->region.pr_size / profile->width; i++)
		sum += bucket(profile, i);
	return sum;
}

static int start_profile(int set, struct profile *profile, int code, int flags)
{
	const PAPI_sprofil_t *region = &profile->region;

	return PAPI_profil(region->pr_base, region->pr_size, region->pr_off, region->pr_scale, set, code, THRESHOLD, flags) ?:
		       PAPI_start(set);
}

static void run_three_to_one(void)
{
	for (int i = 0; i < 3; i++) {
		workload_spin(QUARTER / SPIN_INSTRUCTIONS);
		workload_spin_twin(QUARTER / SPIN_INSTRUCTIONS / 3);
	}
}

FIXTURE(shape){};

FIXTURE_VARIANT(shape)
{
	int code;
	unsigned int scale;
	unsigned int width;
	int flags;
};

FIXTURE_VARIANT_ADD(shape, posix){ PAPI_TOT_INS, 65536, 2, PAPI_PROFIL_POSIX };
FIXTURE_VARIANT_ADD(shape, cycles_32){ PAPI_TOT_CYC, 131072, 4,
				       PAPI_PROFIL_BUCKET_32 };
FIXTURE_VARIANT_ADD(shape, weighted_64){
	PAPI_TOT_INS, 32768, 8, PAPI_PROFIL_BUCKET_64 | PAPI_PROFIL_WEIGHTED
};
FIXTURE_VARIANT_ADD(shape, compress_32){
	PAPI_TOT_INS, 65535, 4, PAPI_PROFIL_BUCKET_32 | PAPI_PROFIL_COMPRESS
};

FIXTURE_SETUP(shape)
{
}

FIXTURE_TEARDOWN(shape)
{
}

TEST_F(shape, two_functions_that_run_three_to_one_profile_so)
{
	int set = set_with_event(variant->code);
	struct profile profile =
		make_profile(own_text(), variant->scale, variant->width);
	uint64_t first, second;
	long long total;
	int state;

	ASSERT_EQ(PAPI_OK,
		  start_profile(set, &profile, variant->code, variant->flags));
	run_three_to_one();
	ASSERT_EQ(PAPI_OK, PAPI_stop(set, &total));
	first = between(&profile, workload_spin, workload_spin_end);
	second = between(&profile, workload_spin_twin, workload_spin_twin_end);
	TH_LOG("%.4f to 1", (double)first / second);
	EXPECT_TRUE(fabs((double)first / second / 3 - 1) < 0.02);
	/* One sample may fall in each call or return between the loops. */
	EXPECT_LE(in_all(&profile) - first - second, 6);
	EXPECT_LE(llabs((long long)in_all(&profile) - total / THRESHOLD), 2);
	ASSERT_EQ(PAPI_OK, PAPI_state(set, &state));
	EXPECT_EQ(PAPI_STOPPED | PAPI_OVERFLOWING | PAPI_PROFILING, state);
}

TEST(random_keeps_three_quarters)
{
	int set = set_with_event(PAPI_TOT_INS);
	struct profile profile = make_profile(own_text(), 65536, 2);

	ASSERT_EQ(PAPI_OK, start_profile(set, &profile, PAPI_TOT_INS,
					 PAPI_PROFIL_RANDOM));
	run_three_to_one();
	ASSERT_EQ(PAPI_OK, PAPI_stop(set, NULL));
	/* Six standard deviations of the binomial. */
	EXPECT_TRUE(fabs(in_all(&profile) - SAMPLES * 0.75) <
		    6 * sqrt(SAMPLES * 0.75 * 0.25));
}

TEST(a_polled_profile_weighs_each_tick_by_its_thresholds)
{
	int set = set_with_event(PAPI_TOT_INS);
	struct profile profile = make_profile(own_text(), 65536, 2);
	long long delivered, lost;

	ASSERT_EQ(PAPI_OK,
		  start_profile(set, &profile, PAPI_TOT_INS,
				PAPI_PROFIL_FORCE_SW | PAPI_PROFIL_WEIGHTED));
	do {
		spin_instructions(QUARTER);
		pmuctr_overflow_counts(set, PAPI_TOT_INS, &delivered, &lost);
	} while (delivered < 4);
	ASSERT_EQ(PAPI_OK, PAPI_stop(set, NULL));
	EXPECT_GT(lost, delivered);
	EXPECT_GE(in_all(&profile), delivered + lost);
	pmuctr_overflow_counts(set, PAPI_TOT_INS, &delivered, &lost);
	/* What follows the last tick has no sample to stand for it. */
	EXPECT_LE(in_all(&profile), delivered + lost);
	EXPECT_GT(between(&profile, workload_spin, workload_spin_end),
		  in_all(&profile) / 2);
}

TEST(the_buffer_is_added_to_until_threshold_zero)
{
	int set = set_with_event(PAPI_TOT_INS);
	uint16_t everything = 1000;

	for (int run = 0; run < 3; run++) {
		ASSERT_EQ(PAPI_OK, PAPI_profil(&everything, 2, NULL, 2, set,
					       PAPI_TOT_INS,
					       run < 2 ? THRESHOLD : 0, 0));
		ASSERT_EQ(PAPI_OK, PAPI_start(set));
		spin_instructions(10 * THRESHOLD + THRESHOLD / 4);
		ASSERT_EQ(PAPI_OK, PAPI_stop(set, NULL));
	}
	EXPECT_EQ(1020, everything);
}

static const PAPI_address_map_t *library_of(const void *address)
{
	const PAPI_shlib_info_t *libraries = PAPI_get_shared_lib_info();

	for (int i = 0; i < libraries->count; i++) {
		const PAPI_address_map_t *map = &libraries->map[i];

		if (address >= map->text_start && address < map->text_end)
			return map;
	}
	return NULL;
}

TEST(regions_divide_the_program_from_a_shared_library)
{
	static wchar_t text[100000];
	size_t (*span)(const wchar_t *, const wchar_t *) =
		dlsym(RTLD_NEXT, "wcsspn");
	int set = set_with_event(PAPI_TOT_INS);
	struct profile own = make_profile(own_text(), 65536, 2), libc;
	long long before, total;
	uint16_t elsewhere = 0;
	PAPI_sprofil_t regions[3];
	ElfW(Sym) * symbol;
	Dl_info info;

	ASSERT_NE(0, dladdr1(span, &info, (void **)&symbol, RTLD_DL_SYMENT));
	ASSERT_NE(NULL, library_of(span));
	libc = make_profile(library_of(span), 65536, 2);
	regions[0] = libc.region;
	regions[1] = (PAPI_sprofil_t){ &elsewhere, 2, NULL, 2 };
	regions[2] = own.region;
	wmemset(text, L'a', ARRAY_SIZE(text) - 1);

	ASSERT_EQ(PAPI_OK,
		  PAPI_sprofil(regions, 3, set, PAPI_TOT_INS, THRESHOLD, 0));
	ASSERT_EQ(PAPI_OK, PAPI_start(set));
	for (int i = 0; i < 10; i++)
		span(text, L"a");
	ASSERT_EQ(PAPI_OK, PAPI_read(set, &before));
	spin_instructions(QUARTER / 3);
	ASSERT_EQ(PAPI_OK, PAPI_stop(set, &total));

	/* A sample may fall on either side of each change of region. */
	EXPECT_LE(llabs((long long)between(&libc, span,
					   (char *)span + symbol->st_size) -
			before / THRESHOLD),
		  2);
	EXPECT_LE(llabs((long long)between(&own, workload_spin,
					   workload_spin_end) -
			(total - before) / THRESHOLD),
		  2);
	EXPECT_LE(elsewhere, 2);
}

TEST_HARNESS_MAIN
