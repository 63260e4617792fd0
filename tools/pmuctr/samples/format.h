/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * The layout of perf.data, as far as <linux/perf_event.h> does not give it. See
 * tools/perf/Documentation/perf.data-file-format.txt in Linux, and for what
 * pmuctr writes, docs/sample-files.md.
 */
#ifndef TOOLS_SAMPLES_FORMAT_H
#define TOOLS_SAMPLES_FORMAT_H

#include <linux/perf_event.h>
#include <stdint.h>

#define DEFAULT_SAMPLE_FILE "perf.data"
#define FILE_MAGIC 0x32454c4946524550ULL /* "PERFILE2" */

struct file_section {
	uint64_t offset;
	uint64_t size;
};

struct file_header {
	uint64_t magic;
	uint64_t size;
	uint64_t attr_size; /* with the section of ids that follows each */
	struct file_section attrs;
	struct file_section data;
	struct file_section unused;
	uint64_t features[4]; /* a section for each bit follows the data */
};

enum feature {
	FEATURE_BUILD_ID = 2,
	FEATURE_HOSTNAME = 3,
	FEATURE_OS_RELEASE = 4,
	FEATURE_VERSION = 5,
	FEATURE_ARCH = 6,
	FEATURE_CPU_COUNT = 7,
	FEATURE_CPU_NAME = 8,
	FEATURE_COMMAND_LINE = 11,
	FEATURE_EVENT_NAMES = 12,
	FEATURE_FOLDER = 24,
	FEATURE_COMPRESSED = 27,
	/* Ours. perf passes over it; Android's simpleperf has those from 128. */
	FEATURE_HOLES = 224,
};

/* The section of FEATURE_HOLES. */
struct holes {
	uint64_t causes; /* PMUCTR_STATUS_* */
	uint64_t waited; /* nanoseconds without the counter */
};

/* Records that the recorder makes, not the kernel. */
enum {
	RECORD_FIRST_OF_TOOL = 64,
	RECORD_FINISHED_ROUND = 68,
	RECORD_AUXTRACE = 71,
	RECORD_EVENT_UPDATE = 78,
	RECORD_COMPRESSED = 81,
	RECORD_COMPRESSED2 = 83,
};

#define UPDATE_OF_NAME 2

/* These are newer than the oldest headers that we build with. */
#define MISC_MMAP_BUILD_ID (1 << 14)
#define MISC_BUILD_ID_SIZE (1 << 15)
#define FORMAT_LOST (1 << 4)
#define BRANCH_COUNTERS (1 << 19)

#define MAX_BUILD_ID 20

struct build_id {
	uint8_t bytes[MAX_BUILD_ID];
	uint8_t size; /* 0 if there is none */
};

/* An entry of FEATURE_BUILD_ID, which a file's name follows. */
struct build_id_entry {
	struct perf_event_header header;
	int32_t pid;
	struct build_id id;
	uint8_t reserved[3];
};

/* PERF_RECORD_MMAP2, which a file's name follows. MMAP ends after @offset. */
struct mmap_record {
	struct perf_event_header header;
	int32_t pid, tid;
	uint64_t start, length, offset;
	union {
		struct {
			uint32_t major, minor;
			uint64_t inode, generation;
		};
		struct { /* with MISC_MMAP_BUILD_ID */
			uint8_t id_size, reserved[3];
			uint8_t id_bytes[MAX_BUILD_ID];
		};
	};
	uint32_t protection, flags;
};

#define KERNEL_PID (-1)
/* In a mapping, the name of the symbol whose address is in @offset follows. */
#define KERNEL_NAME "[kernel.kallsyms]"
#define VDSO_NAME "[vdso]"
#define ANONYMOUS_NAME "//anon"
#define DELETED " (deleted)"

/*
 * Begins the raw data of a sample whose chain is of frame pointers. The field of
 * PERF_SAMPLE_STACK_USER follows: in its own place, it would
 * make perf show each caller twice. The last byte is the format's version.
 */
#define STACK_TOP_TAG 0x01434d50 /* "PMC\1" */

#endif
