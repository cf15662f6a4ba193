/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ctld/submit/submit.h"

/* What the earlier components of a heterogeneous job pay wherever they run. */
static _Thread_local charge_t earlier;

typedef struct {
	const submit_spec_t *spec;
	const request_t *request;
	const int64_t *room;
	bool possible;
	bool refused;
	refusal_t refusal; /* in the first partition that has one */
	charge_t certain;
} partition_check_t;

/* Slurm itself reports a list that it cannot read. */
static bitstr_t *bitmap_of(const char *hosts)
{
	bitstr_t *bitmap = NULL;

	if (hosts && *hosts &&
	    node_name2bitmap((char *) hosts, true, &bitmap, NULL))
		FREE_NULL_BITMAP(bitmap);
	return bitmap;
}

/* A list longer than the job gives the nodes to choose from. */
static bitstr_t *find_candidates(const submit_spec_t *spec,
				 const part_record_t *part, bitstr_t **required)
{
	bitstr_t *nodes = bit_copy(part->node_bitmap);
	bitstr_t *excluded = bitmap_of(spec->excluded);

	*required = bitmap_of(spec->required);
	if (*required &&
	    (uint32_t) bit_set_count(*required) > spec->options.min_nodes) {
		if ((uint32_t) bit_set_count(*required) >=
		    spec->options.max_nodes)
			bit_and(nodes, *required);
		FREE_NULL_BITMAP(*required);
	}
	if (excluded)
		bit_and_not(nodes, excluded);
	FREE_NULL_BITMAP(excluded);
	return nodes;
}

static void note_certain(partition_check_t *check,
			 const candidates_t *candidates,
			 const placement_t *placement, bitstr_t *nodes)
{
	int count = bit_set_count(nodes);
	charge_t charge;

	charge_compute(site.model, check->request, &placement->nodes,
		       check->room, &charge, NULL);
	for (int i = 0; i < charge.count; i++) {
		const layer_t *layer = &site.model->layers[charge.at[i].layer];
		const resource_t *resource =
			&site.model->resources[layer->resource];
		const demand_t *demand =
			request_find(check->request, layer->resource);

		if (price_varies(site.model, demand))
			charge.at[i].amount = candidates_least_total(
				candidates, demand,
				(int) check->spec->options.min_nodes);
		if ((resource->mode != MODE_1 || resource->count == 1) &&
		    site_count_bits(&layer->nodes, nodes) == count)
			charge_add(&check->certain, charge.at[i].layer,
				   charge.at[i].amount);
	}
	charge_clear(&charge);
}

static void check_candidates(partition_check_t *check, candidates_t *candidates,
			     shape_t *shape, bitstr_t *nodes)
{
	place_verdict_t verdict;
	placement_t placement;
	refusal_t refusal;

	shape->want_nodes = shape->min_nodes;
	if ((verdict = place_test(candidates, shape, check->room)) ==
	    PLACE_FITS) {
		check->possible = true;
		if (check->spec->component != NO_VAL &&
		    place_job(candidates, shape, check->room, &placement))
			note_certain(check, candidates, &placement, nodes);
		return;
	}
	place_explain(candidates, shape, check->room, &refusal);
	/* More nodes can reach another MODE_1 layer, or a larger block. */
	shape->want_nodes = shape->max_nodes;
	if (shape->max_nodes > shape->min_nodes)
		verdict = place_test(candidates, shape, check->room);
	refusal.proven = verdict == PLACE_NO_FIT;
	check->possible = verdict == PLACE_FITS ||
			  refusal.kind == REFUSED_NODES ||
			  (refusal.kind == REFUSED_LAYER && !refusal.proven);
	if (!check->refused || (refusal.kind == REFUSED_LAYER &&
				check->refusal.kind != REFUSED_LAYER))
		check->refusal = refusal;
	check->refused = true;
}

static void add_nodes(const submit_spec_t *spec, candidates_t *candidates,
		      bitstr_t *nodes, bitstr_t *required)
{
	const gres_spec_t *gres = &spec->gres;
	const int *ids = site_node_ids();
	node_record_t *node;

	for (int i = 0; (node = next_node_bitmap(nodes, &i)); i++) {
		uint64_t has =
			*gres->name ? gres_node_config_cnt(node->gres_list,
							   (char *) gres->name)
				    : 0;
		traits_t traits = {
			.required = required && bit_test(required, i),
			.tres_avail = { node->cpus,
					(uint32_t) MIN(has, INT_MAX) }
		};

		if (traits.required ||
		    has >= MAX(gres->per_node, !!gres->per_job))
			candidates_add(candidates, i, ids[i], &traits);
	}
}

static void check_partition(partition_check_t *check, const part_record_t *part)
{
	bitstr_t *nodes, *required;
	candidates_t *candidates;
	method_t method;

	nodes = find_candidates(check->spec, part, &required);
	method = method_for(check->spec->options, part,
			    site_topology(compat_topology_name(part)), nodes);
	method.shape.tres_needed[1] = check->spec->gres.per_job;
	candidates =
		candidates_create(site.model, method.topology, check->request);
	add_nodes(check->spec, candidates, nodes, required);
	check_candidates(check, candidates, &method.shape, nodes);
	candidates_destroy(candidates);
	FREE_NULL_BITMAP(nodes);
	FREE_NULL_BITMAP(required);
}

static bool needs_check(const submit_spec_t *spec, const request_t *request)
{
	const job_options_t *options = &spec->options;
	bool is_least = options->min_nodes <= 1 && options->min_cpus <= 1 &&
			!options->segment && spec->gres.per_job <= 1;

	return request->count || (site.model->topology_count && !is_least);
}

static submit_verdict_t verdict_of(const refusal_t *refusal)
{
	const char *where = earlier.count && refusal->kind == REFUSED_LAYER
				    ? "beside its other components"
				    : "on an empty cluster";
	char *text =
		refusal->kind == REFUSED_SHAPE
			? xstrdup(refusal->text)
			: xstrdup_printf("the job %s %s", refusal->text, where);

	return refusal->kind == REFUSED_LAYER
		       ? (submit_verdict_t) { .fault = text }
		       : (submit_verdict_t) { .warning = text };
}

submit_verdict_t submit_check(const submit_spec_t *spec,
			      const request_t *request)
{
	partition_check_t check = { .spec = spec, .request = request };
	submit_verdict_t verdict = { 0 };
	int64_t *room;

	if (!spec->component || spec->component == NO_VAL)
		charge_clear(&earlier);
	if (!needs_check(spec, request))
		return verdict;
	check.room = room = xcalloc(site.model->layer_count + 1, sizeof(*room));
	room_when_empty(site.model, room);
	for (int i = 0; i < earlier.count; i++)
		room[earlier.at[i].layer] -= earlier.at[i].amount;
	FOR_LIST (const part_record_t, part, part_list) {
		if (!check.possible && part->node_bitmap &&
		    (!spec->partitions ||
		     text_lists(spec->partitions, part->name)))
			check_partition(&check, part);
	}
	if (!check.possible && check.refused)
		verdict = verdict_of(&check.refusal);
	for (int i = 0; i < check.certain.count; i++)
		charge_add(&earlier, check.certain.at[i].layer,
			   check.certain.at[i].amount);
	charge_clear(&check.certain);
	xfree(room);
	return verdict;
}
