# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash
# Sourced by the shell scripts of the test bed.

set -euo pipefail

say() {
	printf '%s: %s\n' "${0##*/}" "$*" >&2
}

die() {
	say "$@"
	exit 1
}

refuse_host() {
	die "this needs Debian 12 or 13.  On other systems, use the Containerfile" \
		"or the dev container: see \"Other hosts\" in docs/vm.md"
}

# First, as what follows would fail obscurely with the bash and tools of macOS.
[[ $OSTYPE == linux* ]] || refuse_host
shopt -s inherit_errexit

top=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache=$(realpath -m \
	"${PMUCTR_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/pmuctr}")
host_arch=$(uname -m | sed s/aarch64/arm64/)
# shellcheck disable=SC2034 # for the scripts that source this
readonly top cache host_arch

# Prints the host's release.  Unlike os-release, this file also gives that of a
# system which adds to Debian; Ubuntu's names no release.
host_release() {
	case $(cat /etc/debian_version 2>&1) in
	12.*) echo bookworm ;;
	13.*) echo trixie ;;
	*) refuse_host ;;
	esac
}

# Prints the comment that follows the script's licence line, and fails.
usage() {
	sed -n '3,/^$/s/^# \?//p' "$0" >&2
	exit 2
}

debian_arch() {
	case $1 in
	arm64 | riscv64) echo "$1" ;;
	x86_64) echo amd64 ;;
	*) die "unknown architecture '$1': choose arm64, riscv64 or x86_64" ;;
	esac
}

# cached NAME COMMAND...: prints the path of the cache's folder NAME, after
# running COMMAND in it if that has not yet succeeded.  Concurrent callers
# wait for the first; what an interrupted one left is thrown away.
cached() {
	local dir=$cache/$1
	shift
	[[ $cache != *[[:space:]]* ]] ||
		die "Kbuild cannot work in '$cache':" \
			"set PMUCTR_CACHE to a path without spaces"
	if [[ ! -e $dir/.complete ]]; then
		mkdir -p "${dir%/*}"
		(
			flock 9
			[[ ! -e $dir/.complete ]] || exit 0
			rm -rf "$dir"
			mkdir "$dir"
			cd "$dir"
			"$@" >&2
			touch "$dir/.complete"
		) 9>"$dir.lock"
	fi
	printf '%s\n' "$dir"
}
