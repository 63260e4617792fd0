#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# in-kernel.sh off|on|perf: prints the figures of one of the modules in kernel/.
set -e
module=ours
case $1 in
off)
	insmod /usr/lib/modules/ours.ko
	;;
on)
	pmuctr stat --kernel-regions -q -- insmod /usr/lib/modules/ours.ko
	;;
perf)
	module=perfs
	insmod /usr/lib/modules/perfs.ko "address=0x$(awk \
		'$3 == "perf_event_read_local" { print $1; exit }' /proc/kallsyms)"
	;;
esac
for figure in "/sys/module/$module/parameters"/*; do
	echo "kernel-${figure##*/} $(cat "$figure")"
done
rmmod $module
