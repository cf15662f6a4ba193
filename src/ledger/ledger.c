/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ledger/ledger.h"

#include "src/common/xhash.h"

typedef struct {
	xhash_t *by_key;
	claim_t **at;
	int count;
	int capacity;
} claims_t;

struct ledger {
	const model_t *model;
	int64_t *used;
	release_t **releases; /* by layer */
	release_t *stray; /* the same, or NULL */
	int64_t *strays; /* by layer and then by kind, or NULL */
	int drawing;
	claims_t claims[CLAIM_KINDS];
};

static void identify(void *item, const char **key, uint32_t *length)
{
	claim_t *claim = item;

	*key = (const char *) &claim->key;
	*length = sizeof(claim->key);
}

void claim_clear(claim_t *claim)
{
	charge_clear(&claim->charge);
	xfree(claim->record);
	xfree(claim->plan.nodes.at);
	claim->plan.nodes.count = 0;
}

static void claim_free(void *claim)
{
	xfree(((claim_t *) claim)->releases);
	claim_clear(claim);
	xfree(claim);
}

ledger_t *ledger_create(const model_t *model)
{
	ledger_t *ledger = xmalloc(sizeof(*ledger));

	ledger->model = model;
	ledger->used = xcalloc(model->layer_count + 1, sizeof(int64_t));
	ledger->releases = xcalloc(model->layer_count + 1, sizeof(release_t *));
	for (int kind = 0; kind < CLAIM_KINDS; kind++)
		ledger->claims[kind].by_key = xhash_init(identify, claim_free);
	return ledger;
}

void ledger_destroy(ledger_t *ledger)
{
	if (!ledger)
		return;
	for (int kind = 0; kind < CLAIM_KINDS; kind++) {
		xhash_free(ledger->claims[kind].by_key);
		xfree(ledger->claims[kind].at);
	}
	xfree(ledger->stray);
	xfree(ledger->strays);
	xfree(ledger->used);
	xfree(ledger->releases);
	xfree(ledger);
}

static void book(ledger_t *ledger, claim_t *claim)
{
	for (int i = 0; claim->releases && i < claim->charge.count; i++) {
		const debit_t *debit = &claim->charge.at[i];

		claim->releases[i] =
			(release_t) { claim->end, debit->amount, claim };
		ledger->releases[debit->layer] = releases_add(
			ledger->releases[debit->layer], &claim->releases[i]);
		ledger->used[debit->layer] += debit->amount;
	}
}

static void unbook(ledger_t *ledger, const claim_t *claim)
{
	for (int i = 0; claim->releases && i < claim->charge.count; i++) {
		const debit_t *debit = &claim->charge.at[i];

		ledger->releases[debit->layer] = releases_remove(
			ledger->releases[debit->layer], &claim->releases[i]);
		ledger->used[debit->layer] -= debit->amount;
	}
}

void ledger_set_end(ledger_t *ledger, claim_t *claim, time_t end)
{
	if (claim->end == end)
		return;
	unbook(ledger, claim);
	claim->end = end;
	book(ledger, claim);
}

void ledger_set_charge(ledger_t *ledger, claim_t *claim, charge_t *charge)
{
	for (int i = 0; i < charge->count; i++) {
		debit_t *debit = &claim->charge.at[i];
		int64_t amount = charge->at[i].amount;

		if (amount == debit->amount)
			continue;
		releases_set_amount(ledger->releases[debit->layer],
				    &claim->releases[i], amount);
		ledger->used[debit->layer] += amount - debit->amount;
		debit->amount = amount;
	}
	charge_clear(charge);
}

static void add_stray(ledger_t *ledger, int layer, int64_t amount)
{
	release_t *release = &ledger->stray[layer];

	if (release->amount)
		ledger->releases[layer] =
			releases_remove(ledger->releases[layer], release);
	ledger->used[layer] += amount;
	*release = (release_t) { FOREVER, release->amount + amount };
	if (release->amount)
		ledger->releases[layer] =
			releases_add(ledger->releases[layer], release);
}

bool ledger_set_stray(ledger_t *ledger, stray_kind_t kind, const int64_t *stray)
{
	int layers = ledger->model->layer_count;
	bool has_changed = false;

	if (!ledger->stray) {
		ledger->stray = xcalloc(layers + 1, sizeof(release_t));
		ledger->strays =
			xcalloc(layers + 1, STRAY_KINDS * sizeof(int64_t));
	}
	for (int i = 0; i < layers; i++) {
		int64_t *own = &ledger->strays[i * STRAY_KINDS + kind];

		if (*own == stray[i])
			continue;
		add_stray(ledger, i, stray[i] - *own);
		*own = stray[i];
		has_changed = true;
	}
	return has_changed;
}

int64_t ledger_stray_of(const ledger_t *ledger, stray_kind_t kind, int layer)
{
	return ledger->strays ? ledger->strays[layer * STRAY_KINDS + kind] : 0;
}

int64_t ledger_stray(const ledger_t *ledger, int layer)
{
	return ledger->stray ? ledger->stray[layer].amount : 0;
}

claim_t *ledger_put(ledger_t *ledger, claim_t *draft)
{
	claims_t *claims = &ledger->claims[draft->kind];
	claim_t *claim = xmalloc_nz(sizeof(*claim));

	*claim = *draft;
	*draft = (claim_t) { 0 };
	claim->key = claim_key(claim->owner, claim->task);
	ledger_remove(ledger, claim->kind, claim->key);
	claim->slot = claims->count;
	if (claims->count == claims->capacity) {
		claims->capacity = MAX(16, 2 * claims->capacity);
		xrecalloc(claims->at, claims->capacity, sizeof(claim_t *));
	}
	claims->at[claims->count++] = claim;
	xhash_add(claims->by_key, claim);
	if (claim->kind == CLAIM_HELD)
		claim->releases =
			xcalloc(claim->charge.count + 1, sizeof(release_t));
	book(ledger, claim);
	ledger->drawing += claim->kind == CLAIM_HELD && claim->resv_id;
	return claim;
}

bool ledger_remove(ledger_t *ledger, claim_kind_t kind, uint64_t key)
{
	claims_t *claims = &ledger->claims[kind];
	claim_t *claim = ledger_find(ledger, kind, key);

	if (!claim)
		return false;
	unbook(ledger, claim);
	ledger->drawing -= kind == CLAIM_HELD && claim->resv_id;
	claims->at[claim->slot] = claims->at[--claims->count];
	claims->at[claim->slot]->slot = claim->slot;
	xhash_delete(claims->by_key, (const char *) &key, sizeof(key));
	return true;
}

void ledger_renumber(ledger_t *ledger, claim_t *claim, uint32_t task)
{
	xhash_t *by_key = ledger->claims[claim->kind].by_key;

	xhash_pop(by_key, (const char *) &claim->key, sizeof(claim->key));
	claim->task = task;
	claim->key = claim_key(claim->owner, task);
	xhash_add(by_key, claim);
}

claim_t *ledger_find(const ledger_t *ledger, claim_kind_t kind, uint64_t key)
{
	return xhash_get(ledger->claims[kind].by_key, (const char *) &key,
			 sizeof(key));
}

int ledger_count(const ledger_t *ledger, claim_kind_t kind)
{
	return ledger->claims[kind].count;
}

claim_t *ledger_at(const ledger_t *ledger, claim_kind_t kind, int slot)
{
	return ledger->claims[kind].at[slot];
}

claim_t *ledger_next(const ledger_t *ledger, claim_kind_t kind,
		     const claim_t *claim)
{
	int slot = claim ? claim->slot + 1 : 0;

	return slot < ledger->claims[kind].count ? ledger->claims[kind].at[slot]
						 : NULL;
}

int ledger_count_drawing(const ledger_t *ledger)
{
	return ledger->drawing;
}

const model_t *ledger_model(const ledger_t *ledger)
{
	return ledger->model;
}

const int64_t *ledger_used(const ledger_t *ledger)
{
	return ledger->used;
}

const release_t *ledger_releases(const ledger_t *ledger, int layer)
{
	return ledger->releases[layer];
}
