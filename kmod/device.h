/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCTR_DEVICE_H
#define PMUCTR_DEVICE_H

int pmuctr_device_init(void);
void pmuctr_device_exit(void);

#endif
