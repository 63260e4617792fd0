/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Software-defined events: a library offers its own counts to programs that use
 * PAPI. Link with -lsde. This is PAPI's interface; see papi_sde_init(3).
 */
#ifndef PAPI_SDE_LIB_H
#define PAPI_SDE_LIB_H

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#define PAPI_SDE_VERSION_NUMBER(major, minor) ((major) << 16 | (minor))
#define PAPI_SDE_VERSION PAPI_SDE_VERSION_NUMBER(1, 0)

/* A mode is one of the first two, with one of the next two. */
#define PAPI_SDE_RO 0x00
#define PAPI_SDE_RW 0x01
#define PAPI_SDE_DELTA 0x00
#define PAPI_SDE_INSTANT 0x10

/* Types. PAPI reads both of the last two as the bits of a double. */
#define PAPI_SDE_long_long 0x0
#define PAPI_SDE_int 0x1
#define PAPI_SDE_double 0x2
#define PAPI_SDE_float 0x3

/* What a group makes of its members. */
#define PAPI_SDE_SUM 0x0
#define PAPI_SDE_MAX 0x1
#define PAPI_SDE_MIN 0x2

/* Results, with the values of their namesakes in papi.h. */
#define SDE_OK 0
#define SDE_EINVAL (-1)
#define SDE_ENOMEM (-2)
#define SDE_ECMP (-4)
#define SDE_ENOEVNT (-7)

/* Other names, for the functions and for the members of their table. */
#define register_fp_counter register_counter_cb
#define destroy_counter unregister_counter
#define destroy_counting_set unregister_counter
#define papi_sde_register_fp_counter papi_sde_register_counter_cb
#define papi_sde_destroy_counter papi_sde_unregister_counter
#define papi_sde_destroy_counting_set papi_sde_unregister_counter

/* For a value that PAPI_read() has given. */
#define GET_FLOAT_SDE(value) (*(float *)&(value))
#define GET_DOUBLE_SDE(value) (*(double *)&(value))
#define GET_SDE_RECORDER_ADDRESS(value, type) ((type *)(value))

#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif

/* Whether the environment has PAPI_VERBOSE, and SDE in PAPI_DEBUG. */
extern int _sde_be_verbose;
extern int _sde_debug;

#define SDEDBG(...)                                   \
	{                                             \
		if (_sde_debug)                       \
			fprintf(stderr, __VA_ARGS__); \
	}

__attribute__((format(printf, 1, 2))) static inline void
SDE_ERROR(const char *format, ...)
{
	va_list arguments;

	if (!_sde_be_verbose)
		return;
	fputs("PAPI SDE Error: ", stderr);
	va_start(arguments, format);
	vfprintf(stderr, format, arguments);
	va_end(arguments);
	fputc('\n', stderr);
}

/* A counting set is read as a list. Free each object, and its @ptr. */
typedef struct cset_list_object_s cset_list_object_t;
struct cset_list_object_s {
	uint32_t count;
	uint32_t type_id;
	size_t type_size;
	void *ptr;
	cset_list_object_t *next;
};

typedef long long (*papi_sde_fptr_t)(void *argument);
typedef int (*papi_sde_cmpr_fptr_t)(void *argument);
typedef void *papi_handle_t;

papi_handle_t papi_sde_init(const char *library);
int papi_sde_shutdown(papi_handle_t library);
int papi_sde_register_counter(papi_handle_t library, const char *name, int mode,
			      int type, void *variable);
int papi_sde_register_counter_cb(papi_handle_t library, const char *name,
				 int mode, int type, papi_sde_fptr_t callback,
				 void *argument);
int papi_sde_unregister_counter(papi_handle_t library, const char *name);
int papi_sde_describe_counter(papi_handle_t library, const char *name,
			      const char *description);
int papi_sde_add_counter_to_group(papi_handle_t library, const char *name,
				  const char *group, uint32_t operation);
void *papi_sde_get_counter_handle(papi_handle_t library, const char *name);

int papi_sde_create_counter(papi_handle_t library, const char *name, int mode,
			    void **counter);
int papi_sde_inc_counter(void *counter, long long increment);
int papi_sde_reset_counter(void *counter);

int papi_sde_create_recorder(papi_handle_t library, const char *name,
			     size_t size,
			     int (*compare)(const void *a, const void *b),
			     void **recorder);
int papi_sde_record(void *recorder, size_t size, const void *value);
int papi_sde_reset_recorder(void *recorder);
int papi_sde_compare_long_long(const void *a, const void *b);
int papi_sde_compare_int(const void *a, const void *b);
int papi_sde_compare_double(const void *a, const void *b);
int papi_sde_compare_float(const void *a, const void *b);

int papi_sde_create_counting_set(papi_handle_t library, const char *name,
				 void **set);
int papi_sde_counting_set_insert(void *set, size_t size, size_t key_size,
				 const void *element, uint32_t type_id);
int papi_sde_counting_set_remove(void *set, size_t key_size,
				 const void *element, uint32_t type_id);

#define PAPI_SDE_MEMBER_(name) __typeof__(&papi_sde_##name) name
typedef struct papi_sde_fptr_struct_s {
	PAPI_SDE_MEMBER_(init);
	PAPI_SDE_MEMBER_(shutdown);
	PAPI_SDE_MEMBER_(register_counter);
	PAPI_SDE_MEMBER_(register_counter_cb);
	PAPI_SDE_MEMBER_(unregister_counter);
	PAPI_SDE_MEMBER_(describe_counter);
	PAPI_SDE_MEMBER_(add_counter_to_group);
	PAPI_SDE_MEMBER_(create_counter);
	PAPI_SDE_MEMBER_(inc_counter);
	PAPI_SDE_MEMBER_(create_recorder);
	PAPI_SDE_MEMBER_(create_counting_set);
	PAPI_SDE_MEMBER_(counting_set_insert);
	PAPI_SDE_MEMBER_(counting_set_remove);
	PAPI_SDE_MEMBER_(record);
	PAPI_SDE_MEMBER_(reset_recorder);
	PAPI_SDE_MEMBER_(reset_counter);
	PAPI_SDE_MEMBER_(get_counter_handle);
} papi_sde_fptr_struct_t;
#undef PAPI_SDE_MEMBER_

#define POPULATE_SDE_FPTR_STRUCT(table)                                       \
	do {                                                                  \
		(table).init = papi_sde_init;                                 \
		(table).shutdown = papi_sde_shutdown;                         \
		(table).register_counter = papi_sde_register_counter;         \
		(table).register_counter_cb = papi_sde_register_counter_cb;   \
		(table).unregister_counter = papi_sde_unregister_counter;     \
		(table).describe_counter = papi_sde_describe_counter;         \
		(table).add_counter_to_group = papi_sde_add_counter_to_group; \
		(table).create_counter = papi_sde_create_counter;             \
		(table).inc_counter = papi_sde_inc_counter;                   \
		(table).create_recorder = papi_sde_create_recorder;           \
		(table).create_counting_set = papi_sde_create_counting_set;   \
		(table).counting_set_insert = papi_sde_counting_set_insert;   \
		(table).counting_set_remove = papi_sde_counting_set_remove;   \
		(table).record = papi_sde_record;                             \
		(table).reset_recorder = papi_sde_reset_recorder;             \
		(table).reset_counter = papi_sde_reset_counter;               \
		(table).get_counter_handle = papi_sde_get_counter_handle;     \
	} while (0)

/* An instrumented library defines this, for papi_native_avail -sde. */
papi_handle_t papi_sde_hook_list_events(papi_sde_fptr_struct_t *table);

#ifdef __cplusplus
}
#endif
#pragma GCC visibility pop

#endif
