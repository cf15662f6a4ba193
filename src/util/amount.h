/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Amounts with decimals and units, such as 0.5 or 12.5kW. */
#ifndef STRATA_UTIL_AMOUNT_H
#define STRATA_UTIL_AMOUNT_H

#include "util/base.h"

/* An exact amount is a whole number of these parts. */
#define EXACT_ONE 1000000

#define LONGEST_UNIT 8

typedef enum {
	AMOUNT_OK,
	AMOUNT_MALFORMED,
	AMOUNT_WRONG_UNIT,
	AMOUNT_TOO_FINE,
	AMOUNT_TOO_LARGE,
} amount_fault_t;

/*
 * Reads a number, which may end in the unit, with k, M or G before that. The
 * unit may be NULL. most is at most UINT32_MAX.
 */
amount_fault_t amount_parse_exact(const char *text, const char *unit,
				  int64_t most, int64_t *exact);

/* The same for what must come to a whole number. */
amount_fault_t amount_parse(const char *text, const char *unit, int64_t most,
			    int64_t *whole);

/* Whether the text ends in %. If so, sets 0 to 100, or NONE for all else. */
bool amount_parse_share(const char *text, int *percent);

typedef struct {
	char text[40];
} amount_text_t;

/* 12500, or with a unit 12.5 kW. No digit is lost. */
amount_text_t amount_text(int64_t whole, const char *unit);
amount_text_t amount_text_exact(int64_t exact);

/* What follows "the amount is ..., which" in a message. */
const char *amount_describe(amount_fault_t fault);

#endif
