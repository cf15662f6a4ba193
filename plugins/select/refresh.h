/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A thread that looks once a second for what Slurm has no hook for: the end of
 * an epilog, a lengthened job, and a change of hardware.
 */
#ifndef STRATA_SELECT_REFRESH_H
#define STRATA_SELECT_REFRESH_H

void refresh_start(void);
void refresh_stop(void);

#endif
