/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCTR_SHARE_H
#define PMUCTR_SHARE_H

#include <linux/list.h>

struct pmuctr_context;

/* What a context needs of the machine in order to count. */
struct pmuctr_claim {
	u64 counters;
	bool secret; /* the threads that it watches must not see its counts */
	bool user_read;
};

/* Changes under the write side of pmuctr_lock. */
struct pmuctr_share {
	struct list_head link; /* among the users of the lease, or empty */
	struct pmuctr_claim claim;
	bool counting;
	bool cut_off; /* since its configuration, by the loss of the lease */
	bool granted; /* its thread may read the hardware */
	u32 last_epoch;
};

/* Under either side of pmuctr_lock: is there nothing to change? */
bool pmuctr_share_holds(const struct pmuctr_context *context,
			const struct pmuctr_claim *claim);

/* Under the write side. The caller reconfigures the slots before it lets go. */
int pmuctr_share_claim(struct pmuctr_context *context,
		       const struct pmuctr_claim *claim, u64 *taken);
/* Under the write side, once the slots have stopped or ended. */
void pmuctr_share_yield(struct pmuctr_context *context);
/* Under the write side, once the slots have ended. */
void pmuctr_share_leave(struct pmuctr_context *context);
/* Under the write side: gives the PMU back now, if nobody is using it. */
void pmuctr_share_settle(void);

void pmuctr_share_exit(void);

#endif
