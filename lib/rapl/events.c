// SPDX-License-Identifier: BSD-3-Clause
/* PAPI's names for energy: QUANTITY[_CNT][:PACKAGEn]. */
#include "rapl/events.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/real.h"
#include "base/text.h"
#include "set/ambient.h"

#define NJ_PER_JOULE 1000000000
#define EVERY_PACKAGE UINT32_MAX

/* Where the register of units has those of power and of time: 2^-n W or s. */
#define POWER_UNIT 0
#define TIME_UNIT 16
#define UNIT_MASK 0xf

/* The texts are arrays, as each pointer would cost a relocation at start-up. */
static const struct quantity {
	char name[20];
	char description[48];
	char units[3];
	uint8_t domain;
	/* A fixed value's field in MSR_PKG_POWER_INFO: Intel's SDM, 15.10.3. */
	uint8_t first_bit, width, unit;
} quantities[] = {
	{ "PACKAGE_ENERGY", "Energy used", "nJ",
	  .domain = PMUCTR_ENERGY_PACKAGE },
	{ "PP0_ENERGY", "Energy used by the cores", "nJ",
	  .domain = PMUCTR_ENERGY_CORES },
	{ "PP1_ENERGY", "Energy used by the graphics", "nJ",
	  .domain = PMUCTR_ENERGY_GRAPHICS },
	{ "DRAM_ENERGY", "Energy used by the memory", "nJ",
	  .domain = PMUCTR_ENERGY_DRAM },
	{ "PSYS_ENERGY", "Energy used by the whole platform", "nJ",
	  .domain = PMUCTR_ENERGY_PLATFORM },
	{ "THERMAL_SPEC", "Power that the cooling must carry off", "W",
	  PMUCTR_ENERGY_PACKAGE, 0, 15, POWER_UNIT },
	{ "MINIMUM_POWER", "Lowest limit of power", "W", PMUCTR_ENERGY_PACKAGE,
	  16, 15, POWER_UNIT },
	{ "MAXIMUM_POWER", "Highest limit of power", "W", PMUCTR_ENERGY_PACKAGE,
	  32, 15, POWER_UNIT },
	{ "MAXIMUM_TIME_WINDOW", "Longest time that a limit of power may span",
	  "s", PMUCTR_ENERGY_PACKAGE, 48, 6, TIME_UNIT },
};

#define QUANTITIES (sizeof(quantities) / sizeof(*quantities))

/* The code of an event's term. Events are listed in the order of @code. */
union meaning {
	struct {
		uint32_t package;
		uint16_t quantity;
		uint16_t raw; /* in the register's own units */
	};
	uint64_t code;
};

PAPI_component_info_t pc_rapl_info = {
	.name = "rapl",
	.short_name = "rapl",
	.description = "Energy of packages, cores and memory",
	.CmpIdx = PC_RAPL_COMPONENT,
	PC_AMBIENT_INFO,
};

static union meaning meaning_of(const struct pc_event *event)
{
	return (union meaning){ .code = event->terms->code };
}

static bool is_of(union meaning meaning, const struct pmuctr_energy *meter)
{
	const struct quantity *quantity = &quantities[meaning.quantity];

	if (meter->domain != quantity->domain ||
	    (quantity->width && !meter->limits))
		return false;
	return meaning.package == meter->package ||
	       (meaning.package == EVERY_PACKAGE && !quantity->width);
}

bool pc_rapl_uses(const struct pc_event *event,
		  const struct pmuctr_energy *meter)
{
	return is_of(meaning_of(event), meter);
}

static const char *reason_for(int error)
{
	switch (-error) {
	case EACCES:
		return "energy can give away secrets, so reading it needs CAP_PERFMON; use sudo, or give the program that capability";
	case ENODEV:
		return "this machine shows no RAPL registers, which Intel has since Sandy Bridge and AMD since Zen; most hypervisors hide them";
	case ENXIO:
		return "energy is read through " PMUCTR_DEVICE
		       ", which cannot be opened; 'pmuctr doctor' says why";
	case ENOTTY:
		return "the module that is loaded is older than this library, and has no energy; load the new one";
	default:
		return NULL;
	}
}

int pc_rapl_fail(int error)
{
	const char *reason = reason_for(error);

	return reason ? pc_fail_because(PAPI_ECMP_DISABLED, "%s", reason) :
			pc_driver_fail(error);
}

/* Describes meter @index. Past the last it gives ENOENT. */
static int meter_at(unsigned int index, struct pmuctr_energy *meter)
{
	*meter = (struct pmuctr_energy){ .meter = index };
	return pc_driver_describe_meter(meter);
}

/* Finds the least meaning from @least on, and counts them; else an errno. */
static int survey(uint64_t least, union meaning *first)
{
	struct pmuctr_energy meter;
	int error, count = 0;

	first->code = UINT64_MAX;
	for (unsigned int i = 0; !(error = meter_at(i, &meter)); i++) {
		for (unsigned int n = 0; n < 2 * QUANTITIES; n++) {
			union meaning each = { { meter.package, n / 2,
						 n % 2 } };

			if (!is_of(each, &meter) || each.code < least)
				continue;
			count++;
			if (each.code < first->code)
				*first = each;
		}
	}
	return error == -ENOENT ? count : error;
}

void pc_rapl_refresh(void)
{
	union meaning first;
	int count = survey(0, &first);

	if (count >= 0)
		pc_ambient_publish(&pc_rapl_info, count, PAPI_OK, "");
	else
		pc_ambient_publish(&pc_rapl_info, 0,
				   count == -EACCES ? PAPI_EPERM : PAPI_ENOSUPP,
				   reason_for(count) ?:
						       strerrordesc_np(-count));
}

static int enter(union meaning meaning, int *event)
{
	char name[PAPI_MAX_STR_LEN];
	struct pc_text text = pc_text_start(name, sizeof(name));

	pc_text_add(&text, "rapl:::%s%s", quantities[meaning.quantity].name,
		    meaning.raw ? "_CNT" : "");
	if (meaning.package != EVERY_PACKAGE)
		pc_text_add(&text, ":PACKAGE%u", meaning.package);
	return pc_events_enter(PC_RAPL_COMPONENT, name, meaning.code, event);
}

/* The sums over all packages are left out, as programs add up what is listed. */
int pc_rapl_next(const struct pc_event *after, int *event)
{
	union meaning next;

	if (survey(after ? after->terms->code + 1 : 0, &next) <= 0)
		return PAPI_EINVAL;
	return enter(next, event);
}

static bool parse(const char *name, union meaning *meaning)
{
	const char *rest = NULL, *after;
	unsigned long package;
	char *end;

	*meaning = (union meaning){ .package = EVERY_PACKAGE };
	for (unsigned int i = 0; !rest && i < QUANTITIES; i++) {
		rest = pc_name_after(name, quantities[i].name);
		meaning->quantity = i;
	}
	if (!rest)
		return false;
	after = pc_name_after(rest, "_CNT");
	meaning->raw = after != NULL;
	rest = after ?: rest;
	if (!*rest)
		return true;
	rest = pc_name_after(rest, ":PACKAGE");
	if (!rest || *rest < '0' || *rest > '9')
		return false;
	package = strtoul(rest, &end, 10);
	meaning->package = package;
	return !*end && package < EVERY_PACKAGE;
}

int pc_rapl_find(const char *name, bool prefixed, int *event)
{
	struct pmuctr_energy meter;
	union meaning meaning;
	int error;

	if (!parse(name, &meaning))
		return prefixed ?
			       pc_fail_because(
				       PAPI_ENOEVNT,
				       "no event is called rapl:::%s; those of energy look like rapl:::PACKAGE_ENERGY:PACKAGE0, and papi_native_avail lists them",
				       name) :
			       PC_NOT_MINE;
	for (unsigned int i = 0; !(error = meter_at(i, &meter)); i++)
		if (is_of(meaning, &meter))
			return enter(meaning, event);
	if (error != -ENOENT)
		return pc_rapl_fail(error);
	return pc_fail_because(
		PAPI_ENOEVNT,
		"rapl:::%s is not available: this machine has no such register; papi_native_avail -i rapl lists those that it has",
		name);
}

unsigned int pc_rapl_nature(const struct pc_event *event)
{
	union meaning meaning = meaning_of(event);

	if (!quantities[meaning.quantity].width)
		return 0;
	return PC_INSTANT | (meaning.raw ? 0 : PC_REAL);
}

void pc_rapl_event_info(const struct pc_event *event, PAPI_event_info_t *info)
{
	union meaning meaning = meaning_of(event);
	const struct quantity *quantity = &quantities[meaning.quantity];
	struct pc_text text =
		pc_text_start(info->long_descr, sizeof(info->long_descr));

	memcpy(info->short_descr, quantity->description,
	       sizeof(quantity->description));
	pc_text_add(&text, "%s", quantity->description);
	if (meaning.package == EVERY_PACKAGE)
		pc_text_add(&text, ", for all packages");
	else
		pc_text_add(&text, ", for package %u", meaning.package);
	if (meaning.raw)
		pc_text_add(&text, ", in the register's own units");
	else
		memcpy(info->units, quantity->units, sizeof(quantity->units));
	info->location = PAPI_LOCATION_PACKAGE;
}

bool pc_rapl_value(const struct pc_event *event,
		   const struct pmuctr_energy *meter, uint64_t units,
		   long long *value)
{
	union meaning meaning = meaning_of(event);
	const struct quantity *quantity = &quantities[meaning.quantity];
	unsigned __int128 exact = units;

	if (quantity->width) {
		int per_unit = 1
			       << (meter->units >> quantity->unit & UNIT_MASK);

		*value = (long long)(meter->limits >> quantity->first_bit &
				     ((1U << quantity->width) - 1));
		if (!meaning.raw)
			*value = pc_bits_of((double)*value / per_unit);
		return true;
	}
	if (!meaning.raw)
		exact = exact * NJ_PER_JOULE >> meter->shift;
	*value = exact > LLONG_MAX ? LLONG_MAX : (long long)exact;
	return exact <= LLONG_MAX;
}
