/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A thread that returns charges after the epilog, for which Slurm has no hook,
 * so that what is displayed stays current on a quiet cluster.
 */
#ifndef STRATA_SELECT_REFRESH_H
#define STRATA_SELECT_REFRESH_H

void refresh_start(void);
void refresh_stop(void);

#endif
