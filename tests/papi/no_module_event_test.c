// SPDX-License-Identifier: GPL-2.0
/* Without the module, presets keep their names and none is offered. */
#include "sets.h"
#include "support.h"

TEST(events_are_described_but_not_offered)
{
	PAPI_event_info_t info;
	const char *reason;
	int code;

	ASSERT_EQ(PAPI_VER_CURRENT, PAPI_library_init(PAPI_VER_CURRENT));
	reason = PAPI_get_component_info(0)->disabled_reason;
	ASSERT_STRNE("", reason);
	ASSERT_EQ(PAPI_OK, PAPI_event_name_to_code("PAPI_TOT_INS", &code));
	ASSERT_EQ(PAPI_OK, PAPI_get_event_info(code, &info));
	EXPECT_EQ(0, info.count);
	EXPECT_STRNE("", info.long_descr);
	EXPECT_REFUSAL(PAPI_ENOEVNT, reason, PAPI_query_event(code));
	EXPECT_REFUSAL(PAPI_ECMP_DISABLED, reason,
		       PAPI_event_name_to_code("cycles", &code));
	code = PAPI_NATIVE_MASK;
	EXPECT_EQ(PAPI_EINVAL, PAPI_enum_event(&code, PAPI_ENUM_FIRST));
}

TEST_HARNESS_MAIN
