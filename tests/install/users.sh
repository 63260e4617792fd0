# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# The ways in which users build on a pmuctr that is installed in a prefix.

data=$PWD/data

c_by_pkg_config() {
	export PKG_CONFIG_PATH="$1/lib/pkgconfig"
	eval "cc \"\$data/prog.c\" $(pkg-config --cflags --libs papi)"
	same pmuctr "$(LD_LIBRARY_PATH=$1/lib ./a.out)"
}

archive_alone() {
	cc -I"$1/include" "$data/prog.c" "$1/lib/libpapi.a"
	same pmuctr "$(./a.out)"
	cc -shared -fPIC -I"$1/include" "$data/prog.c" "$1/lib/libpapi.a" -Wl,-z,defs
}

static_c() {
	export PKG_CONFIG_PATH="$1/lib/pkgconfig"
	eval "cc -static \"\$data/prog.c\" \
		$(pkg-config --static --cflags --libs papi)"
	same pmuctr "$(./a.out)"
}

software_defined_events() {
	export PKG_CONFIG_PATH="$1/lib/pkgconfig"
	for how in '' --static; do
		eval "cc $how -Wl,--fatal-warnings \"\$data/instrumented.c\" \
			$(pkg-config $how --cflags --libs sde papi)"
		same 42 "$(LD_LIBRARY_PATH=$1/lib ./a.out)"
	done
	gfortran -std=f2003 -c "$1/include/papi_sde.f90"
}

cxx_by_cmake() {
	cmake -DCMAKE_PREFIX_PATH="$1" "$data"
	cmake --build .
	same pmuctr "$(./prog)"
}

fortran() {
	gfortran -I"$1/include" "$data/prog.f90" -L"$1/lib" -lpapi
	same initialised "$(LD_LIBRARY_PATH=$1/lib ./a.out)"
}

fortran_module() {
	gfortran -I"$1/include" "$data/module.f90" -L"$1/lib" -lpapi
	same initialised "$(LD_LIBRARY_PATH=$1/lib ./a.out)"
	# Where the compiled module does not suit the compiler, its source serves.
	gfortran -std=f2003 -c "$1/include/papi.f90"
	gfortran "$data/module.f90" -L"$1/lib" -lpapi
	sed 's/init(version)/init(version, version)/' "$data/module.f90" >wrong.f90
	gfortran -c wrong.f90 2>errors && return 1
	contains errors 'More actual than formal arguments'
}

one_version_everywhere() {
	version=$(PKG_CONFIG_PATH=$1/lib/pkgconfig pkg-config --modversion papi)
	same "PAPI Version: $version" "$("$1/bin/papi_version")"
	PKG_CONFIG_PATH=$1/lib/pkgconfig pkg-config "papi-$version" "papi-${version%.*.*}"
	contains "$1/lib/cmake/PAPI/PAPIConfigVersion.cmake" "VERSION $version)"
	same "libpapi.so.${version%.*.*}" "$(readlink "$1/lib/libpapi.so")"
}

every_soname() {
	for release in 6.0 7.0 7.1 7.2; do
		readelf -d "$1/lib/libpapi.so.$release" >dynamic
		contains dynamic "soname: [libpapi.so.$release]"
	done
}

commands() {
	"$1/bin/papi_version"
	"$1/bin/pmuctr" --help
}

# check_users LABEL PREFIX
check_users() {
	for way in c_by_pkg_config static_c archive_alone cxx_by_cmake fortran \
		fortran_module one_version_everywhere every_soname commands \
		software_defined_events; do
		check "$1: $way" $way "$2"
	done
}
