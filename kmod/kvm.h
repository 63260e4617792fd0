/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCTR_KVM_H
#define PMUCTR_KVM_H

int pmuctr_kvm_init(void);
void pmuctr_kvm_exit(void);

/* Nonzero if KVM was loaded but could not be followed: counts would be wrong. */
int pmuctr_kvm_hook_error(void);

#endif
