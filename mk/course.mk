# SPDX-License-Identifier: BSD-3-Clause
# The lessons of docs/course.  Each is linked once with the reader's exercise
# and once with its solution.

COURSE := examples/course
LESSONS := $(sort $(notdir $(patsubst %/,%,$(wildcard $(COURSE)/*/))))
# These need the emulator's caches and branch predictor.
MODELLED_LESSONS := 6-caches 7-branches 8-hot-spot
# Arm's top-down events need a newer core than the usual one: a Neoverse V1.
MODEL_x86_64 := --caches
MODEL_arm64 := --caches --cpu neoverse-n1 --cpu-option midr=0x410fd400
# For the call chains of a flame graph.
LESSON_FLAGS := -fno-omit-frame-pointer
$(BUILD)/obj/$(COURSE)/%.o: private OBJ_FLAGS += $(LESSON_FLAGS)

# The linker drops the library from a lesson that does not call it.
define lesson-program
TEST_PROGRAMS += $(BUILD)/tests/course/$1.$2
$(BUILD)/tests/course/$1.$2: $(LIB_SO) \
	$(call objects,$(addprefix $(COURSE)/,$1/lesson.c $1/$2.c device.c))
endef
$(foreach l,$(LESSONS),$(foreach v,exercise solution, \
	$(eval $(call lesson-program,$l,$v))))

lesson-machine = $(or $(MACHINE),arm64)
lesson-arch = $(or $(filter arm64 riscv64,$(lesson-machine)),x86_64)
lesson-name = $(or $(filter $N-%,$(LESSONS)), \
	$(error N is '$N', but must be a lesson from 1 to $(words $(LESSONS))))
lesson-file = build/$(lesson-arch)/tests/course/$(lesson-name).$(if \
	$(SOLVED),solution,exercise)
lesson-guest = scripts/vm --machine $(lesson-machine) \
	$(if $(filter $(MODELLED_LESSONS),$(lesson-name)),$(MODEL_$(lesson-arch)))

.PHONY: lesson lesson-shell lesson-built
## lesson: run lesson N=1 of docs/course in a guest (SOLVED=1, MACHINE=intel)
lesson: lesson-built
	$(Q)$(lesson-guest) --timeout 120 \
		--copy $(lesson-file):/usr/local/bin/lesson -- lesson </dev/null

## lesson-shell: a shell there, in build/lesson, with the program as ./lesson
lesson-shell: lesson-built
	$(Q)install -D $(lesson-file) build/lesson/lesson
	$(Q)$(lesson-guest) --share build/lesson

lesson-built:
	$(Q)scripts/need build guest $(filter riscv64,$(lesson-arch)) \
		$(if $(filter $(lesson-arch),$(HOST_ARCH)),,cross)
	$(Q)$(MAKE) ARCH=$(lesson-arch) $(lesson-file)
