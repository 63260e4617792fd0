// SPDX-License-Identifier: GPL-2.0
/* Prints all that PAPI shows of library.c, for Debian's libraries and ours. */
#include <papi.h>
#include <stdlib.h>
#include <string.h>

#include "library.h"

#define OK(call) ((call) < 0 ? (puts("failed: " #call), exit(1)) : (void)0)

enum {
	REAL = 1,
	RECORD,
	RECORDS,
	ELEMENTS
};

static const struct {
	const char *name;
	int form;
} events[] = {
	{ "created", 0 },
	{ "steps", 0 },
	{ "low", 0 },
	{ "narrow", 0 },
	{ "seconds", REAL },
	{ "load", REAL },
	{ "limit", 0 },
	{ "twice", 0 },
	{ "sum", 0 },
	{ "most", 0 },
	{ "level", 0 },
	{ "series:CNT", 0 },
	{ "series", RECORDS },
	{ "series:MIN", RECORD },
	{ "series:Q1", RECORD },
	{ "series:MED", RECORD },
	{ "series:Q3", RECORD },
	{ "series:MAX", RECORD },
	{ "blocks", ELEMENTS },
	{ "never", 0 },
};

#define EVENTS (sizeof(events) / sizeof(*events))

static void print_elements(cset_list_object_t *list)
{
	unsigned int counts[3] = { 0 };
	long long sizes[3] = { 0 };

	for (cset_list_object_t *next; list; list = next) {
		const struct demo_block *block = list->ptr;

		counts[block->key] += list->count;
		sizes[block->key] += block->size;
		next = list->next;
		free(list->ptr);
		free(list);
	}
	for (int i = 0; i < 3; i++)
		printf("%ux%lld,", counts[i], sizes[i]);
}

static void print(const char *label, long long *values)
{
	printf("%s:", label);
	for (size_t i = 0; i < EVENTS; i++) {
		long long *records = (long long *)values[i];
		double real;

		memcpy(&real, &values[i], sizeof(real));
		printf(" %s=", events[i].name);
		if (!events[i].form)
			printf("%lld", values[i]);
		if (events[i].form == REAL)
			printf("%g", real);
		if (events[i].form == RECORD && records)
			printf("%lld", *records);
		for (int n = 0; events[i].form == RECORDS && n < values[i - 1];
		     n++)
			printf("%lld,", records[n]);
		if (events[i].form == ELEMENTS)
			print_elements((void *)records);
	}
	putchar('\n');
}

static int set_of(const char *name)
{
	int set = PAPI_NULL;

	OK(PAPI_create_eventset(&set));
	if (name)
		OK(PAPI_add_named_event(set, name));
	return set;
}

static void read_everything(void)
{
	long long values[EVENTS];
	int set = set_of(NULL);
	char name[64];

	for (size_t i = 0; i < EVENTS; i++) {
		snprintf(name, sizeof(name), "sde:::Demo::%s", events[i].name);
		OK(PAPI_add_named_event(set, name));
	}
	demo_step(1);
	OK(PAPI_start(set));
	for (int n = 2; n <= 12; n++) {
		demo_step(n);
		if (n == 8)
			OK(PAPI_reset(set));
		if (n == 10)
			demo_reset();
		OK(PAPI_read(set, values));
		print("read", values);
	}
	OK(PAPI_stop(set, values));
	print("stop", values);
}

static void on_overflow(int set, void *address, long long vector, void *context)
{
	long long value;

	OK(PAPI_read(set, &value));
	printf("overflow: %lld %llx %d\n", value, vector, address && context);
}

/* The set is made and started before the library has registered anything. */
static void overflow(void)
{
	int set = set_of("sde:::Demo::created"), code;
	long long value;

	OK(PAPI_start(set));
	OK(PAPI_read(set, &value));
	printf("early: %lld\n", value);
	demo_register();
	OK(PAPI_stop(set, &value));
	OK(PAPI_event_name_to_code("sde:::Demo::created", &code));
	OK(PAPI_overflow(set, code, 10, PAPI_OVERFLOW_HARDWARE, on_overflow));
	OK(PAPI_start(set));
	for (int n = 1; n <= 7; n++)
		demo_step(n == 6 ? 33 : n);
	OK(PAPI_stop(set, &value));
	OK(PAPI_overflow(set, code, 0, PAPI_OVERFLOW_HARDWARE, on_overflow));
}

static void write_limit(void)
{
	int set = set_of("sde:::Demo::limit");
	long long value = 42;

	OK(PAPI_start(set));
	OK(PAPI_write(set, &value));
	OK(PAPI_stop(set, &value));
	printf("written: %lld %lld\n", value, demo_limit());
}

static void list(void)
{
	int component = PAPI_get_component_index("sde");
	int code = PAPI_NATIVE_MASK, step = PAPI_ENUM_FIRST;
	PAPI_event_info_t info;

	for (; !PAPI_enum_cmp_event(&code, step, component);
	     step = PAPI_ENUM_EVENTS) {
		OK(PAPI_get_event_info(code, &info));
		printf("listed: %s, %s\n", info.symbol, info.long_descr);
	}
}

int main(void)
{
	if (PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT)
		return 1;
	overflow();
	list();
	write_limit();
	read_everything();
	/* Debian's papi_sde_shutdown() would crash here, freeing bad memory. */
	return 0;
}
