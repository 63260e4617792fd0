# SPDX-License-Identifier: BSD-3-Clause
# The folder that a teacher hands out; see docs/lab.md.

.PHONY: lab lab-objects lab-source
## lab: the course for any laptop, in build/lab and packed in build/
lab:
	$(Q)scripts/need build guest emulator lab \
		$(if $(filter arm64,$(HOST_ARCH)),,cross)
	$(Q)mkdir -p build
	$(Q)scripts/lab -- $(VERSION) \
		'-O2 -g -Wall -D_GNU_SOURCE -pthread $(LESSON_FLAGS)' '$(MODEL_arm64)'

# For scripts/lab: what a student's exercise is linked with.
lab-objects: $(call objects,$(COURSE)/device.c $(LESSONS:%=$(COURSE)/%/lesson.c))
	@echo $^

## lab-source: the source of Debian's parts of the lab, in build/lab-source
lab-source: lab
	$(Q)mkdir -p build/lab-source
	$(Q)cd build/lab-source && for release in bookworm trixie; do \
		sed -n "s/^$$release //p" ../lab/licences/sources.txt | \
		xargs -r ../../scripts/debian --release $$release archives || exit; done
