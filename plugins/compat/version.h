/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Tells the versions of Slurm apart. */
#ifndef STRATA_COMPAT_VERSION_H
#define STRATA_COMPAT_VERSION_H

#include <slurm/slurm_version.h>

#define SLURM_SINCE(major, minor)                                              \
	(SLURM_VERSION_NUMBER >= SLURM_VERSION_NUM(major, minor, 0))

/* libstrata.so has this text and then Slurm's version, for strata check. */
#define BUILT_FOR "Strata's plugins for Slurm "

#endif
