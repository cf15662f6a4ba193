/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Whole numbers, read strictly. */
#ifndef STRATA_UTIL_NUMBER_H
#define STRATA_UTIL_NUMBER_H

#include "util/base.h"

typedef enum {
	NUMBER_OK,
	NUMBER_MALFORMED,
	NUMBER_TOO_LARGE,
} number_fault_t;

/* Decimal digits and nothing else, so that 1k or 1.5 is never taken for 1. */
number_fault_t number_parse(const char *text, int64_t most, int64_t *value);

/* The seconds of a time as for sbatch --time; NONE for any other text. */
int number_parse_time(const char *text);

#endif
