/* SPDX-License-Identifier: GPL-2.0-or-later */
/* scrontab accepts a SPANK option, and sends nothing of it. But it copies the
 * #SCRON lines into the job's script. */
#ifndef STRATA_CTLD_SCRONTAB_H
#define STRATA_CTLD_SCRONTAB_H

/*
 * The option's last value in the #SCRON lines, to be xfreed; or NULL. Slurm
 * takes any start of its name down to the shortest that is unambiguous.
 */
char *scrontab_option(const char *script, const char *option,
		      const char *shortest);

#endif
