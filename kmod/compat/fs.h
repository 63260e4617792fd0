/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCTR_COMPAT_FS_H
#define PMUCTR_COMPAT_FS_H

#include <linux/fs.h>
#include <linux/mount.h>

#include "kernel_features.h"

#ifndef HAVE_OPEN_ROOT_MNT
static inline struct file *file_open_root_mnt(struct vfsmount *mount,
					      const char *name, int flags,
					      umode_t mode)
{
	return file_open_root(mount->mnt_root, mount, name, flags, mode);
}
#endif

#ifndef HAVE_FILE_USER_PATH
static inline const struct path *file_user_path(struct file *file)
{
	return &file->f_path;
}
#endif

#endif
