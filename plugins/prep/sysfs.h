/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Numbers in sysfs, and what its errors mean. */
#ifndef STRATA_PREP_SYSFS_H
#define STRATA_PREP_SYSFS_H

#include "prep/device.h"

/* These take a glob(7) pattern, use its first match, and return 0 or an errno.
 */
int sysfs_read(const char *pattern, int64_t *value);
int sysfs_write(const char *pattern, int64_t value);

device_status_t sysfs_status(int error, const char **why);

#endif
