/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Carries --resources from the SPANK plugin to the job_submit plugin. */
#ifndef STRATA_COMPAT_SPANK_ENV_H
#define STRATA_COMPAT_SPANK_ENV_H

#define OPTION_VARIABLE "STRATA_RESOURCES"

#endif
