/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The names that slurmctld gives two of its threads. */
#ifndef STRATA_COMPAT_THREADS_H
#define STRATA_COMPAT_THREADS_H
#define THREAD_BACKFILL "bckfl"
#define THREAD_STATE_SAVE "sstate"

#endif
