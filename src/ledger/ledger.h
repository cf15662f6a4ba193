/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Who holds what in each layer, now and in the future. Nothing here fails or
 * locks; the caller keeps other threads out.
 */
#ifndef STRATA_LEDGER_LEDGER_H
#define STRATA_LEDGER_LEDGER_H

#include "ledger/charge.h"
#include "ledger/releases.h"

#define FOREVER ((time_t) INT64_MAX / 2)

typedef enum {
	CLAIM_HELD, /* by a job that has started */
	CLAIM_PLANNED, /* for a job that waits */
	CLAIM_RESERVED,
	CLAIM_KINDS,
} claim_kind_t;

/* What only a planned claim has. */
typedef struct {
	ints_t nodes; /* a set of node indexes; the claim xfrees the array */
	uint64_t queue; /* the partition, QOS and so on that it was made for */
	time_t cycle; /* the backfill cycle that it belongs to, or 0 */
	time_t made;
	time_t expires;
	uint64_t releases; /* how many there had been when it was made */
	bool by_backfill;
	bool holds_nodes; /* against the main scheduler */
	bool preempting; /* it keeps what its victims give up */
	bool unreserved; /* backfill has kept no nodes for it */
	int components; /* of its heterogeneous job, that need a plan */
	bool het_only; /* it binds only the job's other components */
} plan_t;

/* A claim covers start..end-1. */
typedef struct {
	/* The ledger's; read only. */
	claim_kind_t kind;
	uint32_t owner; /* a job's id or a reservation's */
	uint32_t task; /* counts an array's planned tasks; otherwise 0 */
	charge_t charge;
	uint64_t key;
	int slot;
	release_t *releases; /* of a held claim, by debit */

	/* The caller's. A held claim keeps its resv_id, and needs
	 * ledger_set_end(). */
	time_t start;
	time_t end;
	uint32_t resv_id; /* the reservation that it is or draws on, or 0 */
	uint32_t het_job_id; /* or 0 */
	uint64_t priority; /* of a plan; the higher comes first */
	time_t submit_time; /* of a plan; then the earlier, and the lower owner
			     */
	bool is_limit; /* of a reserved claim: it binds no layer around its own
			*/
	bool provisional; /* of a held claim: its end is still to be settled */
	bool completing; /* of a held claim */
	char *record; /* of a held claim, as record.h wrote it; the claim xfrees
			 it */
	plan_t plan;
} claim_t;

typedef struct ledger ledger_t;

/* The model must outlive the ledger. Destroying NULL does nothing. */
ledger_t *ledger_create(const model_t *model);
void ledger_destroy(ledger_t *ledger);

/* A claim's key. For task 0 it is the owner's id. */
static inline uint64_t claim_key(uint32_t owner, uint32_t task)
{
	return (uint64_t) task << 32 | owner;
}

/*
 * Takes over the charge, and replaces the owner's claim of that kind. The
 * ledger owns every claim, which stays valid until it is removed.
 */
claim_t *ledger_add(ledger_t *ledger, claim_kind_t kind, uint32_t owner,
		    charge_t *charge);

/* The same for a claim that the caller has filled in; leaves it cleared. */
claim_t *ledger_put(ledger_t *ledger, claim_t *draft);

/* Frees what a claim outside any ledger owns. */
void claim_clear(claim_t *claim);

/* Returns whether there was such a claim. Moves the last claim to its slot. */
bool ledger_remove(ledger_t *ledger, claim_kind_t kind, uint64_t key);

void ledger_set_end(ledger_t *ledger, claim_t *claim, time_t end);

/* Takes over a charge that differs from the held claim's only in its amounts.
 */
void ledger_set_charge(ledger_t *ledger, claim_t *claim, charge_t *charge);

/* Sets, by layer, what is in use with no job to hold it, and so has no end. */
void ledger_set_stray(ledger_t *ledger, const int64_t *stray);
int64_t ledger_stray(const ledger_t *ledger, int layer);

/* Gives a claim another task number, which must be free. */
void ledger_renumber(ledger_t *ledger, claim_t *claim, uint32_t task);

/* NULL if there is none. */
claim_t *ledger_find(const ledger_t *ledger, claim_kind_t kind, uint64_t key);

/* The claims of a kind fill the slots from 0, in no order. */
int ledger_count(const ledger_t *ledger, claim_kind_t kind);
claim_t *ledger_at(const ledger_t *ledger, claim_kind_t kind, int slot);

/* The held claims that have a reservation. */
int ledger_count_drawing(const ledger_t *ledger);

const model_t *ledger_model(const ledger_t *ledger);

/* The sum of the held claims and what strays, by layer; the ledger's own array.
 */
const int64_t *ledger_used(const ledger_t *ledger);

/* The same over time, for one layer. Each release's owner is its claim. */
const release_t *ledger_releases(const ledger_t *ledger, int layer);

#endif
