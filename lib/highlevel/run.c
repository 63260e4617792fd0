// SPDX-License-Identifier: BSD-3-Clause
/*
 * Which processes are one run. A folder is an earlier run's if it was last
 * written before this process started, unless a process in it is still alive,
 * or is this one before an exec, or is another rank of this job.
 */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "highlevel/folder.h"

/* A report or a journal names its job and its process within this much. */
#define HEAD_SIZE 2048
#define KEY_OF_EVERY_HEAD "\"papi_version\""

/* A journal that has been empty for longer is of a process that was killed. */
#define LONGEST_CREATION_S 60

/* In /proc/PID/stat, the start time is this many fields after the name. */
#define START_TIME_FIELD 20

/* When and by whom the run began. A forked child belongs to the same run. */
static struct timespec started;
static pid_t started_by;

__attribute__((constructor)) static void note_start(void)
{
	clock_gettime(CLOCK_REALTIME, &started);
	started_by = getpid();
}

bool pc_hl_is_forked(void)
{
	return getpid() != started_by;
}

/* The start time tells apart processes that had the same id. */
void pc_hl_identify_process(struct pc_hl_place *place)
{
	int file = open("/proc/self/stat", O_RDONLY | O_CLOEXEC);
	char text[HEAD_SIZE] = "";
	const char *field = NULL;

	if (file >= 0) {
		if (read(file, text, sizeof(text) - 1) > 0)
			field = strrchr(text, ')');
		close(file);
	}
	for (int i = 0; field && i < START_TIME_FIELD; i++)
		field = strchr(field + 1, ' ');
	field = field ? field + 1 : "";
	snprintf(place->process, sizeof(place->process),
		 "\"process\":\"%d-%.*s\"", getpid(),
		 (int)strspn(field, "0123456789"), field);
}

static bool is_older_than_process(int folder)
{
	struct stat status;

	if (fstat(folder, &status))
		return false;
	if (status.st_mtim.tv_sec != started.tv_sec)
		return status.st_mtim.tv_sec < started.tv_sec;
	return status.st_mtim.tv_nsec < started.tv_nsec;
}

static bool head_holds(int file, const char *text)
{
	char head[HEAD_SIZE];
	ssize_t size = pread(file, head, sizeof(head), 0);

	return size > 0 && memmem(head, size, text, strlen(text));
}

bool pc_hl_is_own_journal(const char *path, const struct pc_hl_place *place)
{
	int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	bool own;

	if (file < 0)
		return false;
	own = head_holds(file, place->process);
	close(file);
	return own;
}

/* The job's own text, if this rank has not run in @folder; else NULL. */
static const char *job_to_join(int folder,
			       const struct pc_hl_settings *settings)
{
	static const char *const endings[] = { "json", "journal" };

	for (int i = 0; settings->job && i < 2; i++) {
		char name[NAME_MAX];

		snprintf(name, sizeof(name), "rank_%06d.%s", settings->rank,
			 endings[i]);
		if (!faccessat(folder, name, F_OK, 0))
			return NULL;
	}
	return settings->job;
}

/*
 * A journal is empty until its process has locked it, and our own try of the
 * lock would make that fail. The lock comes before reading, which would take a
 * live file's pages.
 */
static bool is_alive(int journal)
{
	struct stat status;

	if (!fstat(journal, &status) && !status.st_size)
		return started.tv_sec - status.st_mtime < LONGEST_CREATION_S;
	return flock(journal, LOCK_SH | LOCK_NB) && errno == EWOULDBLOCK;
}

/* Sets @job to NULL if the file is of another. */
static bool is_of_this_run(int folder, const char *name, const char *process,
			   const char **job)
{
	bool is_journal = !strcmp(strrchr(name, '.') ?: "", ".journal"), ours;
	int file;

	if (!is_journal && !*job)
		return false;
	file = openat(folder, name,
		      O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC);
	/* A journal that was listed and has gone had a live process. */
	if (file < 0)
		return is_journal && errno == ENOENT;
	ours = (is_journal && (is_alive(file) || head_holds(file, process))) ||
	       (*job && head_holds(file, *job));
	if (!ours && *job && head_holds(file, KEY_OF_EVERY_HEAD))
		*job = NULL;
	close(file);
	return ours;
}

/* Each rank of a large job comes here, so the first file to tell its job will do. */
static bool holds_only_others(DIR *listing, const char *process,
			      const char *job)
{
	bool any = false;

	for (struct dirent *entry; (entry = readdir(listing));) {
		const char *name = entry->d_name;

		any |= strcmp(name, ".") != 0 && strcmp(name, "..") != 0;
		if (!strncmp(name, "rank_", strlen("rank_")) &&
		    is_of_this_run(dirfd(listing), name, process, &job))
			return false;
	}
	return any;
}

bool pc_hl_is_earlier_run(int folder, const struct pc_hl_place *place,
			  const struct pc_hl_settings *settings)
{
	DIR *listing;
	bool earlier;
	int copy;

	if (!is_older_than_process(folder))
		return false;
	copy = fcntl(folder, F_DUPFD_CLOEXEC, 0);
	listing = fdopendir(copy);
	if (!listing) {
		if (copy >= 0)
			close(copy);
		return true;
	}
	earlier = holds_only_others(listing, place->process,
				    job_to_join(folder, settings));
	closedir(listing);
	return earlier;
}
