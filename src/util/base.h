/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The C library and the parts of Slurm's that every file may use. */
#ifndef STRATA_UTIL_BASE_H
#define STRATA_UTIL_BASE_H

#include "config.h" /* Slurm's */

#include <inttypes.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Programs built on libslurm export Slurm's helpers under aliases only. */
#include "src/common/slurm_xlator.h"

#include "src/common/macros.h"
#include "src/common/xmalloc.h"
#include "src/common/xstring.h"

#define NONE (-1)
#define PRINTF(string, first) __attribute__((format(printf, string, first)))
#define COUNT_OF(array) ((int) (sizeof(array) / sizeof((array)[0])))

/* -1, 0 or 1, for comparison functions. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static inline int64_t divide_up(int64_t amount, int64_t unit)
{
	return (amount + unit - 1) / unit;
}

#endif
