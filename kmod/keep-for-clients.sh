#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# usage: keep-for-clients.sh FOLDER
# After DKMS's build, and in its folder: keeps what another module needs in order
# to be built against this one. DKMS deletes FOLDER together with the module.
set -eu
mkdir -p "$1"
cp -R include Module.symvers "$1"
chmod -R a+rX "$1"
