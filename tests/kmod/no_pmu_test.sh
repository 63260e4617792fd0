#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# On a machine without a PMU, the module says so and does not load.

# shellcheck source=tests/support/tap.sh
. "$(dirname "$0")/../support/tap.sh"
# shellcheck source=tests/kmod/refusal.sh
. "$(dirname "$0")/refusal.sh"

check refused load_fails 'No such device' 'give the guest a PMU'
check refused_again load_fails 'No such device' 'give the guest a PMU'
finish
