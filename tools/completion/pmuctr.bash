# shellcheck shell=bash
# SPDX-License-Identifier: BSD-3-Clause
# Completion for pmuctr.  The names and options come from the command itself.

_pmuctr_offer() {
	mapfile -t COMPREPLY < <(compgen -P "${3-}" -W "$1" -- "$2")
}

# The first word of each line of "pmuctr list ARGUMENT...".
_pmuctr_names() {
	"${words[0]}" list "$@" 2>/dev/null | grep -o '^[^ ]\+'
}

# Completes the last name of a list with commas.
_pmuctr_offer_list() {
	local last=${cur##*,}

	_pmuctr_offer "$(_pmuctr_names "$@")" "$last" "${cur%"$last"}"
	__ltrim_colon_completions "$cur"
}

# The same for the kernel's functions, which are too many to offer unasked.
_pmuctr_offer_functions() {
	local last=${cur##*,}

	[[ $last ]] || return 0
	_pmuctr_offer "$(awk -v start="$last" \
		'$2 ~ /^[tT]$/ && index($3, start) == 1 { print $3 }' \
		/proc/kallsyms 2>/dev/null)" "$last" "${cur%"$last"}"
}

# Hands over to the counted command's own completion, if it has begun.
_pmuctr_counted_command() {
	local i valued=egMptCrDIxo

	[[ ${words[1]} == record ]] && valued=eFcptCom
	for ((i = 2; i <= COMP_CWORD; i++)); do
		case ${COMP_WORDS[i]} in
		--)
			((i < COMP_CWORD)) || return 1
			_command_offset $((i + 1))
			return 0
			;;
		-["$valued"] | --event | --group | --metrics | --pid | --tid | \
			--cpu | --cpus | --pin | --repeat | --delay | --timeout | \
			--interval | --interval-print | --interval-count | --pre | \
			--post | --field-separator | --output | --log-fd | --function | \
			--td-level | --freq | --count | --call-graph | --mmap-pages)
			[[ ${COMP_WORDS[i + 1]-} == = ]] && ((i++))
			((i++))
			;;
		# The shell splits an event's name at its colons.
		: | ::) ((i++)) ;;
		-*) ;;
		*)
			_command_offset $i
			return 0
			;;
		esac
	done
	return 1
}

_pmuctr() {
	local cur prev words cword cpu=()

	_init_completion -n : || return
	if ((cword == 1)); then
		_pmuctr_offer "stat record report diff list explain regs doctor --help --version" "$cur"
		return
	fi
	[[ ${words[1]} =~ ^(stat|record)$ ]] && _pmuctr_counted_command && return
	[[ " ${words[*]} " =~ \ --cpu\ ([^ ]+) ]] && cpu=(--cpu "${BASH_REMATCH[1]}")
	# record's -g takes no group.
	[[ ${words[1]} == record && $prev == -g ]] && prev=

	case $prev:$cur in
	--cpu:*) [[ ${words[1]} =~ ^(stat|record)$ ]] || _pmuctr_offer_list cpus ;;
	-e:* | --event:*) _pmuctr_offer_list events ;;
	--call-graph:*) _pmuctr_offer "fp dwarf" "$cur" ;;
	-s:* | --sort:*) _pmuctr_offer "function line module thread" "$cur" ;;
	-i:[!-]* | -i: | --input:* | --svg:* | --kallsyms:*) _filedir ;;
	--symfs:* | --debug-dir:*) _filedir -d ;;
	-g:*[./]* | --group:*[./]* | -M:*[./]* | --metrics:*[./]*) _filedir ;;
	--td-level:*) _pmuctr_offer "1 2" "$cur" ;;
	-g:* | --group:* | -M:* | --metrics:*) _pmuctr_offer_list groups ;;
	-o:* | --output:*) _filedir ;;
	-p:* | --pid:*) _pids ;;
	--function:*) _pmuctr_offer_functions ;;
	*:-*)
		_pmuctr_offer "$("${words[0]}" help "${words[1]}" 2>/dev/null |
			grep -o -- '--[a-z][a-z-]*' | sort -u)" "$cur"
		;;
	*)
		case ${words[1]} in
		diff) _filedir ;;
		explain) _pmuctr_offer_list "${cpu[@]}" events ;;
		list) _pmuctr_offer "events groups cpus" "$cur" ;;
		esac
		;;
	esac
}

complete -F _pmuctr pmuctr
