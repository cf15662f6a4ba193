/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "model/model.h"

model_t *model_create(void)
{
	arena_t *arena = arena_create();
	model_t *model = ARENA_NEW(arena, model_t, 1);

	model->arena = arena;
	model->nodes.arena = arena;
	model->resource_names.arena = arena;
	model->gres.arena = arena;
	model->default_topology = model->meter.resource = model->enforced =
		NONE;
	return model;
}

void model_destroy(model_t *model)
{
	if (!model)
		return;
	for (int i = 0; i < model->topology_count; i++)
		arena_destroy(model->topologies[i].index);
	arena_destroy(model->reach_arena);
	arena_destroy(model->arena);
}

topology_t *model_topology(const model_t *model, const char *name)
{
	for (int i = 0; i < model->topology_count; i++) {
		if (name ? !strcmp(name, model->topologies[i].name)
			 : i == model->default_topology)
			return &model->topologies[i];
	}
	return NULL;
}

int model_layer(const model_t *model, int resource, const char *name)
{
	const resource_t *owner = &model->resources[resource];
	int layer = names_find(&owner->layer_names, name);

	return layer == NONE ? NONE : owner->first + layer;
}

int model_layer_with(const model_t *model, int resource, const ints_t *nodes)
{
	const resource_t *owner = &model->resources[resource];

	for (int i = owner->first; i < owner->first + owner->count; i++) {
		if (!ints_compare(&model->layers[i].nodes, nodes))
			return i;
	}
	return NONE;
}
