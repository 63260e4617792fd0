/* SPDX-License-Identifier: BSD-3-Clause */
/* What was mapped: a program, a library, the kernel or one of its modules. */
#ifndef TOOLS_REPORT_BINARY_H
#define TOOLS_REPORT_BINARY_H

#include <elfutils/libdwfl.h>

#include "pmuctr/report/file.h"

/* Where to look for binaries, debug files and the kernel's symbols; or NULL. */
extern struct search_places {
	const char *root;
	const char *beside; /* the sample file's folder */
	const char *debug_folder;
	const char *kallsyms;
} search_places;

struct symbol {
	uint64_t start, end;
	const char *name; /* may be empty */
	/*
	 * Of the names of one address, the highest is shown. Below 0 the size is
	 * not known, and the next symbol ends this one.
	 */
	int rank;
};

struct binary {
	const char *path; /* as it was recorded; interned */
	struct build_id id;
	bool in_kernel;
	const char *name; /* for the user; interned */
	const char *anchor; /* the kernel's: the symbol that offsets start from */
	uint64_t start; /* a module's: where it was */
	struct timespec recorded; /* when the sample file was last written */

	/* The rest is filled by load_binary(), if the same code is still there. */
	bool loaded;
	bool missing; /* it has gone or changed */
	Dwfl_Module *module;
	struct symbol *symbols;
	size_t symbol_count;
	struct span *units; /* for source.c */
	size_t unit_count;
};

/* The one binary of that path and id. Without an id, the file's list has a say. */
struct binary *find_binary(const struct sample_file *file, const char *path,
			   struct build_id id, bool in_kernel);

/* Reads it at the first call, and warns if it has gone or changed. */
void load_binary(struct binary *binary);

/* The address that symbols, lines and unwinding rules give to @offset. */
uint64_t address_in_binary(const struct binary *binary, uint64_t offset);

/* From symbols.c. */
void add_symbol(struct binary *binary, struct symbol symbol);
void add_elf_symbols(struct binary *binary);
void add_nameless_symbols(struct binary *binary);
void sort_symbols(struct binary *binary);
const struct symbol *find_symbol(const struct binary *binary, uint64_t address);

/* From plt.c: adds NAME@plt for each stub. The others must be sorted. */
void add_plt_symbols(struct binary *binary);

/* From kallsyms.c. */
void add_kernel_symbols(struct binary *binary);

#endif
