// SPDX-License-Identifier: BSD-3-Clause
#include "fortran/special.h"

#include <papi.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#include "api/api.h"
#include "base/error.h"
#include "events/event.h"
#include "fortran/arguments.h"
#include "system/system.h"

void pc_fortran_library_init(int *version)
{
	*version = PAPI_library_init(*version);
}

void pc_fortran_event_code_to_name(const int *event, char *name, int *check,
				   int name_length)
{
	char text[PAPI_MAX_STR_LEN];

	*check = PAPI_event_code_to_name(*event, text);
	pc_to_fortran(name, name_length, *check ? "" : text);
}

static bool is_derived(const PAPI_event_info_t *info)
{
	return info->derived[0] && strcmp(info->derived, "NOT_DERIVED") != 0;
}

void pc_fortran_get_event_info(const int *event, char *symbol, char *long_descr,
			       char *short_descr, int *count, char *note,
			       int *flags, int *check, int symbol_length,
			       int long_length, int short_length,
			       int note_length)
{
	/* The caller's stack need not have room for it. */
	PAPI_event_info_t *info = malloc(sizeof(*info));

	*check = info ? pc_event_info(*event, info) : pc_fail(PAPI_ENOMEM);
	if (info && !*check) {
		pc_to_fortran(symbol, symbol_length, info->symbol);
		pc_to_fortran(long_descr, long_length, info->long_descr);
		pc_to_fortran(short_descr, short_length, info->short_descr);
		pc_to_fortran(note, note_length, info->note);
		*count = (int)info->count;
		*flags = is_derived(info) ? PAPI_DERIVED : 0;
	}
	free(info);
}

void pc_fortran_get_clockrate(int *mhz)
{
	*mhz = PAPI_get_opt(PAPI_CLOCKRATE, NULL);
}

void pc_fortran_get_preload(char *variable, int *check, int variable_length)
{
	PAPI_option_t value;

	*check = PAPI_get_opt(PAPI_PRELOAD, &value);
	pc_to_fortran(variable, variable_length,
		      *check ? "" : value.preload.lib_preload_env);
}

/* Gets a set's option @own, which fills @field, or its default @usual. */
static int get_setting(int option, int own, int usual, PAPI_option_t *value,
		       const int *field, int *answer)
{
	int result;

	if (option != own && option != usual)
		return pc_fail_because(PAPI_EINVAL,
				       "the third argument must be %s",
				       own == PAPI_DOMAIN ?
					       "PAPI_DOMAIN or PAPI_DEFDOM" :
					       "PAPI_GRANUL or PAPI_DEFGRN");
	result = PAPI_get_opt(option, value);
	if (option == own || result >= 0)
		*answer = option == own ? *field : result;
	return result < 0 ? result : PAPI_OK;
}

void pc_fortran_get_domain(const int *set, int *domain, const int *option,
			   int *check)
{
	PAPI_option_t value = { .domain.eventset = *set };

	*check = get_setting(*option, PAPI_DOMAIN, PAPI_DEFDOM, &value,
			     &value.domain.domain, domain);
}

void pc_fortran_get_granularity(const int *set, int *granularity,
				const int *option, int *check)
{
	PAPI_option_t value = { .granularity.eventset = *set };

	*check = get_setting(*option, PAPI_GRANUL, PAPI_DEFGRN, &value,
			     &value.granularity.granularity, granularity);
}

void pc_fortran_set_event_domain(const int *set, const int *domain, int *check)
{
	PAPI_option_t value = { .domain = { .eventset = *set,
					    .domain = *domain } };

	*check = PAPI_set_opt(PAPI_DOMAIN, &value);
}

void pc_fortran_set_inherit(const int *inherit, int *check)
{
	/* Inheritance belongs to an event set, and this call is given none. */
	*check = pc_fail_because(
		PAPI_ENOEVST,
		"PAPIF_set_inherit names no event set; call PAPIF_set_event_inherit(set, %d, check)",
		*inherit);
}

void pc_fortran_set_event_inherit(const int *set, const int *inherit,
				  int *check)
{
	PAPI_option_t value = { .inherit = { *set, *inherit } };

	*check = PAPI_set_opt(PAPI_INHERIT, &value);
}

void pc_fortran_get_hardware_info(int *ncpu, int *nnodes, int *totalcpus,
				  int *vendor, char *vendor_string, int *model,
				  char *model_string, float *revision,
				  float *mhz, int vendor_length,
				  int model_length)
{
	/* This call has no argument for an error, so it answers before init. */
	const PAPI_hw_info_t *info = pc_hardware_info();

	*ncpu = info->ncpu;
	*nnodes = info->nnodes;
	*totalcpus = info->totalcpus;
	*vendor = info->vendor;
	*model = info->model;
	*revision = info->revision;
	*mhz = info->mhz;
	pc_to_fortran(vendor_string, vendor_length, info->vendor_string);
	pc_to_fortran(model_string, model_length, info->model_string);
}

void pc_fortran_get_exe_info(char *fullname, char *name, long long *text_start,
			     long long *text_end, long long *data_start,
			     long long *data_end, long long *bss_start,
			     long long *bss_end, int *check,
			     int fullname_length, int name_length)
{
	const PAPI_exe_info_t *info = PAPI_get_executable_info();

	*check = info ? PAPI_OK : PAPI_ENOINIT;
	if (!info)
		return;
	pc_to_fortran(fullname, fullname_length, info->fullname);
	pc_to_fortran(name, name_length, info->address_info.name);
	*text_start = (intptr_t)info->address_info.text_start;
	*text_end = (intptr_t)info->address_info.text_end;
	*data_start = (intptr_t)info->address_info.data_start;
	*data_end = (intptr_t)info->address_info.data_end;
	*bss_start = (intptr_t)info->address_info.bss_start;
	*bss_end = (intptr_t)info->address_info.bss_end;
}

/* A Fortran handle is the number of the device type. */
void pc_fortran_enum_dev_type(const int *modifier, int *handle, int *check)
{
	void *type;

	*check = PAPI_enum_dev_type(*modifier, &type);
	if (!*check)
		PAPI_get_dev_type_attr(type, PAPI_DEV_TYPE_ATTR__INT_PAPI_ID,
				       handle);
}

void pc_fortran_get_dev_type_attr(const int *handle, const int *attribute,
				  int *value, char *text, int *check,
				  int text_length)
{
	bool is_text = *attribute == PAPI_DEV_TYPE_ATTR__CHAR_NAME ||
		       *attribute == PAPI_DEV_TYPE_ATTR__CHAR_STATUS;
	const char *answer = "";

	*check = PAPI_get_dev_type_attr(pc_device_type_handle(*handle),
					*attribute,
					is_text ? (void *)&answer : value);
	if (is_text)
		pc_to_fortran(text, text_length, answer);
}

void pc_fortran_get_dev_attr(const int *handle, const int *id,
			     const int *attribute, int *value, char *text,
			     int *check, int text_length)
{
	bool is_text = *attribute == PAPI_DEV_ATTR__CPU_CHAR_NAME;
	const char *answer = "";

	*check = PAPI_get_dev_attr(pc_device_type_handle(*handle), *id,
				   *attribute,
				   is_text ? (void *)&answer : value);
	if (is_text)
		pc_to_fortran(text, text_length, answer);
}
