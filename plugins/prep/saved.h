/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The limits that are to be put back: a file for each device in slurmd's spool,
 * as doc/formats.md defines it. One thread at a time.
 */
#ifndef STRATA_PREP_SAVED_H
#define STRATA_PREP_SAVED_H

#include "prep/device.h"

typedef struct {
	device_t device;
	uint32_t job_id;
	int64_t found;
	int64_t set;
} saved_limit_t;

/* Returns false with errno set. */
bool saved_write(const saved_limit_t *saved);
void saved_remove(const saved_limit_t *saved);

/* Returns their number; the caller xfrees the array. One that is unreadable is
 * logged. */
int saved_list(saved_limit_t **all);

#endif
