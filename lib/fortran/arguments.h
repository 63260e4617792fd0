/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Fortran passes everything by reference, and then the length of each string
 * by value. Compilers disagree whether that is an int or a size_t, but on both
 * architectures either can be read as an int.
 */
#pragma once

#include <string.h>

static inline size_t pc_fortran_trimmed_length(const char *text, int length)
{
	while (length > 0 && text[length - 1] == ' ')
		length--;
	return length > 0 ? length : 0;
}

/* A C string without the trailing blanks, on the calling function's stack. */
#define PC_FROM_FORTRAN(text, length) \
	strndupa(text, pc_fortran_trimmed_length(text, length))

/* Assigns as Fortran does: cut short, or padded with blanks. */
static inline void pc_to_fortran(char *to, int length, const char *text)
{
	size_t room = length > 0 ? length : 0;
	size_t used = strnlen(text, room);

	memset(mempcpy(to, text, used), ' ', room - used);
}
