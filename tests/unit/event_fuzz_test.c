// SPDX-License-Identifier: GPL-2.0
/*
 * Feeds the parsers good input with a few changes. The sanitizers watch for
 * faults, and whatever is accepted must be fit to count. PMUCTR_SEED gives
 * other inputs.
 */
#include "catalog.h"
#include "events/machine.h"
#include "support.h"

#define NAME_ROUNDS 6000
#define FILE_ROUNDS 2000
#define INPUT_SIZE 2048

static const char *const cpus[] = { "skx", "adl", "zen4", "a76+a53" };

static const char *const names[] = {
	"PAPI_TOT_INS",
	"perf_event:::perf::CYCLES:u=1:k=0",
	"r5301c4:c=2:i=1:e",
	"r11:k",
	"adl_glc::L1D.REPLACEMENT",
	"a53::INST_RETIRED:u",
	"skx::BR_INST_RETIRED:NEAR_CALL:c=0x10",
	"LS_DISPATCH:LD_DISPATCH:STORE_DISPATCH",
	"task-clock",
};

static const char file[] =
	"\xef\xbb\xbf# comment\r\n"
	"CPU,skx,adl,zen4,a76\n"
	"EVENT,A,DERIVED_INFIX,(N0+2.5*N1)/-N2,cycles,instructions,faults\n"
	"EVENT,B,DERIVED_POSTFIX,N0|N1|#|*|-|,A,PAPI_BR_INS,NOTE,\"a, \"\"b\"\"\"\n"
	"PRESET;PAPI_TOT_INS;DERIVED_ADD;A;B;r11:k;LDESC;'text'\n"
	"EVENT\tA\tDERIVED_ADD_PS\tPAPI_TOT_CYC\tA\tB\n";

static const char *const pieces[] = {
	":",
	"::",
	":::",
	".",
	"=",
	",",
	";",
	"\t",
	" ",
	"\"",
	"'",
	"\n",
	"\r",
	"(",
	")",
	"|",
	"-",
	"/",
	"#",
	"N0",
	"N11",
	"0",
	"0x",
	"999999999999999",
	".000000000000001",
	":u",
	":k=0",
	":c=",
	":t",
	"r",
	"PAPI_",
	"%s%n",
	"\xc2",
	"\xc2\xa0",
	"\xff",
	",NOTE,",
	",A",
};

static void insert(char *text, size_t at, const char *piece, size_t length)
{
	size_t size = strlen(text) + 1;

	if (size + length > INPUT_SIZE)
		return;
	memmove(text + at + length, text + at, size - at);
	memcpy(text + at, piece, length);
}

static void mutate(char *text)
{
	size_t length = strlen(text), at = draw(length + 1);
	size_t span = draw(length - at + 1) % 24;
	const char *piece = pieces[draw(ARRAY_SIZE(pieces))];
	char copy[24];

	memcpy(copy, text + at, span);
	switch (draw(5)) {
	case 0:
		memmove(text + at, text + at + span, length - at - span + 1);
		break;
	case 1:
		if (at < length)
			text[at] = (char)draw(256);
		break;
	case 2:
		for (unsigned int times = draw(40); times; times--)
			insert(text, at, copy, span);
		break;
	default:
		insert(text, at, piece, strlen(piece));
	}
}

static void mutant_of(const char *original, char text[INPUT_SIZE])
{
	snprintf(text, INPUT_SIZE, "%s", original);
	for (unsigned int changes = draw(4); changes; changes--)
		mutate(text);
}

static bool is_fit_to_count(const struct pc_event *event)
{
	uint64_t counts[PC_MAX_TERMS], software[PC_SOFTWARE_SOURCES] = { 1 };
	struct pmuctr_event events[PC_MAX_TERMS];
	char formula[64];

	for (int i = 0; i < event->term_count; i++) {
		const struct pc_term *term = &event->terms[i];

		counts[i] = draw(3) ? (uint64_t)draw(1000) << draw(60) : 0;
		for (int kind = 0; kind < PMUCTR_MAX_KINDS; kind++) {
			const struct pmuctr_kind *pmu =
				&pc_machine.pmu.kinds[kind];

			if ((term->kinds >> kind & 1) &&
			    ((pc_term_code(term) & ~pmu->code_mask) ||
			     (term->counters & ~pmu->counters)))
				return false;
		}
	}
	pc_event_value(event, counts, NULL, software);
	pc_event_formula(event, formula, sizeof(formula));
	return event->kinds && *formula &&
	       pc_assign(event->terms, event->term_count, 0, PC_PLACE_IN_ORDER,
			 PMUCTR_EVENT_USER, events) != PC_NO_FIT;
}

/* Returns whether the event can be counted. */
static bool check_code(struct __test_metadata *_metadata, int code)
{
	const struct pc_event *event;
	PAPI_event_info_t info;

	EXPECT_EQ(PAPI_OK, PAPI_get_event_info(code, &info))
	TH_LOG("%s", pmuctr_last_error());
	if (pc_event_resolve(code, &event))
		return false;
	EXPECT_TRUE(is_fit_to_count(event)) TH_LOG("%s", info.symbol);
	return true;
}

TEST(names_are_counted_or_refused)
{
	int counted = 0;

	for (int round = 0; round < NAME_ROUNDS; round++) {
		char name[INPUT_SIZE];
		int code, error;

		if (round % 500 == 0)
			use_cpu(cpus[round / 500 % ARRAY_SIZE(cpus)]);
		mutant_of(names[draw(ARRAY_SIZE(names))], name);
		error = PAPI_event_name_to_code(name, &code);
		if (error) {
			ASSERT_EQ(PAPI_ENOEVNT, error);
			continue;
		}
		counted += check_code(_metadata, code);
		while (!PAPI_enum_event(&code, PAPI_NTV_ENUM_UMASKS))
			check_code(_metadata, code);
	}
	EXPECT_GT(counted, NAME_ROUNDS / 10);
}

TEST(files_are_read_or_refused_by_line)
{
	int accepted = 0;

	for (int round = 0; round < FILE_ROUNDS; round++) {
		char text[INPUT_SIZE];
		int code = PAPI_UE_MASK;

		/* The same processor again forgets only the last file. */
		use_cpu(cpus[round / 250 % ARRAY_SIZE(cpus)]);
		mutant_of(file, text);
		if (load_events(text) == PAPI_OK)
			accepted++;
		else
			ASSERT_TRUE(error_has("/dev/fd/"));
		check_code(_metadata, PAPI_TOT_INS);
		for (int error = PAPI_enum_event(&code, PAPI_ENUM_FIRST);
		     !error; error = PAPI_enum_event(&code, PAPI_ENUM_EVENTS))
			check_code(_metadata, code);
	}
	EXPECT_GT(accepted, FILE_ROUNDS / 10);
	EXPECT_LT(accepted, FILE_ROUNDS);
}

TEST_HARNESS_MAIN
