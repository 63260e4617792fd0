# SPDX-License-Identifier: GPL-2.0
softmmu_ss.add(files('wake.c'))
specific_ss.add(files('report.c', 'retire.c', 'rewrite.c', 'translate.c'))
specific_ss.add(files('caches.c', 'hierarchy.c', 'instrument.c', 'lru.c',
                      'pipeline.c', 'predictor.c'))
specific_ss.add(when: 'TARGET_X86_64',
                if_true: files('amd.c', 'amd-caches.c', 'energy.c', 'intel.c',
                               'intel-caches.c', 'x86.c', 'x86-decode.c'))
specific_ss.add(when: 'TARGET_AARCH64', if_true: files('arm.c', 'arm-caches.c'))
