// SPDX-License-Identifier: GPL-2.0
/* Events with a second register: their names, and who gets which register. */
#include "catalog.h"
#include "events/machine.h"
#include "support.h"

#define LOADS "r1b7:offcore_rsp=0x10001"
#define STORES "r1bb:offcore_rsp=0x10002"
#define FETCHES "r1b7:offcore_rsp=0x10004"
#define REGISTER(n) (1ULL << (PMUCTR_SECOND + (n)))

static struct pmuctr_event placed[4];

#define FIT(taken, ...) fit(taken, (const char *const[]){ __VA_ARGS__, NULL })

static bool fit(uint64_t taken, const char *const *names)
{
	struct pc_term terms[4];
	unsigned int count = 0;

	for (; names[count]; count++)
		terms[count] = *event_named(names[count])->terms;
	return pc_assign(terms, count, taken, PC_PLACE_IN_ORDER,
			 PMUCTR_EVENT_USER, placed) != PC_NO_FIT;
}

TEST(every_spelling_is_one_term)
{
	static const char *const names[] = {
		"r1bb:offcore_rsp=65537",
		"offcore_response.demand_data_rd.any_response",
		"OFFCORE_RESPONSE_0:DMND_DATA_RD:ANY_RESPONSE",
		"OFFCORE_RESPONSE_1:DMND_DATA_RD:ANY_RESPONSE",
		"OFFCORE_RESPONSE_1:offcore_rsp=0x10001",
	};

	REQUIRE_X86_TABLES();
	use_cpu("skx");
	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		ASSERT_NE(NULL, event_named(names[i]))
		TH_LOG("%s", pmuctr_last_error());
		EXPECT_TRUE(pc_term_equal(event_named(LOADS)->terms,
					  event_named(names[i])->terms));
	}
	EXPECT_STREQ("r01b7:offcore_rsp=0x10001", formula_of(LOADS));
	EXPECT_EQ(0x11,
		  pc_term_second(
			  event_named("FRONTEND_RETIRED:DSB_MISS")->terms));
}

static int is_like_loads(const char *name)
{
	return pmuctr_events_alike(event_named(LOADS)->code,
				   event_named(name)->code);
}

TEST(events_of_one_value_are_alike_only_with_one_select)
{
	use_cpu("skx");
	EXPECT_EQ(1, is_like_loads("r1bb:offcore_rsp=65537"));
	EXPECT_EQ(0, is_like_loads(LOADS ":c=1"));
	EXPECT_EQ(0, is_like_loads(FETCHES));
}

TEST(a_wrong_value_is_refused_with_its_cause)
{
	use_cpu("skx");
	EXPECT_TRUE(is_refused("r1b7", "needs a value"));
	EXPECT_TRUE(is_refused("r1b7:offcore_rsp=0x1000", "does not take"));
	EXPECT_TRUE(is_refused("r1b7:offcore_rsp=0", "other than 0"));
	EXPECT_TRUE(is_refused("r1b7:offcore_rsp=1:frontend=1", "two values"));
	EXPECT_TRUE(is_refused("rc0:offcore_rsp=1", "no second register"));
	EXPECT_TRUE(is_refused("PAPI_TOT_INS:offcore_rsp=1", "native event"));
	EXPECT_TRUE(is_refused("r1cd:offcore_rsp=1", "load latency"));
	use_cpu("n1");
	EXPECT_TRUE(is_refused("r8:offcore_rsp=1", "no second register"));
}

TEST(two_values_fit_and_a_third_does_not)
{
	use_cpu("skx");
	ASSERT_TRUE(FIT(0, STORES, LOADS, STORES ":k:c=1"));
	EXPECT_EQ(0x1b7, placed[0].select);
	EXPECT_EQ(0x10002, placed[0].code);
	EXPECT_EQ(0x1bb, placed[1].select);
	EXPECT_EQ(0x10001b7, placed[2].select);
	EXPECT_EQ(7 | REGISTER(0) | REGISTER(1), pc_counters_used(placed, 3));
	EXPECT_FALSE(FIT(0, LOADS, STORES, FETCHES));
	EXPECT_TRUE(FIT(0, LOADS, STORES, "r1c6:frontend=0x11"));
	EXPECT_FALSE(FIT(0, "r1c6:frontend=0x12", "r1c6:frontend=0x11"));
}

TEST(a_register_that_another_holds_is_avoided)
{
	use_cpu("skx");
	ASSERT_TRUE(FIT(REGISTER(0), LOADS));
	EXPECT_EQ(0x1bb, placed[0].select);
	EXPECT_FALSE(FIT(REGISTER(0), LOADS, STORES));
}

/* Only Crestmont's first register can count a request's cycles, by bit 63. */
TEST(a_value_that_only_one_register_takes_gets_it)
{
	use_cpu("srf");
	ASSERT_TRUE(FIT(0, LOADS, "r2b7:offcore_rsp=0x8000000000000001"));
	EXPECT_EQ(0x2b7, placed[0].select);
	EXPECT_EQ(0x1b7, placed[1].select);
}

TEST(each_kind_of_core_has_its_own_registers)
{
	use_cpu("adl");
	ASSERT_TRUE(FIT(
		0, "adl_glc::r12a:offcore_rsp=1", "adl_grt::r1b7:offcore_rsp=2",
		"adl_glc::r12a:offcore_rsp=4", "adl_grt::r1b7:offcore_rsp=8"));
	EXPECT_EQ(0x12b, placed[2].select);
	EXPECT_EQ(0x2b7, placed[3].select);
}

TEST(without_the_registers_bandwidth_takes_another_way)
{
	struct pc_machine guest;

	use_cpu("skx");
	EXPECT_NE(NULL, strstr(formula_of("perf::memory-read-bytes"), "OCR:"));
	guest = pc_machine;
	guest.pmu.kinds[0].events[1] = 0;
	pc_machine_choose(&guest);
	EXPECT_STREQ("LONGEST_LAT_CACHE:MISS * 64",
		     formula_of("perf::memory-read-bytes"));
	EXPECT_TRUE(is_refused("PAPI_CA_ITV", "hypervisors"));
}

TEST_HARNESS_MAIN
