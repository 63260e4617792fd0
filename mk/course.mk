# SPDX-License-Identifier: BSD-3-Clause
# The lessons of docs/course.  Each is linked once with the reader's exercise
# and once with its solution.

COURSE := examples/course
LESSONS := $(notdir $(patsubst %/,%,$(wildcard $(COURSE)/*/)))

# Only the lesson on overflow uses the library.
define lesson-program
TEST_PROGRAMS += $(BUILD)/tests/course/$1.$2
$(BUILD)/tests/course/$1.$2: \
	$(call objects,$(COURSE)/$1/lesson.c $(COURSE)/$1/$2.c) \
	$(if $(filter %overflow,$1),$(LIB_SO),$(call objects,$(COURSE)/device.c))
endef
$(foreach l,$(LESSONS),$(foreach v,exercise solution, \
	$(eval $(call lesson-program,$l,$v))))

lesson-machine = $(or $(MACHINE),arm64)
lesson-arch = $(or $(filter arm64 riscv64,$(lesson-machine)),x86_64)
lesson-name = $(or $(filter $N-%,$(LESSONS)), \
	$(error N is '$N', but must be a lesson from 1 to $(words $(LESSONS))))
lesson-file = build/$(lesson-arch)/tests/course/$(lesson-name).$(if \
	$(SOLVED),solution,exercise)

.PHONY: lesson
## lesson: run lesson N=1 of docs/course in a guest (SOLVED=1, MACHINE=intel)
lesson:
	$(Q)scripts/need build $(if $(filter $(lesson-arch),$(HOST_ARCH)),,cross) \
		$(filter riscv64,$(lesson-arch))
	$(Q)$(MAKE) ARCH=$(lesson-arch) $(lesson-file)
	$(Q)scripts/vm --machine $(lesson-machine) --timeout 120 \
		--copy $(lesson-file):/usr/local/bin/lesson -- lesson </dev/null
