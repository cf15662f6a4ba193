/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A thread that looks once a second for what Slurm has no hook for: the end of
 * an epilog, a lengthened job, a change of hardware, a reading, and a limit's
 * start.
 */
#ifndef STRATA_CTLD_POLL_H
#define STRATA_CTLD_POLL_H

/* Starting twice starts one thread. Stopping waits for it: hold no lock. */
void poll_start(void);
void poll_stop(void);

#endif
