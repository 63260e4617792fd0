// SPDX-License-Identifier: BSD-3-Clause
/* The subroutines that papi_sde.f90 declares. Each ends with its result. */
#include <sde_lib.h>

#include "fortran/arguments.h"

typedef int (*comparison_t)(const void *a, const void *b);

/* NOLINTBEGIN(bugprone-macro-parentheses): @other is a declarator */
#define ALIAS(name, other)            \
	extern __typeof__(name) other \
		__attribute__((alias(#name), visibility("default")))
/* NOLINTEND(bugprone-macro-parentheses) */

/* Compilers add no underscore to a name, or one, or two. */
#define SUBROUTINE(name, ...)              \
	static void name(__VA_ARGS__);     \
	ALIAS(name, papif_sde_##name);     \
	ALIAS(name, papif_sde_##name##_);  \
	ALIAS(name, papif_sde_##name##__); \
	static void name(__VA_ARGS__)

#define TEXT(name) PC_FROM_FORTRAN(name, name##_length)

SUBROUTINE(init, const char *name, void **library, int *check, int name_length)
{
	*library = papi_sde_init(TEXT(name));
	*check = *library ? SDE_OK : SDE_EINVAL;
}

SUBROUTINE(shutdown, void *const *library, int *check)
{
	*check = papi_sde_shutdown(*library);
}

SUBROUTINE(register_counter, void *const *library, const char *name,
	   const int *mode, const int *type, void *const *variable, int *check,
	   int name_length)
{
	*check = papi_sde_register_counter(*library, TEXT(name), *mode, *type,
					   *variable);
}

SUBROUTINE(register_counter_cb, void *const *library, const char *name,
	   const int *mode, const int *type, const papi_sde_fptr_t *callback,
	   void *const *argument, int *check, int name_length)
{
	*check = papi_sde_register_counter_cb(*library, TEXT(name), *mode,
					      *type, *callback, *argument);
}

SUBROUTINE(unregister_counter, void *const *library, const char *name,
	   int *check, int name_length)
{
	*check = papi_sde_unregister_counter(*library, TEXT(name));
}

SUBROUTINE(describe_counter, void *const *library, const char *name,
	   const char *description, int *check, int name_length,
	   int description_length)
{
	*check = papi_sde_describe_counter(*library, TEXT(name),
					   TEXT(description));
}

SUBROUTINE(add_counter_to_group, void *const *library, const char *name,
	   const char *group, const int *operation, int *check, int name_length,
	   int group_length)
{
	*check = papi_sde_add_counter_to_group(*library, TEXT(name),
					       TEXT(group), *operation);
}

SUBROUTINE(get_counter_handle, void *const *library, const char *name,
	   void **counter, int *check, int name_length)
{
	*counter = papi_sde_get_counter_handle(*library, TEXT(name));
	*check = *counter ? SDE_OK : SDE_ENOEVNT;
}

SUBROUTINE(create_counter, void *const *library, const char *name,
	   const int *mode, void **counter, int *check, int name_length)
{
	*check = papi_sde_create_counter(*library, TEXT(name), *mode, counter);
}

SUBROUTINE(inc_counter, void *const *counter, const long long *increment,
	   int *check)
{
	*check = papi_sde_inc_counter(*counter, *increment);
}

SUBROUTINE(reset_counter, void *const *counter, int *check)
{
	*check = papi_sde_reset_counter(*counter);
}

SUBROUTINE(create_recorder, void *const *library, const char *name,
	   const size_t *size, const comparison_t *compare, void **recorder,
	   int *check, int name_length)
{
	*check = papi_sde_create_recorder(*library, TEXT(name), *size, *compare,
					  recorder);
}

SUBROUTINE(record, void *const *recorder, const size_t *size,
	   void *const *value, int *check)
{
	*check = papi_sde_record(*recorder, *size, *value);
}

SUBROUTINE(reset_recorder, void *const *recorder, int *check)
{
	*check = papi_sde_reset_recorder(*recorder);
}

SUBROUTINE(create_counting_set, void *const *library, const char *name,
	   void **set, int *check, int name_length)
{
	*check = papi_sde_create_counting_set(*library, TEXT(name), set);
}

SUBROUTINE(counting_set_insert, void *const *set, const size_t *size,
	   const size_t *key_size, void *const *element, const int *type_id,
	   int *check)
{
	*check = papi_sde_counting_set_insert(*set, *size, *key_size, *element,
					      *type_id);
}

SUBROUTINE(counting_set_remove, void *const *set, const size_t *key_size,
	   void *const *element, const int *type_id, int *check)
{
	*check = papi_sde_counting_set_remove(*set, *key_size, *element,
					      *type_id);
}
