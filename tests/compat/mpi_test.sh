#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# A job of two ranks under Debian's MPICH, and Debian's tool on its reports.

here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/compat/host.sh
. "$here/host.sh"

# Prints each rank's instructions in millions, as Debian's tool merges them.
merged_millions() {
	peer=$("$top/scripts/debian" unpack arm64 libpapi7.0 libpapi-dev papi-tools)
	python3 "$peer/usr/bin/papi_hl_output_writer" --source papi_hl_output \
		--type detail --notation raw |
		python3 -c 'import json, sys
for rank, data in sorted(json.load(sys.stdin)["ranks"].items()):
    count = int(data["threads"]["0"]["regions"]["0"]["PAPI_TOT_INS"])
    print(f"{rank}:{count / 1e6:.3f}", end=" ")'
}

two_ranks_count_and_report() {
	fetch compat/mpi/ranks
	# Ranks poll while they wait, so they need CPUs that run at once.
	guest --cpus 2 --parallel --package mpich \
		--env PAPI_EVENTS=PAPI_TOT_INS --env UCX_TLS=self,sm \
		-- mpiexec.mpich -n 2 ./ranks
	same 'rank_000000.json rank_000001.json' "$(cd papi_hl_output && echo *)"
	same '0:1.000 1:2.000 ' "$(merged_millions)"
}

# Python refuses invalid UTF-8 and control characters, as strict JSON does.
any_name_gives_valid_json() {
	fetch papi/programs/regions
	cat >job <<-'END'
		for byte in $(seq 255); do
			name=$(printf "a\\$(printf %o $byte)\\200\\200\\200z")
			set -- "$@" "+$name" "?$name" "-$name"
		done
		./regions "$@"
	END
	guest -- sh job
	same 255 "$(python3 -c 'import json, sys
report = json.load(open(sys.argv[1], encoding="utf-8"))
print(len({r["name"] for r in report["threads"]["0"]["regions"].values()}))' \
		papi_hl_output/*.json)"
}

check_each two_ranks_count_and_report any_name_gives_valid_json
finish
