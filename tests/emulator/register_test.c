// SPDX-License-Identifier: GPL-2.0
/* The PMU's registers, reached without a driver. */
#include <signal.h>

#include "kselftest_harness.h"
#include "loops.h"
#include "perf.h"

#ifdef __x86_64__
#include "msr.h"
#include "registers-x86_64.h"
#include "faults-x86_64.h"
#elif defined(__riscv)
#include "registers-riscv64.h"
#else
#include "registers-arm64.h"
#endif

TEST_HARNESS_MAIN
