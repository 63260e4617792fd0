/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCTR_POWER_H
#define PMUCTR_POWER_H

int pmuctr_power_init(void);
void pmuctr_power_exit(void);

#endif
