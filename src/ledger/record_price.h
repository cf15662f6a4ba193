/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The part of a record that holds a job's prices. Private to record.c. */
#ifndef STRATA_LEDGER_RECORD_PRICE_H
#define STRATA_LEDGER_RECORD_PRICE_H

#include "ledger/price.h"

#define PRICE_MARK " {price/1"

/* Appends a demand's terms, and the nodes that pay less than the dearest. */
void record_price_write(const model_t *model, const demand_t *demand,
			const ints_t *nodes, char **text);

/*
 * Sets the demand's prices and terms, in the arena. data follows the mark, or
 * is NULL. A node that it does not list, or lists unreadably, pays the dearest.
 */
void record_price_read(arena_t *arena, const model_t *model, const char *data,
		       int dearest, const ints_t *nodes, demand_t *demand);

#endif
