/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What a node costs, and the MODE_3 layers that this makes caps. A cap counts
 * in nodes if all its nodes cost the same, and otherwise in their prices.
 */
#ifndef STRATA_PLACE_CAPS_H
#define STRATA_PLACE_CAPS_H

#include "place/supply.h"

/* Prices the runs of one supply, in the candidates' order. */
typedef struct {
	supply_t *supply;

	/* Neighbours mostly cost the same. */
	usable_run_t last;
	portion_t last_portion;
	bool last_is_usable;
} price_list_t;

/* Sets the run's prices. Returns whether the job may use it. */
bool price_run(price_list_t *list, usable_run_t *run);

static inline int run_price(const supply_t *supply, const usable_run_t *run,
			    int demand)
{
	return run->prices ? run->prices[demand]
			   : supply->candidates->request->at[demand].amount;
}

/* Gives the runs the caps of one demand. */
void caps_add(supply_t *supply, int demand);

/* Sets cheapest_first, once the runs are sorted and the families found. */
void caps_judge_order(supply_t *supply);

/* Lists the candidates' lowest distinct prices, ascending; returns how many. */
int caps_list_prices(const candidates_t *candidates, int64_t *prices, int most);

#endif
