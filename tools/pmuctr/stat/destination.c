// SPDX-License-Identifier: BSD-3-Clause
#include "pmuctr/stat/destination.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "common/cli.h"

#define OPEN_FLAGS (O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOCTTY)

static bool is_open_as(const struct stat *file, int descriptor)
{
	struct stat other;

	return !fstat(descriptor, &other) && file->st_dev == other.st_dev &&
	       file->st_ino == other.st_ino;
}

/* Takes a new file beside the one that was asked for. */
static void step_aside(struct destination *to)
{
	char *name = NULL;

	close(to->descriptor);
	errno = EEXIST;
	to->descriptor = -1;
	for (long n = getpid(); to->descriptor < 0 && errno == EEXIST; n++) {
		free(name);
		name = format_text("%s.%ld", to->name, n);
		to->descriptor = open(name, OPEN_FLAGS | O_EXCL, 0666);
	}
	if (to->descriptor < 0)
		die("another process is writing %s, and %s cannot be made: %s; put %%r or %%p in the name",
		    to->name, name, strerror(errno));
	warn_user(
		"another process is writing %s, so this report goes to %s; put %%r or %%p in the name, or use --append",
		to->name, name);
	free(to->name);
	to->name = name;
	to->replaces = false;
}

static void open_file(const struct request *request, struct destination *to)
{
	to->name = expand_file_name(request->output);
	to->descriptor = open(to->name, OPEN_FLAGS, 0666);
	if (to->descriptor < 0 || fstat(to->descriptor, &to->opened))
		die("cannot write %s: %s", to->name, strerror(errno));
	to->is_file = S_ISREG(to->opened.st_mode);
	/* The command writes to the standard streams too. */
	to->replaces = to->is_file && !request->append &&
		       !is_open_as(&to->opened, STDOUT_FILENO) &&
		       !is_open_as(&to->opened, STDERR_FILENO);
	if (to->replaces && flock(to->descriptor, LOCK_EX | LOCK_NB) &&
	    errno == EWOULDBLOCK)
		step_aside(to);
}

void open_destination(const struct request *request, struct destination *to)
{
	*to = (struct destination){ .descriptor = request->log_fd };
	if (request->output && strcmp(request->output, "-") != 0) {
		open_file(request, to);
		return;
	}
	if (request->output)
		to->descriptor = STDOUT_FILENO;
	to->name = format_text("descriptor %d", to->descriptor);
}

/* These return 0 or an errno value. */
static int write_all(int descriptor, const char *text, size_t size)
{
	while (size) {
		ssize_t written = write(descriptor, text, size);

		if (written < 0 && errno != EAGAIN && errno != EINTR)
			return errno;
		if (written < 0) {
			poll(&(struct pollfd){ descriptor, POLLOUT, 0 }, 1, -1);
			continue;
		}
		text += written;
		size -= written;
	}
	return 0;
}

/* Finds a full device before the earlier report is given up. */
static int make_room(struct destination *to, size_t size)
{
	struct stat now;

	if (fstat(to->descriptor, &now))
		return errno;
	/* Locks do not reach other nodes on every file system. */
	if (to->replaces &&
	    (now.st_size != to->opened.st_size ||
	     memcmp(&now.st_mtim, &to->opened.st_mtim, sizeof(now.st_mtim)))) {
		warn_user(
			"another process has written %s meanwhile, so this report is added to it; put %%r or %%p in the name",
			to->name);
		to->replaces = false;
	}
	if (fallocate(to->descriptor, FALLOC_FL_KEEP_SIZE,
		      to->replaces ? 0 : now.st_size, (off_t)size) &&
	    (errno == ENOSPC || errno == EDQUOT))
		return errno;
	if (to->replaces && ftruncate(to->descriptor, 0))
		return errno;
	to->replaces = false;
	return 0;
}

static int write_report(struct destination *to, const char *text, size_t size)
{
	int error = to->is_file ? make_room(to, size) : 0;
	int copy;

	error = error ?: write_all(to->descriptor, text, size);
	/* A network file system may report a failure only at a close. */
	copy = error ? -1 : dup(to->descriptor);
	return copy >= 0 && close(copy) ? errno : error;
}

/* Turns from a file to stderr, and from there to a temporary file. */
static bool turn_elsewhere(struct destination *to, int error)
{
	if (to->descriptor != STDERR_FILENO && !to->failed) {
		warn_user("cannot write %s: %s; the report follows here",
			  to->name, strerror(error));
		to->descriptor = STDERR_FILENO;
	} else if (to->descriptor == STDERR_FILENO) {
		char *path = format_text("%s/pmuctr-stat.XXXXXX",
					 getenv("TMPDIR") ?: "/tmp");

		to->descriptor = mkostemp(path, O_CLOEXEC);
		free(path);
	} else {
		to->descriptor = -1;
	}
	to->is_file = false;
	to->failed = true;
	return to->descriptor >= 0;
}

void deliver(struct destination *to, const char *text, size_t size)
{
	int error;

	do
		error = write_report(to, text, size);
	while (error && turn_elsewhere(to, error));
}
