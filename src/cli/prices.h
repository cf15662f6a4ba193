/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How prices are made up, from the terms of doc/formats.md. */
#ifndef STRATA_CLI_PRICES_H
#define STRATA_CLI_PRICES_H

#include "cli/output.h"
#include "cli/view.h"

void print_prices(const view_t *view, const price_note_t *notes, int count);

/* Adds the list "prices". */
void put_prices(json_object *report, const view_t *view,
		const price_note_t *notes, int count);

#endif
