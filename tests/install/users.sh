# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# The ways in which users build on a pmuctr that is installed in a prefix.

data=$PWD/data

c_by_pkg_config() {
	export PKG_CONFIG_PATH="$1/lib/pkgconfig"
	eval "cc \"\$data/prog.c\" $(pkg-config --cflags --libs papi)"
	same pmuctr "$(LD_LIBRARY_PATH=$1/lib ./a.out)"
}

static_c() {
	export PKG_CONFIG_PATH="$1/lib/pkgconfig"
	eval "cc -static \"\$data/prog.c\" \
		$(pkg-config --static --cflags --libs papi)"
	same pmuctr "$(./a.out)"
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

commands() {
	"$1/bin/papi_version"
	"$1/bin/pmuctr" --help
}

# check_users LABEL PREFIX
check_users() {
	for way in c_by_pkg_config static_c cxx_by_cmake fortran commands; do
		check "$1: $way" $way "$2"
	done
}
