/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Charges and their holders, as several subcommands print them. */
#ifndef STRATA_CLI_CHARGES_H
#define STRATA_CLI_CHARGES_H

#include "cli/output.h"
#include "cli/view.h"

void print_charge(const model_t *model, const charge_t *charge);
void put_charge(json_object *report, const model_t *model,
		const charge_t *charge);
void put_holder(json_object *list, const holder_t *holder);

/* Adds the object "limit", and returns it. */
json_object *put_limit(json_object *report, const model_t *model,
		       const shortfall_t *shortfall);

#endif
