/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/limit/limit.h"

int limit_read_layer(const model_t *model, const char *name, limit_t *limit)
{
	const char **known;
	diags_t *diags;

	snprintf(limit->name, sizeof(limit->name), "%s", name);
	if (strlen(name) < sizeof(limit->name) &&
	    (limit->layer = license_string_layer(model, name)) != NONE)
		return STATUS_OK;
	if (!model->layer_count)
		return fail(
			STATUS_FAULT,
			"there is no layer to limit; add one to resources.yaml");
	diags = diags_create();
	known = ARENA_NEW(diags->arena, const char *, model->layer_count);
	for (int i = 0; i < model->layer_count; i++)
		known[i] = arena_printf(diags->arena, "%s%c%s",
					layer_resource(model, i)->name,
					LAYER_SEPARATOR, model->layers[i].name);
	fail(STATUS_FAULT, "there is no layer \"%.80s\"; %s", name,
	     diag_suggest(diags, name, known, model->layer_count));
	diags_destroy(diags);
	return STATUS_FAULT;
}

int limit_read_count(const model_t *model, const char *amount, bool shed,
		     limit_t *limit)
{
	const layer_t *layer = &model->layers[limit->layer];
	const resource_t *resource = &model->resources[layer->resource];
	amount_fault_t fault =
		amount_parse(amount, resource->unit, UINT32_MAX, &limit->count);

	limit->shed = shed ? SHED_DUE : SHED_NO;
	if (fault)
		return fail(STATUS_USAGE, "the amount is \"%.40s\", which %s",
			    amount, amount_describe(fault));
	if (limit->count > layer->count)
		return fail(
			STATUS_FAULT,
			"a limit can only lower a count, and that of %s is %s; to raise it, edit the file",
			limit->name,
			amount_text(layer->count, resource->unit).text);
	if (limit->count < layer->base + layer->idle)
		return fail(
			STATUS_FAULT,
			"%s takes %s with no job at all, in base and idle; give at least that",
			limit->name,
			amount_text(layer->base + layer->idle, resource->unit)
				.text);
	if (shed && resource->observe)
		return fail(
			STATUS_FAULT,
			"%s is only observed, so no job is shed for it; leave out --shed",
			resource->name);
	return STATUS_OK;
}
