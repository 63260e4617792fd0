#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The checks of the lessons that need the emulator's caches and predictor, on
# right and wrong answers.

# shellcheck source=tests/course/verdicts.sh
. "$(dirname "$0")/verdicts.sh"

lesson 6-caches
accepts bands
rejects "are wrong" swaps-indices no-clearing 32-bits whole-bands-only
rejects "too many misses" four-at-once eight-at-once transposes

lesson 7-branches
accepts wide-difference
rejects "the wrong ones" sorts leaves-holes above-only sign-only \
	sign-of-difference
rejects "too many mispredictions" hints

lesson 8-hot-spot
accepts shifts high-bits
rejects "should have" skips-crc first-in-chain
rejects "too many cycles" faster-crc twice-the-buckets multiplies moves-to-front
finish
