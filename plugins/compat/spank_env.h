/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Strata's names in a job's SPANK environment. */
#ifndef STRATA_COMPAT_SPANK_ENV_H
#define STRATA_COMPAT_SPANK_ENV_H

/* Carries --resources from the SPANK plugin to the job_submit plugin. */
#define OPTION_VARIABLE "STRATA_RESOURCES"

/* The same for --tight. */
#define TIGHT_OPTION_VARIABLE "STRATA_TIGHT"

/* Carries what to take off the limits from the controller to the nodes; see
 * doc/formats.md. */
#define CUT_VARIABLE "STRATA_CUT_1"

#endif
