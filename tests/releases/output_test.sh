#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Our utilities and installed names against those of Debian's PAPI 7.2.

. ../support/tap.sh
. ./host.sh

release=$(debian sid runtime papi-tools) || exit
files=$(debian sid unpack libpapi7.2 libpapi-dev papi-tools) || exit

# Those whose output does not vary from run to run.
write_commands() {
	cat >commands <<-'END'
		papi_avail
		papi_avail -a --br
		papi_avail -d
		papi_avail -e PAPI_L1_TCM
		papi_avail -e PAPI_BRU_IDL
		papi_avail -e INST_RETIRED
		papi_avail -e perf::INSTRUCTIONS:u=1
		papi_avail -e NOPE
		papi_native_avail -e INST_RETIRED
		papi_native_avail -e NOPE
		papi_component_avail -d
		papi_event_chooser PRESET PAPI_TOT_INS
		papi_event_chooser PRESET PAPI_TOT_INS PAPI_TOT_INS
		papi_event_chooser PRESET PAPI_BRU_IDL
		papi_event_chooser PRESET NOPE
		papi_decode
		papi_xml_event_info -p PAPI_TOT_INS
		papi_error_codes
		papi_version
		papi_hardware_avail
	END
}

# Both run on our library, so only the utilities can differ.  The cause of
# an error is left out: ours print it, and theirs have the library do so.
the_output_is_byte_for_byte_theirs() {
	mkdir -p work/bin
	cd work
	for tool in "$release"/usr/bin/papi_*; do
		launcher "bin/${tool##*/}" "/opt/tools/${tool##*/}"
	done
	write_commands
	# shellcheck disable=SC2016 # the guest expands these
	guest --copy "$release/$libraries:/opt/release" \
		--copy "$release/usr/bin:/opt/tools" --share . -- sh -c '
		while read -r command; do
			echo "$ $command" | tee -a ours >>theirs
			$command >>ours 2>ours.err
			bin/$command >>theirs 2>theirs.err
			grep -v "^${command%% *}: " ours.err >>ours
			grep -v "^PAPI error: " theirs.err >>theirs
		done <commands; :'
	contains theirs "Event NOPE can't be found"
	diff theirs ours
}

the_writers_raw_output_is_theirs() {
	mkdir reports
	cp "$top/tests/tools/data/rank.json" reports/rank_000007.json
	for type in summary detail; do
		set -- --source_dir reports --notation raw --type "$type"
		python3 "$files/usr/bin/papi_hl_output_writer" "$@" >theirs
		"$PMUCTR_BUILD/bin/papi_hl_output_writer.py" "$@" | diff theirs -
	done
}

names_in() {
	(cd "$1" && find bin include lib ! -type d | sed 's,.*/,,' | sort -u)
}

# coming-from-papi.md accounts for those that are missing.
their_files_are_installed() {
	make -s -C "$top" install DESTDIR="$PWD" PREFIX=/usr LIBDIR=lib
	names_in usr >ours
	names_in "$files/usr" | comm -23 - ours >missing
	same "libpapi.so.7.2.0.0 papi_components_config_event_defs.h" \
		"$(xargs <missing)"
}

check_each the_output_is_byte_for_byte_theirs the_writers_raw_output_is_theirs \
	their_files_are_installed
finish
