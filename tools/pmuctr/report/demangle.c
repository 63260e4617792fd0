// SPDX-License-Identifier: BSD-3-Clause
#include <ctype.h>

#include "pmuctr/report/source.h"

/* Of the Itanium C++ ABI, in libstdc++; <cxxabi.h> is not for C. */
char *demangle_cxx(const char *symbol, char *buffer, size_t *size,
		   int *status) __asm__("__cxa_demangle");

/* gfortran's __module_MOD_name, and Intel's module_mp_name_. */
static char *demangle_module(const char *symbol)
{
	const char *gnu = strstr(symbol, "_MOD_");
	const char *intel = strstr(symbol, "_mp_");
	const char *end = symbol + strlen(symbol);

	if (gnu && gnu > symbol + 2 && !strncmp(symbol, "__", 2))
		return format_text("%.*s::%s", (int)(gnu - symbol - 2),
				   symbol + 2, gnu + 5);
	if (intel && islower((unsigned char)*symbol) && end > intel + 5 &&
	    end[-1] == '_')
		return format_text("%.*s::%.*s", (int)(intel - symbol), symbol,
				   (int)(end - intel - 5), intel + 4);
	return NULL;
}

/* flang's _QMmodulePname: a capital begins each scope's name. */
static char *demangle_flang(const char *symbol)
{
	char *name = allocate(2 * strlen(symbol), 1), *end = name;

	for (const char *at = symbol + 2; *at; at++) {
		if (!isupper((unsigned char)*at))
			*end++ = *at;
		else if (end > name)
			end = stpcpy(end, "::");
	}
	return name;
}

const char *demangle(const char *symbol)
{
	/* A version, as in memcpy@@GLIBC_2.14, is left out; "@plt" stays. */
	int length = (int)strcspn(symbol, "@");
	const char *suffix = strcmp(symbol + length, "@plt") ? "" : "@plt";
	char *bare = format_text("%.*s", length, symbol), *name;
	const char *kept;

	if (!strncmp(bare, "_Z", 2))
		name = demangle_cxx(bare, NULL, NULL, NULL);
	else if (!strncmp(bare, "_Q", 2) && bare[2] && strchr("MFPQ", bare[2]))
		name = demangle_flang(bare);
	else
		name = demangle_module(bare);
	kept = intern_format("%s%s", name ?: bare, suffix);
	free(name);
	free(bare);
	return kept;
}
