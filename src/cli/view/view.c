/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/view/view.h"

/* Presences grow with the table of names, which hostlists add to. */
static presence_t *presence_of(view_t *view, int id)
{
	while (view->node_count < view->model->nodes.count)
		*ARENA_PUSH(view->arena, view->nodes, view->node_count) =
			(presence_t) { 0 };
	return id == NONE ? NULL : &view->nodes[id];
}

presence_t *view_node(view_t *view, const char *name)
{
	return presence_of(view, names_add(&view->model->nodes, name));
}

view_t *view_create(arena_t *arena, model_t *model)
{
	view_t *view = ARENA_NEW(arena, view_t, 1);

	*view = (view_t) { arena, model, .other_files.arena = arena,
			   .now = time(NULL) };
	presence_of(view, NONE);
	view->layers = ARENA_NEW(arena, layer_use_t, model->layer_count);
	for (int i = 0; i < model->layer_count; i++)
		view->layers[i] =
			(layer_use_t) { model->layers[i].capacity,
					.used = model->layers[i].waking,
					.measured = NONE,
					.stray = model->layers[i].waking,
					.awake = model->layers[i].waking };
	return view;
}

void view_close(view_t *view)
{
	if (view->live)
		slurm_fini();
	model_destroy(view->model);
}

int view_refuse_private(void)
{
	return fail(
		STATUS_FAULT,
		"the resources are private: you may not read their file here, and slurmctld does not send it");
}

bool view_expand(view_t *view, const char *hosts, ints_t *ids)
{
	int64_t allowance = MOST_NAMES;
	const char *fault =
		hosts_expand(hosts, &view->model->nodes, ids, &allowance);

	presence_of(view, NONE);
	if (fault)
		fail(STATUS_FAULT, "%.80s: %s", hosts, fault);
	return !fault;
}

const char *view_hosts(const view_t *view, const ints_t *ids)
{
	return plain(view->arena,
		     arena_adopt(view->arena,
				 hosts_format(&view->model->nodes, ids)));
}

int view_note_prices(const view_t *view, const request_t *request, int nodes,
		     price_note_t **notes)
{
	int count = 0;

	FOR_EACH (const demand_t, demand, request->at, request->count) {
		if (demand->terms &&
		    view->model->resources[demand->resource].leader ==
			    demand->resource)
			*ARENA_PUSH(view->arena, *notes, count) =
				(price_note_t) { demand->resource,
						 price_dearest(demand, nodes),
						 demand->terms };
	}
	return count;
}

charge_t view_keep(view_t *view, charge_t *charge)
{
	charge_t kept = { ARENA_NEW(view->arena, debit_t, charge->count),
			  charge->count };

	for (int i = 0; i < charge->count; i++)
		kept.at[i] = charge->at[i];
	charge_clear(charge);
	return kept;
}
