/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * The handover: memory in which the processes of a command leave the final
 * values of software-defined events for pmuctr stat. Stat makes it, as a memfd
 * whose size is sealed, and trusts nothing in it. The number in the variable's
 * name must rise with any change here.
 */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

/* It holds stat's pid and descriptor, and the file's device and inode. */
#define SDE_HANDOVER_VARIABLE "PMUCTR_SDE_HANDOVER_1"
#define SDE_HANDOVER_FORMAT "%d:%d:%ju:%ju"

#define SDE_HANDOVER_EVENTS 256
#define SDE_HANDOVER_NAME 1024
#define SDE_HANDOVER_RECEIPTS (1 << 18)

enum sde_receipt_state {
	SDE_BLANK,
	SDE_OWED, /* the event is registered */
	SDE_INHERITED, /* the same, in a child of fork() */
	SDE_UNSAFE, /* its memory may have gone before it could be read */
	SDE_NO_NUMBER,
	SDE_FINAL,
};

/* How the values of several processes make one. */
enum sde_merger {
	SDE_ADD,
	SDE_GREATEST,
	SDE_LEAST
};

/* One event in one process. */
struct sde_receipt {
	int64_t value;
	uint32_t event;
	uint8_t real; /* @value is the bits of a double */
	uint8_t merger;
	_Atomic uint8_t state; /* it is written last */
	uint8_t unused;
};

struct sde_handover {
	uint32_t event_count;
	atomic_uint receipt_count; /* past the limit if one found no room */
	char names[SDE_HANDOVER_EVENTS][SDE_HANDOVER_NAME]; /* LIBRARY::NAME */
	struct sde_receipt receipts[SDE_HANDOVER_RECEIPTS];
};
