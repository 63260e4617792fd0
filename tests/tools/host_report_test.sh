#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# pmuctr report, on files that a script makes of binaries that are compiled here.

# shellcheck source=tests/tools/common.sh
. "$(dirname "$0")/common.sh"
PATH=$here/../../bin:$PATH

# recording: makes perf.data from the script on stdin, after an event and an exec.
recording() {
	{
		printf 'event cycles\nexecute prog\n'
		cat
	} | python3 -B "$here/data/samples/sample_file.py" perf.data
}

# library NAME FUNCTION...: each has a frame, and a line of NAME.c to itself.
library() {
	name=$1
	shift
	for function; do
		echo "void $function(void) { for (volatile int i = 0; i < 9; i++); }"
	done >"$name.c"
	# shellcheck disable=SC2086 # a list of flags
	gcc -g -shared -fPIC ${FLAGS-} -o "$name.so" "$name.c"
}

# folded ARGUMENT...: the stacks on one line, without the gap at their root.
folded() {
	pmuctr report --folded "$@" 2>err | sed 's/\[missing callers\];//' |
		paste -sd '|'
}

# patch_file OFFSET BYTES: overwrites a part of perf.data.
patch_file() {
	printf '%b' "$2" | dd of=perf.data bs=1 seek="$1" conv=notrunc status=none
}

shares_go_by_period_and_recursion_counts_once() {
	library a top walk leaf
	recording <<-END
		map a.so
		sample 600 top walk walk walk leaf
		sample 100 top walk walk
		sample 100 top walk
		sample 200 top leaf
	END
	pmuctr report >out
	contains out '4 samples of cycles, which stand for a count of 1000'
	matches out '^ 80.00% +80.00% +2  a.so +leaf$'
	matches out '^ 20.00% +80.00% +2  a.so +walk$'
	matches out '^  0.00% +100.00% +0  a.so +top$'
	pmuctr report --sort line >out
	matches out '^ 80.00% +80.00% +2  a.c:3 +leaf$'
	pmuctr report --sort module >out
	matches out "^100.00% +100.00% +4  a.so +$(pwd -P)/a.so\$"
	same 'prog;top;leaf 200|prog;top;walk 100|prog;top;walk;walk 100|prog;top;walk;walk;walk;leaf 600' \
		"$(folded)"
}

# The records stand out of order, as those of several CPUs do.
samples_see_the_mappings_of_their_time() {
	library a first
	library b second
	recording <<-END
		at 3000
		map b.so
		sample 2 second
		at 2000
		map a.so
		sample 1 first
		fork 200 200
		at 4000
		sample 4 first
		execute next
		sample 8 first
		task 100 100
		fork 100 101
		name worker
		sample 16 second
	END
	same 'next;[unknown] 8|prog;first 5|prog;second 2|worker;second 16' "$(folded)"
	pmuctr report --sort thread >out
	matches out '^ 51.61% .* 101 +worker$'
	matches out '^ 12.90% .* 200 +prog$'
	printf 'map a.so\nname ""\nsample 1 first\n' | recording
	same '[unnamed];first 1' "$(folded)"
}

each_event_has_its_table() {
	library a first second
	recording <<-END
		map a.so
		sample 1 first
		event misses:u
		sample 1 second
		lose 7
		throttle
	END
	exits 0 pmuctr report
	same 2 "$(grep -c '^100.00%' out)"
	contains err '7 records were lost'
	contains err 'throttled 1 times'
	same 'prog;first 1' "$(folded)"
	contains err 'of cycles alone; -e chooses among cycles, misses:u'
	same 'prog;second 1' "$(folded -e misses)"
	same 'prog;second 1' "$(folded -e MISSES)"
	refuses 1 'no samples of faults, only of cycles, misses:u' pmuctr report -e faults
}

# inlined COMPILER FLAG...
inlined() {
	cat >a.c <<-END
		static inline void inner(volatile int *p) { *p += 1; *p *= 3; }
		static inline void middle(volatile int *p) { inner(p); *p = 5; }
		void outer(volatile int *p) { middle(p); }
	END
	"$@" -O2 -g -shared -fPIC -o a.so a.c
	printf 'map a.so\nsweep outer\n' | recording
	folded --sort line >out
	contains out 'prog;outer a.c:3;middle a.c:2;inner a.c:1 '
	pmuctr report >out
	matches out '^100.00% +100.00% .* outer$'
	matches out '^ +- +[1-9][0-9.]+% .* inner \(inlined\)$'
	folded --no-inline >out
	matches out '^prog;outer [0-9]+$'
}

inlined_functions_have_frames_and_lines() {
	inlined gcc
	inlined gcc -gdwarf-4 -gz
	inlined gcc -gsplit-dwarf
	inlined gcc -flto
	# As clang leaves it.
	objcopy --remove-section .debug_aranges a.so
	folded >out
	contains out 'outer;middle;inner '
}

inlined_namesakes_stay_apart() {
	cat >a.cc <<-END
		namespace { struct A { void step(volatile int *p) { *p += 1; } };
		struct B { void step(volatile int *p) { *p *= 3; } }; }
		extern "C" void outer(volatile int *p) { A().step(p); B().step(p);
		[p] { *p -= 5; }();
		[p] { *p ^= 7; }(); }
	END
	for file in one two; do
		echo "static inline void step(volatile int *p) { *p += 1; }
		void $file(volatile int *p) { step(p); }" >"$file.c"
	done
	gcc -O2 -g -shared -fPIC -o a.so a.cc one.c two.c
	printf 'map a.so\nsweep outer\nsweep one\nsweep two\n' | recording
	pmuctr report >out
	for name in 'step [a.cc:1]' 'step [a.cc:2]' 'operator() [a.cc:4]' 'operator() [a.cc:5]'; do
		contains out "$name (inlined)"
	done
	same 2 "$(grep -c ' step (inlined)' out)"
}

# As libgomp calls a parallel region, or qsort() a comparison.
a_chain_that_a_library_breaks_has_a_gap() {
	library a main region
	FLAGS='-O1 -fomit-frame-pointer' library b runtime
	printf 'map a.so 1\nmap b.so 2\nsample 3 runtime region\nsample 1 runtime main\n' |
		recording
	exits 0 pmuctr report --folded
	same 'prog;[missing callers];runtime;region 3|prog;runtime;main 1' "$(paste -sd '|' out)"
	contains err '50% of the samples lack some callers'
}

# As in a static program, where the frame pointer is left at .init_array.
a_pointer_to_a_function_is_no_caller() {
	FLAGS='-O1 -fomit-frame-pointer' library a bystander target busy
	printf 'map a.so\nsample 1 &target busy\n' | recording
	exits 0 pmuctr report --folded
	same 'prog;[missing callers];busy 1' "$(cat out)"
}

a_moved_binary_is_found_by_its_id() {
	mkdir built copied flat
	library a first
	mv a.so built
	printf 'map built/a.so\nsample 1 first\n' | recording
	same 'prog;first 1' "$(folded --symfs flat)"
	mv built/a.so flat
	same 'prog;first 1' "$(folded --symfs flat)"
	mv perf.data flat/a.so copied
	same 'prog;first 1' "$(folded -i copied/perf.data)"
	library a other
	mv a.so copied
	same 'prog;[a.so] 1' "$(folded -i copied/perf.data)"
	contains err 'cannot be found without the binaries'
}

debug_files_are_found_by_link_and_by_id() {
	FLAGS=-fvisibility=hidden library a hidden
	printf 'map a.so\nsample 1 hidden\n' | recording
	objcopy --only-keep-debug a.so a.debug
	start=0x$(nm a.so | sed -n 's/ t hidden$//p')
	strip a.so
	same "prog;a.so+$(printf %#x "$start") 1" "$(folded)"
	id=$(readelf -n a.so | sed -n 's/.*Build ID: //p')
	mkdir -p "store/.build-id/${id%"${id#??}"}"
	cp a.debug "store/.build-id/${id%"${id#??}"}/${id#??}.debug"
	same 'prog;hidden a.c:1 1' "$(folded --sort line --debug-dir store)"
	objcopy --add-gnu-debuglink=a.debug a.so
	same 'prog;hidden a.c:1 1' "$(folded --sort line)"
}

names_are_demangled() {
	echo 'namespace n { template <class T> T f(T x) { return x; } int g() { return f(1); } }' >a.cc
	g++ -g -shared -fPIC -o a.so a.cc
	# shellcheck disable=SC2016 # Fortran's dollar
	printf 'module grid\ncontains\nsubroutine relax\nend\nend\nsubroutine solve\n!$omp parallel\ncall x\n!$omp end parallel\nend\n' >b.f90
	gfortran -fopenmp -g -shared -fPIC -o b.so b.f90
	library c mesh_mp_refine_ _QMmeshPsmooth plain_
	recording <<-END
		map a.so 1
		map b.so 2
		map c.so 3
		sample 1 _ZN1n1fIiEET_S1_
		sample 2 __grid_MOD_relax
		sample 3 mesh_mp_refine_
		sample 4 _QMmeshPsmooth
		sample 5 plain_
		sample 6 solve_
		sample 7 solve_._omp_fn.0
	END
	same 'prog;grid::relax 2|prog;int n::f<int>(int) 1|prog;mesh::refine 3|prog;mesh::smooth 4|prog;plain_ 5|prog;solve 6|prog;solve._omp_fn.0 7' \
		"$(folded)"
}

# As in libm, whose exp@@GLIBC_2.29 is also expf64.
a_version_does_not_lengthen_an_alias() {
	echo 'void f(void) {} void expf64(void) __attribute__((alias("f")));' >a.c
	gcc -shared -fPIC -o a.so a.c
	objcopy --redefine-sym f=exp@@GLIBC_2.29 a.so
	printf 'map a.so\nsample 1 expf64\n' | recording
	same 'prog;exp 1' "$(folded)"
}

stubs_have_their_targets_names() {
	echo 'int far(void), away(void); int f(void) { return far() + away(); }' >a.c
	for flags in -Wl,-z,lazy -Wl,-z,now -Wl,-z,ibtplt; do
		gcc -shared -fPIC "$flags" -o a.so a.c
		printf 'map a.so\nsample 1 away@plt\nsample 2 far@plt\n' | recording
		same 'prog;away@plt 1|prog;far@plt 2' "$(folded)"
	done
}

kernel_symbols_come_from_kallsyms() {
	recording <<-END
		map_kernel [kernel.kallsyms]_stext 0
		map_kernel /lib/modules/snd-pcm.ko.xz 0x100000
		sample_kernel 1 0x210
		sample_kernel 2 0x100050
	END
	# The kernel itself has moved, as at a reboot.
	printf '%s\r\n' 'ffffffff92000000 T _stext' 'ffffffff92000200 t schedule' \
		'ffffffff92000300 T other' 'ffffffff81100040 t play	[snd_pcm]' >symbols
	same 'prog;play 2|prog;schedule 1' "$(folded --kallsyms symbols)"
	sed -i 's/^[0-9a-f]*/0000000000000000/' symbols
	same 'prog;[kernel] 1|prog;[snd_pcm] 2' "$(folded --kallsyms symbols)"
	contains err 'shows no addresses'
}

a_changed_binary_gives_no_wrong_name() {
	for FLAGS in -Wl,--build-id -Wl,--build-id=none; do
		library a before
		printf 'map a.so\nsample 1 before\n' | recording
		mkdir -p "old$(pwd -P)"
		cp -p a.so "old$(pwd -P)"
		library a after
		touch -d '1 minute' a.so
		same 'prog;[a.so] 1' "$(folded)"
		contains err 'a.so has changed since the recording'
		same 'prog;before 1' "$(folded --symfs old)"
	done
	rm a.so
	same 'prog;[a.so] 1' "$(folded)"
	contains err 'a.so: No such file'
	mkfifo a.so
	same 'prog;[a.so] 1' "$(folded)"
}

names_stay_text() {
	library a plain
	objcopy --redefine-sym 'plain=</text><script>x;&]]>' a.so
	mv a.so '<b>&.so'
	printf "name '\\033[2J\\377\"'\nmap '<b>&.so'\nsample 1 '</text><script>x;&]]>'\n" |
		recording
	pmuctr report --svg flame.svg
	python3 - <<-'END'
		from xml.etree import ElementTree
		tags = list(ElementTree.parse("flame.svg").iter())
		texts = [tag.text for tag in tags if tag.tag.endswith("}text")]
		assert "</text><script>x;&]]>" in texts, texts
		assert '\\x1b[2J\\xff"' in texts, texts
		assert sum(tag.tag.endswith("}script") for tag in tags) == 1
	END
	same '\x1b[2J\xff\x22;</text><script>x\x3b&]]> 1' "$(folded)"
	pmuctr report --sort thread >out
	contains out '\x1b[2J\xff"'
}

boxes_are_as_wide_as_their_shares() {
	library a top three one
	printf 'map a.so\nsample 3 top three\nsample 1 top one\n' | recording
	pmuctr report --svg - | tr -d '\n' >out
	matches out '<title>three75.00%[^<]*</title><rect x="305.00" y="56" width="885.00"'
	matches out '<title>one25.00%[^<]*</title><rect x="10.00" y="56" width="295.00"'
	exits 1 pmuctr report --svg /dev/full
	contains err 'No space left'
	refuses 1 'is the recording itself' pmuctr report --svg perf.data
}

# spoilt OFFSET BYTES MESSAGE
spoilt() {
	cp whole perf.data
	patch_file "$1" "$2"
	refuses 1 "$3" pmuctr report
}

damage_is_named() {
	refuses 1 'run pmuctr record first' pmuctr report
	refuses 1 'not a regular file' pmuctr report -i .
	: >perf.data
	refuses 1 'is empty' pmuctr report
	recording </dev/null
	refuses 1 'has no samples' pmuctr report
	library a first second
	printf 'map a.so\nsample 1 first\nsample 2 second\n' | recording
	cp perf.data whole
	data=$(od -An -tu8 -j40 -N8 whole)
	last=$((data + $(od -An -tu8 -j48 -N8 whole) - 72))
	spoilt 0 'text' 'not a sample file'
	spoilt 0 '2ELIFREP' 'other byte order'
	spoilt 8 '\020' 'written to a pipe'
	spoilt 16 '\001' 'list of events has an impossible size'
	spoilt 48 '\0\0' 'the recorder was killed'
	spoilt 75 '\010' 'is compressed'
	spoilt $((last + 6)) '\0' "at byte $last: a record has no type, or an impossible size"
	spoilt $((last + 6)) '\377' 'runs past the end'
	spoilt $((last + 48)) '\011' 'shorter than its fields'
	same 'prog;first 1' "$(folded --salvage)"
	head -c 50 whole >perf.data
	refuses 1 'cut short within its header' pmuctr report
	head -c -20 whole >perf.data
	refuses 1 "names are cut short" pmuctr report
	head -c $((last + 20)) whole >perf.data
	refuses 1 'it is cut short; --salvage' pmuctr report
	same 'prog;first 1' "$(folded --salvage)"
	head -c $(($(od -An -tu8 -j40 -N8 whole) + 4)) whole >perf.data
	exits 1 pmuctr report --salvage
	contains err 'no samples before the damage'
}

mistakes_are_refused() {
	refuses 2 'function, line, module or thread' pmuctr report --sort size
	refuses 2 'name a file with -i' pmuctr report perf.data
	refuses 1 'cannot find nowhere, of --symfs' pmuctr report --symfs nowhere
	refuses 1 '--debug-dir takes a folder' pmuctr report --debug-dir /dev/null
	refuses 125 'use --call-graph dwarf' pmuctr record -g dwarf true
	refuses 125 'give a command' pmuctr record
	refuses 125 'a period with -c or a frequency' pmuctr record -c 1 -F 1 true
	refuses 125 'fp, dwarf or dwarf,BYTES' pmuctr record --call-graph lbr true
	refuses 125 'needs the name of a file' pmuctr record -o - true
	refuses 125 '-m takes a whole number' pmuctr record -m 3G true
}

# pmuctr record wrote these in a guest, whose binaries are not here.
format_1_still_opens() {
	for kind in fp dwarf; do
		pmuctr report --sort module -i "$here/data/samples/1-$kind.data" >out
		contains out 'samples of instructions'
		matches out '^ *(9[0-9]|100)\...% .* shares-fp '
	done
}

the_reader_survives_a_fuzzer() {
	library a top leaf
	printf 'map a.so\nsample 1 top leaf\nfork 2 2\nevent b\nsweep leaf\nlose 1\n' | recording
	python3 -B "$here/data/samples/fuzz.py" "${PMUCTR_ROUNDS:-500}" perf.data \
		"$here"/data/samples/*.data
}

check_each shares_go_by_period_and_recursion_counts_once \
	samples_see_the_mappings_of_their_time each_event_has_its_table \
	inlined_functions_have_frames_and_lines inlined_namesakes_stay_apart \
	a_chain_that_a_library_breaks_has_a_gap a_pointer_to_a_function_is_no_caller \
	a_moved_binary_is_found_by_its_id \
	debug_files_are_found_by_link_and_by_id names_are_demangled \
	a_version_does_not_lengthen_an_alias \
	stubs_have_their_targets_names kernel_symbols_come_from_kallsyms \
	a_changed_binary_gives_no_wrong_name names_stay_text \
	boxes_are_as_wide_as_their_shares damage_is_named mistakes_are_refused \
	format_1_still_opens the_reader_survives_a_fuzzer
finish
