#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Where Arm's PMU can be neither had nor borrowed, the module names the cure.

# shellcheck source=tests/support/tap.sh
. "$(dirname "$0")/../support/tap.sh"
# shellcheck source=tests/kmod/refusal.sh
. "$(dirname "$0")/refusal.sh"

check refused load_fails 'resource busy' \
	initcall_blacklist=armv8_pmu_driver_init
finish
