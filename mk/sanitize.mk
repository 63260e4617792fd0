# SPDX-License-Identifier: BSD-3-Clause
# SANITIZE=address,undefined or SANITIZE=thread, with a BUILD folder of its own.
# Guests lack the run-time libraries, so programs carry them.
ifdef SANITIZE
override CFLAGS += -O1 -fsanitize=$(SANITIZE) -fno-sanitize-recover=all \
	-static-libasan -static-libubsan -static-libtsan
WARNINGS := $(filter-out -Werror,$(WARNINGS))
endif
