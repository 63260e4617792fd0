#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The runner passes nothing that a test file did not finish and report.

. ../support/tap.sh

# counts "PASSED FAILED SKIPPED" ENDING LINE...: ENDING is the line in which
# run_kselftest.sh reports the file's exit status.
counts() {
	expected=$1 ending=$2
	shift 2
	{
		printf '# %s\n' 'selftests: a: b_test' "$@"
		echo "$ending"
	} | PYTHONPATH=$PMUCTR_TOP/scripts python3 -c '
import sys
from testbed.tap import Parser
parser = Parser()
(report,) = [r for b in sys.stdin.buffer.read() for r in parser.feed(bytes([b]))]
print(report.passed, len(report.failures), len(report.skips))' >seen
	same "$expected" "$(cat seen)"
}

ok='ok 1 selftests: a: b_test'
check "all pass" counts "2 0 0" "$ok" 1..2 'ok 1 x' '# not ok' 'ok 2 y'
check "a failure despite status 0" counts "1 1 0" "$ok" 'ok 1' 'not ok 2' 1..2
check "a skip is no pass" counts "0 0 1" "$ok" 1..1 'ok 1 x # SKIP needs y'
check "a skipped file" counts "0 0 1" "$ok # SKIP" '1..0 # SKIP needs y'
check "an incomplete plan" counts "1 1 0" "$ok" 1..2 'ok 1 x'
check "no plan" counts "1 1 0" "$ok" 'ok 1 x'
check "no results" counts "0 1 0" "$ok" 1..0
check "a crash at the end" counts "1 1 0" "not $ok # exit=139" 1..1 'ok 1 x'
finish
