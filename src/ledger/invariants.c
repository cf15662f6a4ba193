/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ledger/ledger.h"

/* inside has, by layer, what the layers just inside it pay, less its own. */
static const char *check_debits(const model_t *model, const claim_t *claim,
				int64_t *inside)
{
	const charge_t *charge = &claim->charge;
	const char *fault = NULL;

	for (int i = 0; i < charge->count; i++) {
		if (charge->at[i].layer < 0 ||
		    charge->at[i].layer >= model->layer_count ||
		    charge->at[i].amount < 0)
			return "a debit is negative or names no layer";
	}
	for (int pass = 0; !claim->is_limit && pass < 2; pass++) {
		FOR_EACH (const debit_t, debit, charge->at, charge->count) {
			const layer_t *layer = &model->layers[debit->layer];
			int64_t amount = pass ? -debit->amount : debit->amount;

			if (model->resources[layer->resource].mode != MODE_3)
				continue;
			inside[debit->layer] -= amount;
			if (layer->parent != NONE)
				inside[layer->parent] += amount;
		}
		for (int i = 0; !pass && i < charge->count; i++) {
			int parent = model->layers[charge->at[i].layer].parent;

			if (parent != NONE && inside[parent] > 0)
				fault = "a MODE_3 layer pays less than the layers inside it";
		}
	}
	return fault;
}

static const char *check_plan(const ledger_t *ledger, const claim_t *claim)
{
	const ints_t *nodes = &claim->plan.nodes;

	if (claim->start >= claim->end)
		return "a plan ends before it starts";
	if (claim->task &&
	    !ledger_find(ledger, CLAIM_PLANNED,
			 claim_key(claim->owner, claim->task - 1)))
		return "an array's plans have a gap";
	for (int i = 1; i < nodes->count; i++) {
		if (nodes->at[i - 1] >= nodes->at[i])
			return "a plan's nodes are not a set";
	}
	return NULL;
}

static const char *check_claim(const ledger_t *ledger, claim_kind_t kind,
			       int slot, int64_t *scratch)
{
	const claim_t *claim = ledger_at(ledger, kind, slot);
	const char *fault;

	if (claim->kind != kind || claim->slot != slot ||
	    ledger_find(ledger, kind, claim_key(claim->owner, claim->task)) !=
		    claim)
		return "a claim is not where its key leads";
	if (kind == CLAIM_HELD && claim->charge.count &&
	    claim->releases->time != claim->end)
		return "a held claim's end was changed behind the ledger";
	fault = check_debits(ledger_model(ledger), claim, scratch);
	return !fault && kind == CLAIM_PLANNED ? check_plan(ledger, claim)
					       : fault;
}

static const char *check_sums(const ledger_t *ledger, int64_t *sums)
{
	int drawing = 0;

	FOR_CLAIMS (claim, ledger, CLAIM_HELD) {
		drawing += !!claim->resv_id;
		FOR_EACH (const debit_t, debit, claim->charge.at,
			  claim->charge.count)
			sums[debit->layer] += debit->amount;
	}
	if (drawing != ledger_count_drawing(ledger))
		return "a held claim's reservation was changed behind the ledger";
	for (int i = 0; i < ledger_model(ledger)->layer_count; i++) {
		sums[i] += ledger_stray(ledger, i);
		if (sums[i] != ledger_used(ledger)[i])
			return "a layer's use is not the sum of its held claims";
		if (sums[i] != releases_after(ledger_releases(ledger, i), NONE))
			return "a layer's releases do not add up to its use";
	}
	return NULL;
}

const char *ledger_check(const ledger_t *ledger)
{
	int64_t *scratch =
		xcalloc(ledger_model(ledger)->layer_count + 1, sizeof(int64_t));
	const char *fault = NULL;

	for (int kind = 0; kind < CLAIM_KINDS; kind++) {
		for (int i = 0; !fault && i < ledger_count(ledger, kind); i++)
			fault = check_claim(ledger, kind, i, scratch);
	}
	if (!fault)
		fault = check_sums(ledger, scratch);
	xfree(scratch);
	return fault;
}
