/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/place/place.h"

bool per_node_read(const command_t *command, node_portion_t *portion)
{
	const char *gpus = command->gpus,
		   *colon = gpus ? strrchr(gpus, ':') : NULL;

	portion->gpu_type =
		colon ? arena_strndup(command->arena, gpus, colon - gpus)
		      : NULL;
	if (!number_parse_count(command->cpus, UINT16_MAX, &portion->cpus) ||
	    !number_parse_count(colon ? colon + 1 : gpus, UINT16_MAX,
				&portion->gpus))
		return false;
	portion->cpus = MAX(portion->cpus, portion->gpus > 0);
	return true;
}

static int64_t gpus_in(const char *text, const char *type)
{
	char *copy = xstrdup(text), *rest = copy;
	int64_t count = 0;
	gres_item_t item;

	while (gres_text_next(&rest, &item)) {
		if (!strcmp(item.name, "gpu") &&
		    (!type || !xstrcmp(item.type, type)))
			count += MIN(item.count, INT_MAX);
	}
	xfree(copy);
	return count;
}

/* Without a slurm.conf, any node is taken to be large enough. */
bool per_node_is_free(const node_portion_t *portion, const presence_t *node)
{
	const node_line_t *has = &node->hardware;

	if (!node->known || (node->busy && !(portion->cpus && node->is_shared)))
		return false;
	return !has->cpus ||
	       (has->cpus - node->cpus_used >= portion->cpus &&
		gpus_in(has->gres, portion->gpu_type) -
				gpus_in(node->gres_used, portion->gpu_type) >=
			portion->gpus);
}

static const kinds_t *kinds_in(const view_t *view)
{
	kinds_t *kinds = kinds_create(view->arena, view->model);

	for (int id = 0; rates_exist(view->model) && id < view->node_count;
	     id++) {
		const node_line_t *has = &view->nodes[id].hardware;
		node_kind_t kind = { has->cpus, has->threads,
				     (int64_t) has->cores * has->threads,
				     .is_asleep = view->nodes[id].is_off };

		if (has->cpus <= has->sockets * has->cores)
			kind.threads = 1;
		kind_add_gres(view->model, has->gres, &kind);
		kinds_set(kinds, id, &kind);
	}
	return kinds;
}

static bool counts_hardware(const model_t *model, const rate_t *rate)
{
	bool counts = rate && rate->per_cpu;

	for (int id = 0; rate && id < model->gres.count; id++)
		counts |= rate->per_gres[id] > 0;
	return counts;
}

bool per_node_quote(const view_t *view, const node_portion_t *portion,
		    const request_t *request, quote_t *quote)
{
	const model_t *model = view->model;

	*quote = (quote_t) {
		kinds_in(view),
		portion->cpus ? view->grain : BY_NODE,
		.gres = { { rates_find_gres(model, "gpu", portion->gpu_type),
			    !portion->gpu_type, .count = portion->gpus } },
		.gres_count = portion->gpus > 0,
		.least = { portion->cpus },
	};
	for (int id = 0; !portion->cpus && id < view->node_count; id++) {
		const presence_t *node = &view->nodes[id];

		for (int i = 0;
		     node->known && !node->hardware.cpus && i < request->count;
		     i++) {
			if (!counts_hardware(
				    model,
				    price_rate(model, &request->at[i], id)))
				continue;
			fail(STATUS_FAULT,
			     "without a slurm.conf, the price of a whole node is not known; give --cpus-per-node and --gpus-per-node");
			return false;
		}
	}
	return true;
}
