/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Whether the calling thread is backfill's, or is taking a submission. Slurm
 * tells a select plugin neither. From 26.05 a thread goes on to other work
 * under another name, so a role lasts only as long as the name.
 */
#ifndef STRATA_COMPAT_THREAD_ROLE_H
#define STRATA_COMPAT_THREAD_ROLE_H

#include "util/base.h"

void thread_note_backfill(void);
bool thread_is_backfill(void);

void thread_note_submission(time_t now);
void thread_end_submission(void);

/* Whether the thread is taking a job that has this time of submission. */
bool thread_is_submitting(time_t submit_time, time_t now);

#endif
