// SPDX-License-Identifier: BSD-3-Clause
#include "pmuctr/record/output.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <string.h>
#include <sys/file.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/cli.h"
#include "pmuctr/system.h"

static void remove_draft(int status, void *data)
{
	const struct output *output = data;

	if (output->draft)
		unlink(output->draft);
}

/*
 * A link, as to a larger disk, stays, and what it leads to is replaced. stat()
 * ends a loop of links, and fails for one that the kernel would not follow.
 */
static char *follow_links(char *path)
{
	char target[PATH_MAX];
	struct stat status;
	int length;

	while ((stat(path, &status) ? errno == ENOENT :
				      S_ISREG(status.st_mode)) &&
	       (length = (int)readlink(path, target, sizeof(target))) > 0) {
		char *link = path;

		path = *target == '/' ? format_text("%.*s", length, target) :
					format_text("%s/%.*s", dirname(link),
						    length, target);
		free(link);
	}
	return path;
}

void open_output(const char *pattern, struct output *output)
{
	char *path = follow_links(expand_file_name(pattern));
	struct stat status;
	bool special = !stat(path, &status) && !S_ISREG(status.st_mode);

	if (special && !S_ISCHR(status.st_mode))
		die("cannot write %s: it is not a regular file, and samples cannot go to a folder or a pipe",
		    path);
	*output = (struct output){ .path = path };
	if (special) {
		output->descriptor =
			open(path, O_WRONLY | O_NOCTTY | O_CLOEXEC);
	} else {
		output->draft = format_text("%s.XXXXXX", path);
		output->descriptor = mkostemp(output->draft, O_CLOEXEC);
	}
	if (output->descriptor < 0)
		die("cannot write %s: %s; choose another place with -o", path,
		    strerror(errno));
	/* The lock tells another recorder that the file is not an old one. */
	flock(output->descriptor, LOCK_EX | LOCK_NB);
	on_exit(remove_draft, output);
}

static bool is_being_recorded(const char *path)
{
	int other = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	bool locked;

	if (other < 0)
		return false;
	locked = flock(other, LOCK_SH | LOCK_NB) && errno == EWOULDBLOCK;
	close(other);
	return locked;
}

/* Returns why the draft cannot have its name, or NULL. */
static const char *replace(const struct output *output)
{
	char *old = format_text("%s.old", output->path);
	const char *problem = NULL;

	if (is_being_recorded(output->path))
		problem =
			"another process is recording there; put %r or %p in the name";
	else if ((rename(output->path, old) && errno != ENOENT) ||
		 rename(output->draft, output->path))
		problem = strerror(errno);
	free(old);
	return problem;
}

void put_in_place(struct output *output)
{
	const char *problem;
	char *copy;
	int folder;

	if (!output->draft)
		return;
	/* The ranks of a job all come here at once. */
	copy = format_text("%s", output->path);
	folder = open(dirname(copy), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	for (int tries = 0; tries < 1000 && flock(folder, LOCK_EX | LOCK_NB) &&
			    errno == EWOULDBLOCK;
	     tries++)
		usleep(100);
	problem = replace(output);
	close(folder);
	free(copy);
	if (problem) {
		warn_user("the samples go to %s, not to %s: %s", output->draft,
			  output->path, problem);
		output->path = output->draft;
	}
	output->draft = NULL;
}

void *append(struct output *output, const void *bytes, size_t size)
{
	char *place;

	if (output->used + size > output->room) {
		output->room = 2 * (output->used + size);
		output->bytes = resize(output->bytes, output->room, 1);
	}
	place = output->bytes + output->used;
	output->used += size;
	return bytes ? memcpy(place, bytes, size) : memset(place, 0, size);
}

size_t text_size(const char *text)
{
	return roundup(strlen(text) + 1, 8);
}

void append_text(struct output *output, const char *text)
{
	memcpy(append(output, NULL, text_size(text)), text, strlen(text));
}

/* Returns how much it has written, which is less than @size after an error. */
static size_t write_at(struct output *output, const void *bytes, size_t size,
		       uint64_t offset)
{
	size_t done = 0;

	while (done < size) {
		ssize_t count = pwrite(output->descriptor,
				       (const char *)bytes + done, size - done,
				       (off_t)(offset + done));

		if (count <= 0) {
			output->error = count ? errno : ENOSPC;
			break;
		}
		done += count;
	}
	return done;
}

/* The bytes of the whole records among the first @size of the buffer. */
static size_t whole_records(const struct output *output, size_t size)
{
	size_t at = 0;

	while (at < size) {
		const struct perf_event_header *record =
			(void *)(output->bytes + at);

		if (at + record->size > size)
			break;
		at += record->size;
	}
	return at;
}

static void flush(struct output *output, bool records)
{
	size_t size = output->error ? 0 : output->used;
	size_t done = write_at(output, output->bytes, size, output->written);

	if (done < size) {
		done = records ? whole_records(output, done) : 0;
		/* What is left of the rest does no harm: the header ignores it. */
		(void)!ftruncate(output->descriptor,
				 (off_t)(output->written + done));
	}
	output->written += done;
	output->used = 0;
	if (records && done) {
		output->header.data.size += done;
		write_at(output, &output->header, sizeof(output->header), 0);
	}
}

void flush_records(struct output *output)
{
	flush(output, true);
}

void flush_other(struct output *output)
{
	flush(output, false);
}

void finish_output(struct output *output)
{
	if (!output->error)
		write_at(output, &output->header, sizeof(output->header), 0);
	if (close(output->descriptor) && !output->error)
		output->error = errno;
}
