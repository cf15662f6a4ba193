/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Files in StateSaveLocation, which the backup controller sees too. */
#ifndef STRATA_COMPAT_STATE_FILE_H
#define STRATA_COMPAT_STATE_FILE_H

#include "util/base.h"

#include "src/common/pack.h"

/* Replaces a file as Slurm does its own, and logs a failure. */
void state_file_write(const char *name, const char *bytes, size_t size);

/* The bytes with a NUL after them, to be xfreed; NULL if there is no file. */
char *state_file_read(const char *name, size_t *size);

/* job_state or resv_state, after its header; or NULL. The caller frees it. */
buf_t *state_file_open_slurms(const char *name, uint16_t *protocol,
			      time_t *begun);

/* When Slurm began the last save of its jobs that is complete, or 0. */
time_t state_file_jobs_saved(void);

#endif
