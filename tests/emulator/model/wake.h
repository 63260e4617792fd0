/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMU_WAKE_H
#define PMU_WAKE_H

bool guest_is_in_s3(void);

#endif
