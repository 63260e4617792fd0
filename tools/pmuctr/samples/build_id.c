// SPDX-License-Identifier: BSD-3-Clause
/* The kernel's notes are in no ELF file, so libelf could not serve them all. */
#include "pmuctr/samples/build_id.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "common/cli.h"

#define MAX_NOTES 4096

int open_binary(const char *path, struct stat *status)
{
	if (stat(path, status))
		return -1;
	if (S_ISREG(status->st_mode))
		return open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	errno = ENOEXEC;
	return -1;
}

int open_vdso(void)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
	const Elf64_Ehdr *image = (void *)getauxval(AT_SYSINFO_EHDR);
	int copy = image ? memfd_create("vdso", MFD_CLOEXEC) : -1;

	if (copy < 0 ||
	    write(copy, image,
		  image->e_shoff + image->e_shnum * sizeof(Elf64_Shdr)) > 0)
		return copy;
	close(copy);
	return -1;
}

static struct build_id search_notes(int descriptor, off_t offset, size_t size)
{
	char notes[MAX_NOTES];
	ssize_t end = pread(descriptor, notes, MIN(size, MAX_NOTES), offset);
	struct build_id id = {};
	Elf64_Nhdr note;

	for (ssize_t at = 0; at + (ssize_t)sizeof(note) <= end;) {
		ssize_t name = at + (ssize_t)sizeof(note), value;

		memcpy(&note, notes + at, sizeof(note));
		value = name + roundup((ssize_t)note.n_namesz, 4);
		at = value + roundup((ssize_t)note.n_descsz, 4);
		if (at <= end && note.n_type == NT_GNU_BUILD_ID &&
		    note.n_namesz == 4 && !memcmp(notes + name, "GNU", 4)) {
			id.size = MIN(note.n_descsz, MAX_BUILD_ID);
			memcpy(id.bytes, notes + value, id.size);
			break;
		}
	}
	return id;
}

bool read_segment(int descriptor, size_t index, Elf64_Phdr *segment)
{
	union {
		Elf64_Ehdr wide;
		Elf32_Ehdr narrow;
	} file;
	Elf32_Phdr narrow;

	if (pread(descriptor, &file, sizeof(file), 0) != sizeof(file) ||
	    memcmp(file.wide.e_ident, ELFMAG, SELFMAG) != 0)
		return false;
	if (file.wide.e_ident[EI_CLASS] == ELFCLASS64)
		return index < file.wide.e_phnum &&
		       pread(descriptor, segment, sizeof(*segment),
			     (off_t)(file.wide.e_phoff +
				     index * sizeof(*segment))) ==
			       sizeof(*segment);
	if (index >= file.narrow.e_phnum ||
	    pread(descriptor, &narrow, sizeof(narrow),
		  (off_t)(file.narrow.e_phoff + index * sizeof(narrow))) !=
		    sizeof(narrow))
		return false;
	*segment = (Elf64_Phdr){ .p_type = narrow.p_type,
				 .p_flags = narrow.p_flags,
				 .p_offset = narrow.p_offset,
				 .p_vaddr = narrow.p_vaddr,
				 .p_filesz = narrow.p_filesz };
	return true;
}

struct build_id build_id_of_file(int descriptor)
{
	struct build_id id = {};
	Elf64_Phdr segment;

	for (size_t i = 0; !id.size && read_segment(descriptor, i, &segment);
	     i++)
		if (segment.p_type == PT_NOTE)
			id = search_notes(descriptor, (off_t)segment.p_offset,
					  segment.p_filesz);
	return id;
}

struct build_id build_id_of_kernel(const char *module)
{
	char *path =
		module ? format_text("/sys/module/%s/notes/.note.gnu.build-id",
				     module) :
			 format_text("/sys/kernel/notes");
	int descriptor = open(path, O_RDONLY | O_CLOEXEC);
	struct build_id id = {};

	free(path);
	if (descriptor >= 0) {
		id = search_notes(descriptor, 0, MAX_NOTES);
		close(descriptor);
	}
	return id;
}

bool same_build_id(const struct build_id *a, const struct build_id *b)
{
	return !memcmp(a->bytes, b->bytes, MAX_BUILD_ID);
}
