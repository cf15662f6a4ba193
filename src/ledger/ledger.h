/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Who holds what in each layer, now and in the future. */
#ifndef STRATA_LEDGER_LEDGER_H
#define STRATA_LEDGER_LEDGER_H

#include "ledger/charge.h"

#define FOREVER ((time_t) INT64_MAX / 2)

typedef enum {
	CLAIM_HELD, /* by a job that has started */
	CLAIM_PLANNED, /* for a job that waits */
	CLAIM_RESERVED,
	CLAIM_KINDS,
} claim_kind_t;

typedef struct {
	claim_kind_t kind;
	uint32_t owner; /* a job's id or a reservation's */
	charge_t charge;

	/* The caller may change these at any time. It covers start..end-1. */
	time_t start;
	time_t end;
	uint32_t resv_id; /* the reservation that it is or draws on, or 0 */
	uint32_t het_job_id; /* shared by jobs that start together, or 0 */
	uint64_t priority; /* of a plan; the higher comes first */
	uint64_t stamp; /* of a plan: what was known when it was made */
	bool provisional; /* of a held claim: its end is still to be settled */

	int slot; /* the ledger's own */
} claim_t;

typedef struct ledger ledger_t;

/* The model must outlive the ledger. */
ledger_t *ledger_create(const model_t *model);
void ledger_destroy(ledger_t *ledger);

/* Takes over the charge, and replaces the owner's claim of that kind. */
claim_t *ledger_add(ledger_t *ledger, claim_kind_t kind, uint32_t owner,
		    charge_t *charge);

/* Returns whether there was such a claim. Moves the last claim to its slot. */
bool ledger_remove(ledger_t *ledger, claim_kind_t kind, uint32_t owner);

claim_t *ledger_find(const ledger_t *ledger, claim_kind_t kind, uint32_t owner);
int ledger_count(const ledger_t *ledger, claim_kind_t kind);
claim_t *ledger_at(const ledger_t *ledger, claim_kind_t kind, int slot);

const model_t *ledger_model(const ledger_t *ledger);

/* The sum of the held claims, by layer. */
const int64_t *ledger_used(const ledger_t *ledger);

#endif
