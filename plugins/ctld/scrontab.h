/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * On Slurm 24.11 scrontab accepts --resources, and sends nothing of it. But it
 * copies the #SCRON lines into the job's script.
 */
#ifndef STRATA_CTLD_SCRONTAB_H
#define STRATA_CTLD_SCRONTAB_H

/* The value of the last --resources among them, or NULL; to be xfreed. */
char *scrontab_resources(const char *script);

#endif
