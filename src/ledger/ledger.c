/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ledger/ledger.h"

#include "src/common/xhash.h"

typedef struct {
	xhash_t *by_owner;
	claim_t **at;
	int count;
	int capacity;
} claims_t;

struct ledger {
	const model_t *model;
	int64_t *used;
	claims_t claims[CLAIM_KINDS];
};

static void claim_key(void *item, const char **key, uint32_t *length)
{
	claim_t *claim = item;

	*key = (const char *) &claim->owner;
	*length = sizeof(claim->owner);
}

static void claim_free(void *item)
{
	claim_t *claim = item;

	charge_clear(&claim->charge);
	xfree(claim);
}

ledger_t *ledger_create(const model_t *model)
{
	ledger_t *ledger = xmalloc(sizeof(*ledger));

	ledger->model = model;
	ledger->used = xcalloc(model->layer_count + 1, sizeof(int64_t));
	for (int kind = 0; kind < CLAIM_KINDS; kind++)
		ledger->claims[kind].by_owner =
			xhash_init(claim_key, claim_free);
	return ledger;
}

void ledger_destroy(ledger_t *ledger)
{
	if (!ledger)
		return;
	for (int kind = 0; kind < CLAIM_KINDS; kind++) {
		xhash_free(ledger->claims[kind].by_owner);
		xfree(ledger->claims[kind].at);
	}
	xfree(ledger->used);
	xfree(ledger);
}

static void book(ledger_t *ledger, const claim_t *claim, int sign)
{
	for (int i = 0; claim->kind == CLAIM_HELD && i < claim->charge.count;
	     i++)
		ledger->used[claim->charge.at[i].layer] +=
			sign * claim->charge.at[i].amount;
}

claim_t *ledger_add(ledger_t *ledger, claim_kind_t kind, uint32_t owner,
		    charge_t *charge)
{
	claims_t *claims = &ledger->claims[kind];
	claim_t *claim = xmalloc(sizeof(*claim));

	ledger_remove(ledger, kind, owner);
	*claim = (claim_t) { .kind = kind,
			     .owner = owner,
			     .charge = *charge,
			     .end = FOREVER,
			     .slot = claims->count };
	*charge = (charge_t) { 0 };
	if (claims->count == claims->capacity) {
		claims->capacity = MAX(16, 2 * claims->capacity);
		xrecalloc(claims->at, claims->capacity, sizeof(claim_t *));
	}
	claims->at[claims->count++] = claim;
	xhash_add(claims->by_owner, claim);
	book(ledger, claim, 1);
	return claim;
}

bool ledger_remove(ledger_t *ledger, claim_kind_t kind, uint32_t owner)
{
	claims_t *claims = &ledger->claims[kind];
	claim_t *claim = ledger_find(ledger, kind, owner);

	if (!claim)
		return false;
	book(ledger, claim, -1);
	claims->at[claim->slot] = claims->at[--claims->count];
	claims->at[claim->slot]->slot = claim->slot;
	xhash_delete(claims->by_owner, (const char *) &owner, sizeof(owner));
	return true;
}

claim_t *ledger_find(const ledger_t *ledger, claim_kind_t kind, uint32_t owner)
{
	return xhash_get(ledger->claims[kind].by_owner, (const char *) &owner,
			 sizeof(owner));
}

int ledger_count(const ledger_t *ledger, claim_kind_t kind)
{
	return ledger->claims[kind].count;
}

claim_t *ledger_at(const ledger_t *ledger, claim_kind_t kind, int slot)
{
	return ledger->claims[kind].at[slot];
}

const model_t *ledger_model(const ledger_t *ledger)
{
	return ledger->model;
}

const int64_t *ledger_used(const ledger_t *ledger)
{
	return ledger->used;
}
