// SPDX-License-Identifier: BSD-3-Clause
/* The sections after the data: build ids, the machine, and the events' names. */
#include <sys/param.h>
#include <sys/utsname.h>

#include "pmuctr/report/file.h"

static const char *take_string(struct cursor *section)
{
	return take_text(section, take_u32(section));
}

static void read_build_ids(struct sample_file *file, struct cursor *section)
{
	while (section->left && !section->overrun) {
		struct build_id_entry entry;
		struct build_id *id;
		const char *path;

		take_bytes(section, &entry, sizeof(entry));
		path = intern_text(
			take_text(section, entry.header.size - sizeof(entry)));
		if (table_get(&file->build_id_of_path, path, 0))
			continue;
		id = allocate(1, sizeof(*id));
		id->size = entry.header.misc & MISC_BUILD_ID_SIZE ?
				   MIN(entry.id.size, MAX_BUILD_ID) :
				   MAX_BUILD_ID;
		memcpy(id->bytes, entry.id.bytes, id->size);
		table_put(&file->build_id_of_path, path, 0, id);
	}
}

static void read_arch(struct sample_file *file, struct cursor *section)
{
	file->arch = intern_text(take_string(section));
}

static void read_command_line(struct sample_file *file, struct cursor *section)
{
	char *line = allocate(section->left + 1, 1), *end = line;

	for (uint32_t left = take_u32(section); left; left--) {
		const char *word = take_string(section);

		if (section->overrun)
			break;
		end = end == line ? stpcpy(end, basename(word)) :
				    stpcpy(stpcpy(end, " "), word);
	}
	file->command = line;
}

static void read_event_names(struct sample_file *file, struct cursor *section)
{
	uint32_t count = take_u32(section), attr_size = take_u32(section);

	for (size_t i = 0; i < MIN(count, file->event_count); i++) {
		const char *name;
		uint32_t id_count;

		take_part(section, 1, attr_size);
		id_count = take_u32(section);
		name = take_string(section);
		take_part(section, id_count, sizeof(uint64_t));
		if (!section->overrun)
			file->events[i].name = intern_text(name);
	}
}

static void read_holes(struct sample_file *file, struct cursor *section)
{
	take_bytes(section, &file->holes, sizeof(file->holes));
}

static const struct {
	enum feature feature;
	const char *damage;
	void (*read)(struct sample_file *file, struct cursor *section);
} readers[] = {
	{ FEATURE_BUILD_ID, "its build ids are cut short or garbled",
	  read_build_ids },
	{ FEATURE_ARCH, "the machine's name is cut short or garbled",
	  read_arch },
	{ FEATURE_COMMAND_LINE, "its command line is cut short or garbled",
	  read_command_line },
	{ FEATURE_EVENT_NAMES, "the events' names are cut short or garbled",
	  read_event_names },
	{ FEATURE_HOLES, "its note of missing samples is cut short",
	  read_holes },
};

/* The section of @feature, by the table at @table; overrun if either is lost. */
static struct cursor read_feature(const struct sample_file *file,
				  uint64_t table, enum feature feature)
{
	struct file_section place = { table, sizeof(place) };
	struct cursor entry;

	for (int before = 0; before < (int)feature; before++)
		place.offset += sizeof(place) * has_feature(file, before);
	entry = read_section(file, place);
	if (entry.overrun || entry.left < sizeof(place))
		return entry;
	memcpy(&place, entry.at, sizeof(place));
	free((void *)entry.at);
	return read_section(file, place);
}

void read_features(struct sample_file *file)
{
	uint64_t table = file->header.data.offset + file->header.data.size;
	static struct utsname machine;

	uname(&machine);
	file->arch = machine.machine;
	if (!file->header.features[0] && !file->damaged)
		warn_user(
			"%s was not finished, as after a kill or on a full disk; its last samples may be missing",
			file->path);
	for (size_t i = 0; i < ARRAY_SIZE(readers) && !file->damaged; i++) {
		struct cursor section;
		const char *bytes;

		if (!has_feature(file, readers[i].feature))
			continue;
		section = read_feature(file, table, readers[i].feature);
		bytes = section.at;
		if (!section.overrun)
			readers[i].read(file, &section);
		if (section.overrun)
			note_damage(file, table, readers[i].damage);
		free((void *)bytes);
	}
}
