/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The names of some threads in slurmctld. */
#ifndef STRATA_COMPAT_THREADS_H
#define STRATA_COMPAT_THREADS_H
#define THREAD_BACKFILL "bckfl"
#define THREAD_DECAY "decay"
#define THREAD_STATE_SAVE "sstate"
#define THREAD_POLL "strata"
#define THREAD_NODES "strata_nodes"
#define THREAD_READINGS "strata_readings"

#endif
