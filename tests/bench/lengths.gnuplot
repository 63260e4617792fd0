# SPDX-License-Identifier: GPL-2.0
# The columns of $errors: the length, then the error of each way to measure it.

set terminal svg size 720,440 font "sans-serif,14" background "white"
set title "Error of an instruction count (emulated arm64, one event)"
set logscale xy
set xlabel "instructions in the region"
set ylabel "error"
set xtics ("10" 10, "100" 1e2, "1,000" 1e3, "10,000" 1e4, "100,000" 1e5, "1 M" 1e6)
set ytics ("none" 1e-4, "0.001%%" 1e-3, "0.01%%" 1e-2, "0.1%%" 0.1, "1%%" 1, \
	"10%%" 10, "100%%" 100, "1000%%" 1000)
set xrange [9:1.1e6]
set yrange [5e-5:5000]
set grid
set key top right

# A logarithmic axis has no zero.
shown(error) = error > 0 ? error : 1e-4

plot $errors using 1:(shown($2)) with linespoints lw 2 pt 5 lc "#d55e00" \
		title "Debian's PAPI: start, stop", \
	"" using 1:(shown($3)) with linespoints lw 2 pt 4 dt 2 lc "#d55e00" \
		title "Debian's PAPI: two reads", \
	"" using 1:(shown($4)) with linespoints lw 2 pt 7 lc "#0072b2" \
		title "pmuctr: start, stop", \
	"" using 1:(shown($5)) with linespoints lw 2 pt 6 dt 2 lc "#0072b2" \
		title "pmuctr: two reads", \
	"" using 1:(shown($6)) with linespoints lw 2 pt 9 lc "#009e73" \
		title "pmuctr.h, calibrated"
