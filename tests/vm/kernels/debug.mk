# SPDX-License-Identifier: GPL-2.0
# Read before each makefile of a debug kernel, but not of the module, which is
# instrumented whole.  Emulated, a kernel that checks all of itself needs a
# minute to boot; so KASAN covers only the code that is handed the module's
# memory (locks, lists, work, timers, RCU, signals, copies), and UBSAN none.
checked := kernel kernel/locking kernel/rcu kernel/time lib
KASAN_SANITIZE = $(if $(filter $(checked),$(obj)),,n)
KASAN_SANITIZE_lockdep.o := n
# x86's PVH entry calls memcmp() before KASAN is ready.
KASAN_SANITIZE_string.o := n
UBSAN_SANITIZE := n
