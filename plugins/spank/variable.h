/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Carries --resources from the SPANK plugin to the job_submit plugin. */
#ifndef STRATA_SPANK_VARIABLE_H
#define STRATA_SPANK_VARIABLE_H

#define OPTION_VARIABLE "STRATA_RESOURCES"

#endif
