/* SPDX-License-Identifier: BSD-3-Clause */
/* The ids by which a report knows the binaries that were recorded. */
#ifndef TOOLS_SAMPLES_BUILD_ID_H
#define TOOLS_SAMPLES_BUILD_ID_H

#include <elf.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/stat.h>

#include "pmuctr/samples/format.h"

/* Opens a regular file, and nothing else that has its name now; or gives -1. */
int open_binary(const char *path, struct stat *status);

/* A descriptor of a copy of our own vDSO, or -1. */
int open_vdso(void);

/* A program header of an ELF file of either class; false past the last. */
bool read_segment(int descriptor, size_t index, Elf64_Phdr *segment);

/* Each has size 0 if there is none. @module is NULL for the kernel itself. */
struct build_id build_id_of_file(int descriptor);
struct build_id build_id_of_kernel(const char *module);

/* Old files pad an id with zeroes, and do not give its size. */
bool same_build_id(const struct build_id *a, const struct build_id *b);

#endif
