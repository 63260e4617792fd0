// SPDX-License-Identifier: BSD-3-Clause
#include "pmuctr/report/binary.h"

#include <errno.h>
#include <unistd.h>

#include "pmuctr/samples/build_id.h"

#define DEBUG_PATH ":.debug:/usr/lib/debug"

struct search_places search_places;

static int by_identity(const void *first, const void *second)
{
	const struct binary *a = first, *b = second;

	return COMPARE(a->path, b->path)		   ?:
		       COMPARE(a->in_kernel, b->in_kernel) ?:
		       memcmp(a->id.bytes, b->id.bytes, MAX_BUILD_ID);
}

/* perf gives a module's file, as in .../snd-pcm.ko.xz, or else [snd_pcm]. */
static const char *name_of_module(const char *path)
{
	char *name = format_text("%s", basename(path) + (*path == '['));
	const char *kept;

	name[strcspn(name, ".]")] = '\0';
	for (char *dash = name; (dash = strchr(dash, '-'));)
		*dash = '_';
	kept = intern_format("[%s]", name);
	free(name);
	return kept;
}

static bool is_anonymous(const char *path)
{
	return !strcmp(path, ANONYMOUS_NAME) || !strncmp(path, "/memfd:", 7) ||
	       !strncmp(path, "/dev/zero", 9) ||
	       !strncmp(path, "/anon_hugepage", 14);
}

struct binary *find_binary(const struct sample_file *file, const char *path,
			   struct build_id id, bool in_kernel)
{
	static void *binaries;
	struct binary key = { .path = intern_text(path),
			      .id = id,
			      .in_kernel = in_kernel,
			      .recorded = file->status.st_mtim };
	const struct build_id *listed;

	if (in_kernel && !strncmp(path, KERNEL_NAME, strlen(KERNEL_NAME))) {
		key.anchor = key.path + strlen(KERNEL_NAME);
		key.path = intern_text(KERNEL_NAME);
		key.name = intern_text("[kernel]");
	} else if (in_kernel) {
		key.name = name_of_module(path);
	} else {
		key.name = intern_text(is_anonymous(path) ? "[anonymous]" :
							    basename(path));
	}
	listed = table_get(&file->build_id_of_path, key.path, 0);
	if (!id.size && listed)
		key.id = *listed;
	return intern(&binaries, &key, sizeof(key), by_identity);
}

static bool is_newer(const struct binary *binary, struct timespec written)
{
	return (COMPARE(written.tv_sec, binary->recorded.tv_sec) ?:
			COMPARE(written.tv_nsec, binary->recorded.tv_nsec)) > 0;
}

/* Sets @path. A build id proves a file to be the right one, wherever it lies. */
static int open_by_id(const struct binary *binary, const char *recorded,
		      const char **path)
{
	const char *root = search_places.root ?: "", *name = basename(recorded);
	const char *places[] = {
		intern_format("%s%s", root, recorded),
		intern_format("%s/%s", root, name),
		recorded,
		intern_format("%s/%s", search_places.beside, name),
	};

	for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
		struct stat status;
		int descriptor = open_binary(places[i], &status);
		struct build_id id;

		if (descriptor < 0)
			continue;
		id = build_id_of_file(descriptor);
		*path = places[i];
		if (same_build_id(&binary->id, &id))
			return descriptor;
		close(descriptor);
	}
	return -1;
}

static int open_file(const struct binary *binary, const char **path)
{
	/* Only its id can tell whether a deleted file is back. */
	const char *deleted = binary->id.size ? strstr(binary->path, DELETED) :
						NULL;
	int length = (int)(deleted ? (size_t)(deleted - binary->path) :
				     strlen(binary->path));
	const char *recorded = intern_format("%.*s", length, binary->path);
	int descriptor = binary->id.size ? open_by_id(binary, recorded, path) :
					   -1;
	struct stat status;

	if (descriptor >= 0)
		return descriptor;
	*path = intern_format("%s%s", search_places.root ?: "", recorded);
	descriptor = open_binary(*path, &status);
	if (descriptor < 0) {
		warn_user(
			"cannot read %s: %s, so its functions are not named; give --symfs a folder that has it",
			*path, strerror(errno));
		return -1;
	}
	if (!binary->id.size && !is_newer(binary, status.st_mtim))
		return descriptor;
	warn_user(
		"%s has changed since the recording (%s), so its functions are not named; record again, or give --symfs a folder with the old file",
		*path,
		binary->id.size ? "it has another build id" : "it is newer");
	close(descriptor);
	return -1;
}

/* Without an id, ours may be that of another kernel. */
static int open_same_vdso(const struct binary *binary)
{
	int descriptor = binary->id.size ? open_vdso() : -1;
	struct build_id ours;

	if (descriptor < 0)
		return -1;
	ours = build_id_of_file(descriptor);
	if (same_build_id(&binary->id, &ours))
		return descriptor;
	warn_user(
		VDSO_NAME
		" is another kernel's, so its functions are not named; report on the kernel that recorded");
	close(descriptor);
	return -1;
}

static int open_recorded(struct binary *binary, const char **path)
{
	bool is_vdso = !strcmp(binary->path, VDSO_NAME);
	int descriptor;

	if (!is_vdso && (*binary->path != '/' || is_anonymous(binary->path)))
		return -1;
	*path = binary->path;
	descriptor = is_vdso ? open_same_vdso(binary) : open_file(binary, path);
	binary->missing = descriptor < 0;
	return descriptor;
}

/* Each binary has a session of its own, in which it lies where it was linked. */
static Dwfl *begin_session(void)
{
	static char *debug_path;
	static const Dwfl_Callbacks callbacks = {
		.find_debuginfo = dwfl_standard_find_debuginfo,
		.section_address = dwfl_offline_section_address,
		.debuginfo_path = &debug_path,
	};
	Dwfl *session;

	if (!debug_path) {
		/* elfutils would ask these servers for what it does not find. */
		unsetenv("DEBUGINFOD_URLS");
		debug_path = format_text(DEBUG_PATH ":%s/usr/lib/debug:%s",
					 search_places.root ?: "",
					 search_places.debug_folder ?: "");
	}
	session = dwfl_begin(&callbacks);
	if (!session)
		die("cannot start elfutils: %s", dwfl_errmsg(-1));
	return session;
}

static void load_elf(struct binary *binary)
{
	const char *path;
	int descriptor = open_recorded(binary, &path);
	Dwfl *session;

	if (descriptor < 0)
		return;
	session = begin_session();
	binary->module = dwfl_report_elf(session, binary->name, path,
					 descriptor, 0, true);
	if (!binary->module) {
		warn_user("cannot read the symbols of %s: %s", path,
			  dwfl_errmsg(-1));
		close(descriptor);
		dwfl_end(session);
		return;
	}
	dwfl_report_end(session, NULL, NULL);
	add_elf_symbols(binary);
	sort_symbols(binary);
	add_plt_symbols(binary);
	add_nameless_symbols(binary);
}

void load_binary(struct binary *binary)
{
	if (binary->loaded)
		return;
	binary->loaded = true;
	if (binary->in_kernel)
		add_kernel_symbols(binary);
	else
		load_elf(binary);
	sort_symbols(binary);
}

uint64_t address_in_binary(const struct binary *binary, uint64_t offset)
{
	GElf_Phdr segment;
	GElf_Addr bias;
	Elf *elf = binary->module ? dwfl_module_getelf(binary->module, &bias) :
				    NULL;

	for (int i = 0; elf && gelf_getphdr(elf, i, &segment); i++)
		if (segment.p_type == PT_LOAD &&
		    offset - segment.p_offset < segment.p_filesz)
			return offset - segment.p_offset + segment.p_vaddr +
			       bias;
	return offset;
}
