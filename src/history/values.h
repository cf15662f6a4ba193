/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How Slurm spells times and amounts. Each returns false for other text. */
#ifndef STRATA_HISTORY_VALUES_H
#define STRATA_HISTORY_VALUES_H
#include "util/base.h"

/* Seconds since 1970, or local time; Unknown and None are 0. */
bool value_time(const char *text, int64_t *seconds);

/* A time limit's forms, such as 1-12:00:00, 30:00 and 90, which is minutes. */
bool value_duration(const char *text, int64_t *seconds);

/* The same, or a number with s, m, h or d. */
bool value_period(const char *text, int64_t *seconds);

/* A number, perhaps with a fraction and K, M, G or T, powers of 1024. */
bool value_count(const char *text, int64_t *count);

#endif
