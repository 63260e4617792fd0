/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Fortran subroutines that are not simply a C function with its result last.
 * scripts/gen-fortran reads this file, and exports pc_fortran_NAME as
 * PAPIF_NAME in each spelling.
 */
#pragma once

void pc_fortran_library_init(int *version);
void pc_fortran_event_code_to_name(const int *event, char *name, int *check,
				   int name_length);
void pc_fortran_get_event_info(const int *event, char *symbol, char *long_descr,
			       char *short_descr, int *count, char *note,
			       int *flags, int *check, int symbol_length,
			       int long_length, int short_length,
			       int note_length);
void pc_fortran_get_clockrate(int *mhz);
void pc_fortran_get_preload(char *variable, int *check, int variable_length);
void pc_fortran_get_domain(const int *set, int *domain, const int *option,
			   int *check);
void pc_fortran_get_granularity(const int *set, int *granularity,
				const int *option, int *check);
void pc_fortran_set_event_domain(const int *set, const int *domain, int *check);
void pc_fortran_set_inherit(const int *inherit, int *check);
void pc_fortran_set_event_inherit(const int *set, const int *inherit,
				  int *check);
void pc_fortran_get_hardware_info(int *ncpu, int *nnodes, int *totalcpus,
				  int *vendor, char *vendor_string, int *model,
				  char *model_string, float *revision,
				  float *mhz, int vendor_length,
				  int model_length);
void pc_fortran_get_exe_info(char *fullname, char *name, long long *text_start,
			     long long *text_end, long long *data_start,
			     long long *data_end, long long *bss_start,
			     long long *bss_end, int *check,
			     int fullname_length, int name_length);
void pc_fortran_enum_dev_type(const int *modifier, int *handle, int *check);
void pc_fortran_get_dev_type_attr(const int *handle, const int *attribute,
				  int *value, char *text, int *check,
				  int text_length);
void pc_fortran_get_dev_attr(const int *handle, const int *id,
			     const int *attribute, int *value, char *text,
			     int *check, int text_length);
