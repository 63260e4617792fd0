/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef PC_DEVICE_H
#define PC_DEVICE_H

/* The handle of a PAPI_DEV_TYPE_ID__*, or NULL: Fortran holds the number. */
void *pc_device_type_handle(int type);

#endif
