/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "config/resources/resources.h"

#define MOST_RATES 4096
#define LONGEST_GRES 80

enum {
	RATE_NODES,
	RATE_IDLE,
	RATE_POWERED_DOWN,
	RATE_PER_NODE,
	RATE_PER_CPU,
	RATE_PER_GRES,
	RATE_COUNT
};

static const char *const rate_keys[RATE_COUNT] = {
	"nodes", "idle", "powered_down", "per_node", "per_cpu", "per_gres",
};

static bool is_gres_name(const char *name)
{
	const char *colon = strchr(name, ':');
	bool plain = *name && strlen(name) <= LONGEST_GRES &&
		     (!colon ||
		      (colon > name && colon[1] && !strchr(colon + 1, ':')));

	for (const char *c = name; *c; c++)
		plain &= isalnum((unsigned char) *c) || strchr("_.-+:", *c);
	return plain;
}

static bool has_types(const names_t *known, const char *name)
{
	size_t length = strlen(name);

	for (int i = 0; i < known->count; i++) {
		if (!strncmp(known->at[i], name, length) &&
		    known->at[i][length] == ':')
			return true;
	}
	return false;
}

/* A misspelt one would cost nothing. Types may also come from gres.conf. */
static void check_known(reader_t *reader, const item_t *key, const char *name)
{
	const names_t *known = &reader->slurm_names->gres;

	if (names_find(known, key->text) != NONE)
		return;
	if (names_find(known, name) != NONE && !has_types(known, name))
		diag_warning(
			reader->diags, key->where,
			"no node in slurm.conf has the type in %s; add it to their Gres=, so that its spelling can be checked",
			key->text);
	else
		diag_error(reader->diags, key->where,
			   "slurm.conf has no GRES %s; %s", key->text,
			   known->count ? diag_suggest(reader->diags, key->text,
						       known->at, known->count)
					: "add it to GresTypes");
}

/* Returns its place among the model's, or NONE. */
static int read_gres_name(reader_t *reader, const item_t *key)
{
	const char *text = item_text(reader, key, "a GRES in per_gres"), *name;
	int id;

	if (!text)
		return NONE;
	if (!is_gres_name(text)) {
		diag_error(
			reader->diags, key->where,
			"\"%.80s\" is not a GRES; write its name, or name:type",
			text);
		return NONE;
	}
	name = arena_strndup(reader->scratch, text, strcspn(text, ":"));
	if (reader->slurm_names)
		check_known(reader, key, name);
	if ((id = rates_add_gres(reader->model, name, text)) == NONE)
		diag_error(reader->diags, key->where,
			   "more than %d GRES and types have rates; use fewer",
			   MOST_RATED_GRES);
	return id;
}

static void read_per_gres(reader_t *reader, const resource_t *resource,
			  const item_t *map, rate_t *rate)
{
	for (int id = 0; id < MOST_RATED_GRES; id++)
		rate->per_gres[id] = NONE;
	if (map && map->kind != ITEM_MAP)
		diag_error(reader->diags, map->where,
			   "per_gres must be a map; write it as in {gpu: 580}");
	for (int i = 0; map && map->kind == ITEM_MAP && i + 1 < map->count;
	     i += 2) {
		int id = read_gres_name(reader, map->at[i]);

		if (id != NONE && rate->per_gres[id] != NONE)
			diag_error(reader->diags, map->at[i]->where,
				   "%s is given twice in per_gres; keep one",
				   map->at[i]->text);
		else if (id != NONE)
			rate->per_gres[id] = amounts_read_exact(
				reader, resource, map->at[i + 1],
				map->at[i]->text);
	}
}

static void read_powered_down(reader_t *reader, const resource_t *resource,
			      const item_t *item, rate_t *rate)
{
	if (!item)
		return;
	rate->waking =
		rate->idle - divide_up(amounts_read_exact(reader, resource,
							  item, "powered_down"),
				       EXACT_ONE);
	if (rate->waking < 0)
		diag_error(
			reader->diags, item->where,
			"powered_down is above idle, which is %s; give what the node draws in all while it is off",
			amount_text(rate->idle, resource->unit).text);
}

static void read_rate(reader_t *reader, const resource_t *resource,
		      const item_t *item, rate_t *rate)
{
	const item_t *values[RATE_COUNT];
	const char *nodes;

	rate->where = item->where;
	if (!item_fields(reader, item, "an entry of rates", rate_keys,
			 RATE_COUNT, values))
		return;
	item_require(reader, item, "an entry of rates", "nodes",
		     values[RATE_NODES]);
	if ((nodes = item_joined(reader, values[RATE_NODES], "nodes")))
		reader_nodes_or_sets(reader, nodes, values[RATE_NODES]->where,
				     &rate->nodes);
	if (nodes && !*nodes)
		diag_error(reader->diags, item->where,
			   "this entry of rates has no nodes; list some");
	ints_to_set(&rate->nodes);
	rate->idle = divide_up(
		amounts_read_exact(reader, resource, values[RATE_IDLE], "idle"),
		EXACT_ONE);
	read_powered_down(reader, resource, values[RATE_POWERED_DOWN], rate);
	rate->per_node = amounts_read_exact(reader, resource,
					    values[RATE_PER_NODE], "per_node");
	rate->per_cpu = amounts_read_exact(reader, resource,
					   values[RATE_PER_CPU], "per_cpu");
	read_per_gres(reader, resource, values[RATE_PER_GRES], rate);
}

static void check_apart(reader_t *reader, const resource_t *resource, int entry)
{
	const rate_t *rate = &resource->rates[entry];

	for (int i = 0; i < rate->nodes.count; i++) {
		int first = membership_sets(&resource->rated, rate->nodes.at[i])
				    ->at[0];

		if (first == entry)
			continue;
		diag_error(
			reader->diags, rate->where,
			"node %s already has rates for %s, on line %d; keep it in one entry",
			reader->model->nodes.at[rate->nodes.at[i]],
			resource->name, resource->rates[first].where.line);
		return;
	}
}

static const ints_t *rate_nodes(const void *rates, int i)
{
	return &((const rate_t *) rates)[i].nodes;
}

void rates_read(reader_t *reader, resource_t *resource, const item_t *list)
{
	model_t *model = reader->model;
	int count = item_length(reader, list, "rates");

	if (!list)
		return;
	if (!list->count && list->kind != ITEM_SCALAR)
		diag_error(
			reader->diags, list->where,
			"the list of rates is empty; add an entry, or remove the key");
	if (count > MOST_RATES)
		diag_error(
			reader->diags, list->where,
			"there are more than %d entries of rates; list like nodes together",
			MOST_RATES);
	if (!count || count > MOST_RATES ||
	    !reader_may_index(reader, (int64_t) (count * sizeof(rate_t)),
			      list->where))
		return;
	resource->rates = ARENA_NEW(model->arena, rate_t, count);
	for (int i = 0; i < count; i++) {
		read_rate(reader, resource, list->at[i], &resource->rates[i]);
		resource->has_sleepers |= resource->rates[i].waking > 0;
	}
	if (!reader_may_index(reader, model->nodes.count, list->where))
		return;
	resource->rate_count = count;
	membership_build(&resource->rated, model->arena, model->nodes.count,
			 count, rate_nodes, resource->rates);
	for (int i = 0; i < count; i++)
		check_apart(reader, resource, i);
}

/* A type with no rate of its own has that of its GRES. */
static void settle_gres(const model_t *model, rate_t *rate)
{
	for (int id = 0; id < model->gres.count; id++) {
		if (rate->per_gres[id] == NONE)
			rate->per_gres[id] =
				MAX(rate->per_gres[model->untyped[id]], 0);
	}
}

static void add_idle(reader_t *reader, layer_t *layer)
{
	const resource_t *resource = &reader->model->resources[layer->resource];
	const resource_t *leader = &reader->model->resources[resource->leader];

	for (int i = 0; leader->rate_count && i < layer->nodes.count; i++) {
		const rate_t *rate = rates_of(leader, layer->nodes.at[i]);

		if (!rate ||
		    !membership_class(&leader->members, layer->nodes.at[i]))
			continue;
		layer->idle += rate->idle - rate->waking;
		layer->waking += rate->waking;
	}
	if (layer->idle > layer->count)
		diag_error(
			reader->diags, layer->where,
			"the idle nodes of layer %s draw %s, above its count of %s; raise the count, or lower idle",
			layer->name,
			amount_text(layer->idle, resource->unit).text,
			amount_text(layer->count, resource->unit).text);
	else if (layer->capacity && layer->idle > layer->capacity)
		diag_warning(
			reader->diags, layer->where,
			"base and idle are above the count of layer %s, so it supplies nothing; check all three",
			layer->name);
	else if (layer->idle + layer->waking > layer->capacity && layer->waking)
		diag_warning(
			reader->diags, layer->where,
			"layer %s is over its count when all its nodes are awake, and Strata cannot keep them asleep; check its count and idle",
			layer->name);
	if (layer->count != UNLIMITED)
		layer->capacity = MAX(layer->capacity - layer->idle, 0);
}

/* A job that is given a share of a GPU is given no GPU. */
static void check_shares_of_gpus(reader_t *reader)
{
	static const char *const shared[] = { "shard", "mps" };
	const model_t *model = reader->model;
	const resource_t *rated = model->resources;

	if (!reader->slurm_names || names_find(&model->gres, "gpu") == NONE)
		return;
	while (rated + 1 < model->resources + model->resource_count &&
	       !rated->rate_count)
		rated++;
	for (int i = 0; i < COUNT_OF(shared); i++) {
		if (names_find(&reader->slurm_names->gres, shared[i]) != NONE &&
		    names_find(&model->gres, shared[i]) == NONE)
			diag_warning(
				reader->diags, rated->where,
				"gpu has a rate and %s has none, so a job that shares a GPU pays nothing for it; add %s to per_gres",
				shared[i], shared[i]);
	}
}

/* Or its price could not be told from a whole GPU's, which a share lowers. */
static void check_slices(reader_t *reader)
{
	const model_t *model = reader->model;

	for (int i = 0; model->enforced != NONE && reader->slurm_names &&
			i < reader->slurm_names->gres.count;
	     i++) {
		const char *name = reader->slurm_names->gres.at[i];

		if (!strncmp(name, "gpu:", strlen("gpu:")) &&
		    rates_is_slice(name) &&
		    names_find(&model->gres, "gpu") != NONE &&
		    names_find(&model->gres, name) == NONE)
			diag_error(
				reader->diags, model->enforced_where,
				"under enforce, the MIG slice %s needs a rate of its own; add it to per_gres",
				name);
	}
}

void rates_finish(reader_t *reader)
{
	model_t *model = reader->model;

	for (int id = 0; id < model->resource_count; id++) {
		for (int i = 0; i < model->resources[id].rate_count; i++)
			settle_gres(model, &model->resources[id].rates[i]);
	}
	for (int id = 0; id < model->gres.count; id++)
		model->slices |= (uint64_t) rates_is_slice(model->gres.at[id])
				 << id;
	for (int i = 0; i < model->layer_count; i++)
		add_idle(reader, &model->layers[i]);
	check_shares_of_gpus(reader);
	check_slices(reader);
}
