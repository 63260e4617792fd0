# SPDX-License-Identifier: BSD-3-Clause
# The test bed, for a host that is not Debian; see "Other hosts" in docs/vm.md.
# Its guests are emulated, so a container needs no privilege and no device.

ARG RELEASE=12
FROM debian:$RELEASE

# Nobody is root later on, so every group is installed now, but for those of the
# tests that make packages and enter other releases.
COPY scripts/common.sh scripts/need scripts/packages.txt /setup/scripts/
RUN /setup/scripts/need $(grep -o '^[a-z][^[:space:]]*' /setup/scripts/packages.txt | \
	grep -vxE 'compilers|deb|rootfs' | uniq)

# The cache is for any user, as an engine may be told to run with the caller's.
RUN useradd --create-home --shell /bin/bash developer && mkdir -m 1777 /cache
ENV PMUCTR_CACHE=/cache
USER developer
WORKDIR /src
CMD ["bash"]
