/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Charges a choice of nodes, and words what a layer lacks. */
#include "place/place.h"

void refusal_blame_layer(const model_t *model, const shortfall_t *shortfall,
			 refusal_t *refusal)
{
	char *text = shortfall_describe(model, shortfall);

	refusal->kind = REFUSED_LAYER;
	refusal->proven = false;
	refusal->shortfall = *shortfall;
	snprintf(refusal->text, sizeof(refusal->text), "%s", text);
	refusal->terms[0] = '\0';
	xfree(text);
}

static void note_terms(const model_t *model, const request_t *request,
		       const allocation_t *allocation, refusal_t *refusal)
{
	request_t one = { 1,
			  request->quote,
			  { *request_find(request,
					  refusal->shortfall.resource) } };
	arena_t *arena = arena_create();
	const char *terms;

	request_price(arena, model, &one, allocation, true);
	refusal->price = price_dearest(one.at, allocation->nodes->count);
	if ((terms = one.at->terms) && strlen(terms) < sizeof(refusal->terms))
		snprintf(refusal->terms, sizeof(refusal->terms), "%s", terms);
	arena_destroy(arena);
}

bool place_charge(const model_t *model, const request_t *request,
		  const allocation_t *allocation, const int64_t *room,
		  charge_t *charge, refusal_t *refusal)
{
	arena_t *arena = request_varies(model, request) ? arena_create() : NULL;
	shortfall_t shortfall;
	request_t priced = *request;
	bool fits;

	if (arena)
		request_price(arena, model, &priced, allocation, false);
	fits = charge_compute(model, &priced, allocation->nodes, room, charge,
			      &shortfall);
	if (!fits && refusal)
		refusal_blame_layer(model, &shortfall, refusal);
	if (!fits && refusal && arena)
		note_terms(model, request, allocation, refusal);
	arena_destroy(arena);
	return fits;
}
