// SPDX-License-Identifier: BSD-3-Clause
/* The executable, its shared libraries and the memory that they use. */
#include <link.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "base/error.h"
#include "base/library.h"

static void widen(vptr_t *start, vptr_t *end, char *from, char *to)
{
	if (from == to)
		return;
	if (!*start || from < (char *)*start)
		*start = from;
	if (to > (char *)*end)
		*end = to;
}

static void map_segments(PAPI_address_map_t *map,
			 const struct dl_phdr_info *object)
{
	for (int i = 0; i < object->dlpi_phnum; i++) {
		const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
		char *start = (char *)(object->dlpi_addr + segment->p_vaddr);
		char *file_end = start + segment->p_filesz;
		char *end = start + segment->p_memsz;

		if (segment->p_type != PT_LOAD)
			continue;
		if (segment->p_flags & PF_X)
			widen(&map->text_start, &map->text_end, start, end);
		if (segment->p_flags & PF_W) {
			widen(&map->data_start, &map->data_end, start,
			      file_end);
			widen(&map->bss_start, &map->bss_end, file_end, end);
		}
	}
}

static void copy_name(char name[PAPI_HUGE_STR_LEN], const char *text)
{
	snprintf(name, PAPI_HUGE_STR_LEN, "%.*s", PAPI_HUGE_STR_LEN - 1, text);
}

/* Stores @path with its links resolved, or else @fallback. */
static void copy_real_path(char name[PAPI_HUGE_STR_LEN], const char *path,
			   const char *fallback)
{
	char *real = realpath(path, NULL);

	copy_name(name, real ? real : fallback);
	free(real);
}

static PAPI_exe_info_t executable;

/* The dynamic linker lists the executable first. */
static int map_first_object(struct dl_phdr_info *object, size_t size, void *map)
{
	map_segments(map, object);
	return 1;
}

static void describe_executable(void)
{
	copy_real_path(executable.fullname, "/proc/self/exe",
		       (const char *)getauxval(AT_EXECFN));
	copy_name(executable.address_info.name, basename(executable.fullname));
	dl_iterate_phdr(map_first_object, &executable.address_info);
}

const PAPI_exe_info_t *PAPI_get_executable_info(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	if (!pc_initialized()) {
		pc_fail(PAPI_ENOINIT);
		return NULL;
	}
	pthread_once(&once, describe_executable);
	return &executable;
}

/*
 * Callers keep the pointer that they are given, so a list is never changed or
 * freed. A new one is made only when the libraries differ from the last.
 */
struct library_list {
	PAPI_shlib_info_t info;
	struct library_list *previous;
};

static int add_library(struct dl_phdr_info *object, size_t size, void *data)
{
	PAPI_shlib_info_t *info = data;
	PAPI_address_map_t *map;

	/* Neither the executable nor the vDSO has a path here. */
	if (!strchr(object->dlpi_name, '/'))
		return 0;
	map = reallocarray(info->map, info->count + 1, sizeof(*map));
	if (!map)
		return PAPI_ENOMEM;
	info->map = map;
	map += info->count++;
	memset(map, 0, sizeof(*map));
	copy_real_path(map->name, object->dlpi_name, object->dlpi_name);
	map_segments(map, object);
	return 0;
}

static bool same_libraries(const PAPI_shlib_info_t *a,
			   const PAPI_shlib_info_t *b)
{
	return a->count == b->count &&
	       (!a->count ||
		!memcmp(a->map, b->map, a->count * sizeof(*a->map)));
}

static void free_list(struct library_list *list)
{
	if (list)
		free(list->info.map);
	free(list);
}

const PAPI_shlib_info_t *PAPI_get_shared_lib_info(void)
{
	static struct library_list *newest;
	struct library_list *list, *known;

	if (!pc_initialized()) {
		pc_fail(PAPI_ENOINIT);
		return NULL;
	}
	list = calloc(1, sizeof(*list));
	if (!list || dl_iterate_phdr(add_library, &list->info)) {
		free_list(list);
		pc_fail(PAPI_ENOMEM);
		return NULL;
	}
	known = __atomic_load_n(&newest, __ATOMIC_ACQUIRE);
	do {
		if (known && same_libraries(&known->info, &list->info)) {
			free_list(list);
			return &known->info;
		}
		list->previous = known;
	} while (!__atomic_compare_exchange_n(&newest, &known, list, false,
					      __ATOMIC_ACQ_REL,
					      __ATOMIC_ACQUIRE));
	return &list->info;
}

int PAPI_get_dmem_info(PAPI_dmem_info_t *info)
{
	long long mapped_files = 0, shared_memory = 0;
	char line[256];
	FILE *status;

	if (!info)
		return pc_fail(PAPI_EINVAL);

	const struct {
		const char *label;
		long long *kib;
	} fields[] = {
		{ "VmPeak:", &info->peak },
		{ "VmSize:", &info->size },
		{ "VmLck:", &info->locked },
		{ "VmHWM:", &info->high_water_mark },
		{ "VmRSS:", &info->resident },
		{ "RssFile:", &mapped_files },
		{ "RssShmem:", &shared_memory },
		{ "VmData:", &info->heap },
		{ "VmStk:", &info->stack },
		{ "VmExe:", &info->text },
		{ "VmLib:", &info->library },
		{ "VmPTE:", &info->pte },
	};

	/* /proc/self would be blank once the main thread has exited. */
	status = fopen("/proc/thread-self/status", "re");
	if (!status)
		return pc_fail_because(
			PAPI_ESYS,
			"cannot read /proc/thread-self/status (%m); mount /proc");
	*info = (PAPI_dmem_info_t){ .pagesize = sysconf(_SC_PAGESIZE) };
	while (fgets(line, sizeof(line), status)) {
		for (size_t i = 0; i < sizeof(fields) / sizeof(*fields); i++) {
			size_t n = strlen(fields[i].label);

			if (!strncmp(line, fields[i].label, n))
				*fields[i].kib = strtoll(line + n, NULL, 10);
		}
	}
	fclose(status);
	info->shared = mapped_files + shared_memory;
	return PAPI_OK;
}
