// SPDX-License-Identifier: BSD-3-Clause
/* All that differs between the sonames: this file is compiled once for each. */
#include <papi.h>

#include "api/api.h"

#ifndef PC_PAPI_MINOR
#define PC_PAPI_MINOR PAPI_VERSION_MINOR(PAPI_VERSION)
#endif

const int pc_version = PAPI_VERSION_NUMBER(PAPI_VERSION_MAJOR(PAPI_VERSION),
					   PC_PAPI_MINOR, 0, 0);
