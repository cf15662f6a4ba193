/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "oracle.h"

#include <stdlib.h>
#include <string.h>

#define COUNT(set) __builtin_popcount(set)
#define HAS(set, i) (((set) >> (i)) & 1)
#define EACH_SUBSET(sub, set)                                                  \
	for (set_t sub = (set); sub; sub = (sub - 1) & (set))

static set_t leaves_under(const instance_t *in, int unit)
{
	set_t leaves = unit < in->own.leaf_count ? 1U << unit : 0;

	for (int i = 0; i < unit; i++)
		leaves |= HAS(in->own.children[unit], i) ? leaves_under(in, i)
							 : 0;
	return leaves;
}

static set_t nodes_on(const instance_t *in, set_t leaves)
{
	set_t nodes = 0;

	for (int i = 0; i < in->own.leaf_count; i++)
		nodes |= HAS(leaves, i) ? in->own.nodes[i] : 0;
	return nodes;
}

set_t oracle_under(const instance_t *instance, int unit)
{
	return nodes_on(instance, leaves_under(instance, unit));
}

static int height(const instance_t *in, int unit)
{
	int most = 0;

	for (int i = 0; i < unit; i++) {
		if (HAS(in->own.children[unit], i) && height(in, i) >= most)
			most = height(in, i) + 1;
	}
	return most;
}

set_t oracle_block(const instance_t *instance, int size, int at)
{
	set_t nodes = 0;

	for (int i = 0; i < instance->own.leaf_count; i++)
		nodes |= i / (size / instance->sizes[0]) == at
				 ? instance->own.nodes[i]
				 : 0;
	return nodes;
}

static int blocks_touched(const instance_t *in, int size, set_t chosen)
{
	int count = 0;

	for (int at = 0; at < in->own.leaf_count; at++)
		count += !!(oracle_block(in, size, at) & chosen);
	return count;
}

static bool in_one_block_for(const instance_t *in, int nodes, set_t chosen)
{
	for (int i = 0; i < in->size_count; i++) {
		if (in->sizes[i] >= nodes)
			return blocks_touched(in, in->sizes[i], chosen) == 1;
	}
	return true;
}

static bool obeys_block_rules(const instance_t *in, set_t chosen)
{
	int nodes = COUNT(chosen), below = in->sizes[0];

	for (int i = 0; i < in->size_count; i++)
		below = in->sizes[i] < nodes ? in->sizes[i] : below;
	return in_one_block_for(in, nodes, chosen) &&
	       blocks_touched(in, below, chosen) <= (nodes + below - 1) / below;
}

static set_t whole_blocks(const instance_t *in, set_t chosen)
{
	set_t nodes = 0;

	for (int i = 0; i < in->own.leaf_count; i++)
		nodes |= in->own.nodes[i] & chosen ? in->own.nodes[i] : 0;
	return nodes;
}

static bool is_segment(const instance_t *in, set_t segment, set_t others)
{
	return COUNT(segment) == in->segment &&
	       obeys_block_rules(in, segment) &&
	       !(in->spread && (whole_blocks(in, segment) & others));
}

static bool splits_into_segments(const instance_t *in, set_t rest)
{
	EACH_SUBSET(segment, rest)
	{
		if ((segment & rest & -rest) &&
		    is_segment(in, segment, rest & ~segment) &&
		    splits_into_segments(in, rest & ~segment))
			return true;
	}
	return !rest;
}

static set_t all_layers(const o_resource_t *resource)
{
	set_t nodes = 0;

	for (int i = 0; i < resource->layer_count; i++)
		nodes |= resource->layers[i];
	return nodes;
}

int oracle_idle(const instance_t *instance, int resource, int layer)
{
	const o_resource_t *own = &instance->resources[resource];
	const o_resource_t *leader = own->follows ? instance->resources : own;
	int idle = 0;

	for (int i = 0; i < instance->node_count; i++) {
		if (HAS(own->layers[layer] & all_layers(leader), i) &&
		    instance->type[i] < O_TYPES)
			idle += leader->idle[instance->type[i]];
	}
	return idle;
}

static int cpus_on(const instance_t *in, set_t chosen, int node)
{
	int left = in->min_cpus, given = in->cpus_each;

	for (int i = 0; !in->cpus_each && i <= node; i++) {
		if (!HAS(chosen, i))
			continue;
		given = left - COUNT(chosen >> (i + 1));
		given = given > in->cpus[i] ? in->cpus[i]
			: given < 1	    ? 1
					    : given;
		left -= given;
	}
	return given;
}

static int price_on(const instance_t *in, const o_resource_t *resource,
		    set_t chosen, int node)
{
	const o_resource_t *leader =
		resource->follows ? in->resources : resource;
	int type = in->type[node], rate = leader->otherwise;

	if (!HAS(all_layers(leader), node))
		return 0;
	if (!leader->share)
		return leader->amount;
	if (type < O_TYPES)
		rate = leader->per_node[type] +
		       leader->per_cpu[type] * cpus_on(in, chosen, node);
	return (rate * leader->share + 99) / 100;
}

/* The part of a resource's rule that every subset of a legal set obeys too. */
static bool within_caps(const instance_t *in, const o_resource_t *resource,
			set_t chosen)
{
	if (!resource->amount)
		return true;
	if (!resource->is_default && (chosen & ~all_layers(resource)))
		return false;
	for (int i = 0; resource->mode != 1 && i < resource->layer_count; i++) {
		set_t inside = resource->layers[i] & chosen;
		int cost = resource->mode == 2 && inside ? resource->amount : 0;

		for (; resource->mode == 3 && inside; inside &= inside - 1)
			cost += price_on(in, resource, chosen,
					 __builtin_ctz(inside));
		if (cost && cost > resource->room[i])
			return false;
	}
	return true;
}

static bool within_all_caps(const instance_t *in, set_t chosen)
{
	for (int i = 0; i < in->resource_count; i++) {
		if (!within_caps(in, &in->resources[i], chosen))
			return false;
	}
	return true;
}

static bool finds_a_layer(const o_resource_t *resource, set_t chosen)
{
	for (int i = 0; i < resource->layer_count; i++) {
		if ((resource->layers[i] & chosen) &&
		    resource->room[i] >= resource->amount)
			return true;
	}
	return resource->mode != 1 || !resource->amount ||
	       !(chosen & all_layers(resource));
}

static set_t covered_candidates(const instance_t *in)
{
	set_t nodes = in->candidates;

	for (int i = 0; i < in->resource_count; i++) {
		if (in->resources[i].amount && !in->resources[i].is_default)
			nodes &= all_layers(&in->resources[i]);
	}
	return nodes;
}

static bool job_is_in_blocks(const instance_t *in)
{
	return in->kind == O_BLOCK &&
	       (nodes_on(in, ~0U) &
		(in->required ? in->required : covered_candidates(in)));
}

bool oracle_segments_are_legal(const instance_t *instance,
			       const set_t *segments, int count)
{
	set_t earlier = 0;

	for (int i = 0; i < count && job_is_in_blocks(instance); i++) {
		if (!is_segment(instance, segments[i], earlier))
			return false;
		earlier |= segments[i];
	}
	return true;
}

static bool obeys_blocks(const instance_t *in, set_t chosen)
{
	int size = COUNT(chosen), base = in->sizes[0];

	if (!job_is_in_blocks(in))
		return !(chosen & nodes_on(in, ~0U));
	if (chosen & ~nodes_on(in, ~0U))
		return false;
	if (!in->segment)
		return obeys_block_rules(in, chosen);
	if (size % in->segment)
		return false;
	if (in->spread)
		size = size / in->segment * ((in->segment + base - 1) / base) *
		       base;
	return (!in->consolidate || in_one_block_for(in, size, chosen)) &&
	       splits_into_segments(in, chosen);
}

static bool obeys_tree(const instance_t *in, set_t chosen)
{
	for (int unit = 0; unit < in->own.unit_count; unit++) {
		set_t under = leaves_under(in, unit);

		if (chosen & ~nodes_on(in, under))
			continue;
		EACH_SUBSET(leaves, under)
		{
			if (!(chosen & ~nodes_on(in, leaves)) &&
			    (!in->max_leaves ||
			     COUNT(leaves) <= in->max_leaves))
				return true;
		}
	}
	return !nodes_on(in, ~0U) ||
	       (COUNT(chosen) == 1 && !(chosen & nodes_on(in, ~0U)));
}

/* The same job, with the fabric as its topology. */
static instance_t on_fabric(const instance_t *in)
{
	instance_t tree = *in;

	tree.kind = O_TREE;
	tree.own = in->fabric;
	tree.fabric = (o_tree_t) { 0 };
	return tree;
}

static bool obeys_fabric(const instance_t *in, set_t chosen)
{
	instance_t tree;

	if (!in->fabric.unit_count)
		return true;
	tree = on_fabric(in);
	return obeys_tree(&tree, chosen);
}

/* A job takes more nodes than it wants only for the sake of its CPUs. */
static bool has_right_size(const instance_t *in, set_t chosen)
{
	int cpus = 0, poorest = 1000, nodes = COUNT(chosen);
	int step = job_is_in_blocks(in) && in->segment ? in->segment : 1;
	int most = in->min_nodes > COUNT(in->required) ? in->min_nodes
						       : COUNT(in->required);

	for (int i = 0; i < in->node_count; i++) {
		cpus += HAS(chosen, i) ? in->cpus[i] : 0;
		if (HAS(in->candidates, i) && in->cpus[i] < poorest)
			poorest = in->cpus[i];
	}
	while (most * poorest < in->min_cpus || most % step)
		most++;
	return cpus >= in->min_cpus && nodes >= in->min_nodes &&
	       nodes <= in->max_nodes &&
	       (nodes <= in->want_nodes || nodes <= most);
}

bool oracle_is_legal(const instance_t *instance, set_t chosen)
{
	if (!chosen || (chosen & ~instance->candidates) ||
	    (instance->required & ~chosen) ||
	    !within_all_caps(instance, chosen) ||
	    !has_right_size(instance, chosen))
		return false;
	for (int i = 0; i < instance->resource_count; i++) {
		if (!finds_a_layer(&instance->resources[i], chosen))
			return false;
	}
	if (instance->consecutive)
		return !((chosen + (chosen & -chosen)) & chosen);
	if (instance->kind == O_TREE)
		return obeys_tree(instance, chosen);
	return instance->kind == O_FLAT || (obeys_blocks(instance, chosen) &&
					    obeys_fabric(instance, chosen));
}

static int supply_of(const instance_t *in, int leaf, int weight)
{
	set_t usable = in->required;
	int most = 0;

	for (int i = 0; i < in->node_count; i++)
		usable |= (set_t) (in->weight[i] <= weight) << i;
	usable &= in->candidates & in->own.nodes[leaf];
	EACH_SUBSET(nodes, usable)
	{
		if (COUNT(nodes) > most && within_all_caps(in, nodes))
			most = COUNT(nodes);
	}
	return most;
}

static int descending(const void *a, const void *b)
{
	return *(const int *) b - *(const int *) a;
}

int oracle_compare(const grade_t *a, const grade_t *b, bool with_best_fit)
{
	int order = a->fewer_nodes - b->fewer_nodes;

	order = order ? order : a->weight - b->weight;
	order = order ? order : a->level - b->level;
	order = order ? order : a->leaves - b->leaves;
	order = order ? order : a->fabric_leaves - b->fabric_leaves;
	for (int i = 0; with_best_fit && !order && i < a->leaves; i++)
		order = a->supplies[i] - b->supplies[i];
	return order;
}

static void grade_covers(const instance_t *in, set_t chosen, set_t under,
			 int level, grade_t *best)
{
	EACH_SUBSET(leaves, under)
	{
		grade_t grade = { best->fewer_nodes, best->weight, level };

		if ((chosen & ~nodes_on(in, leaves)) ||
		    (in->kind == O_TREE && in->max_leaves &&
		     COUNT(leaves) > in->max_leaves) ||
		    (level == best->level && COUNT(leaves) > best->leaves))
			continue;
		for (int i = 0; i < in->own.leaf_count; i++) {
			if (HAS(leaves, i))
				grade.supplies[grade.leaves++] =
					supply_of(in, i, grade.weight);
		}
		qsort(grade.supplies, grade.leaves, sizeof(int), descending);
		if (oracle_compare(&grade, best, true) < 0)
			*best = grade;
	}
}

/* Leaves the level and leaves at their worst. */
static grade_t grade_nodes(const instance_t *in, set_t chosen)
{
	grade_t grade = { .level = O_UNITS };

	if (COUNT(chosen) < in->want_nodes)
		grade.fewer_nodes = in->want_nodes - COUNT(chosen);
	for (int i = 0; i < in->node_count; i++) {
		if (HAS(chosen & ~in->required, i) &&
		    in->weight[i] > grade.weight)
			grade.weight = in->weight[i];
	}
	/* Nodes under no switch are a last resort. */
	if (in->kind == O_TREE && nodes_on(in, ~0U) &&
	    !(chosen & nodes_on(in, ~0U)))
		grade.fewer_nodes = 1000;
	return grade;
}

static grade_t grade_own(const instance_t *instance, set_t chosen)
{
	grade_t grade = grade_nodes(instance, chosen);
	set_t touched = 0;

	for (int i = 0; i < instance->own.leaf_count; i++)
		touched |= (set_t) !!(instance->own.nodes[i] & chosen) << i;
	if (instance->kind == O_BLOCK)
		grade_covers(instance, chosen, touched, 0, &grade);
	for (int unit = 0;
	     instance->kind == O_TREE && unit < instance->own.unit_count;
	     unit++) {
		if (height(instance, unit) <= grade.level)
			grade_covers(instance, chosen,
				     leaves_under(instance, unit) & touched,
				     height(instance, unit), &grade);
	}
	return grade;
}

grade_t oracle_grade(const instance_t *instance, set_t chosen)
{
	grade_t grade = grade_own(instance, chosen), switches;
	instance_t tree;

	if (!instance->fabric.unit_count)
		return grade;
	tree = on_fabric(instance);
	switches = grade_own(&tree, chosen);
	if (!job_is_in_blocks(instance))
		return switches;
	/* One node is as tight under no switch as under any. */
	if (COUNT(chosen) > 1 && switches.level < O_UNITS) {
		grade.level = switches.level;
		grade.fabric_leaves = switches.leaves;
	}
	return grade;
}

set_t oracle_best(const instance_t *instance)
{
	grade_t best = { 0 };
	set_t found = 0;

	EACH_SUBSET(chosen, instance->candidates)
	{
		grade_t grade;

		if (COUNT(chosen) < instance->min_nodes ||
		    COUNT(chosen) > instance->max_nodes)
			continue;
		grade = grade_nodes(instance, chosen);
		grade.level = 0;
		if ((found && oracle_compare(&grade, &best, false) > 0) ||
		    !oracle_is_legal(instance, chosen))
			continue;
		grade = oracle_grade(instance, chosen);
		if (!found || oracle_compare(&grade, &best, true) < 0) {
			best = grade;
			found = chosen;
		}
	}
	return found;
}

void oracle_spread(const instance_t *instance, set_t chosen, int *levels,
		   int *leaves)
{
	grade_t grade = oracle_grade(instance, chosen);
	instance_t tree =
		instance->fabric.unit_count && !job_is_in_blocks(instance)
			? on_fabric(instance)
			: *instance;

	*levels = grade.level < O_UNITS ? grade.level + 1 : 1;
	*leaves = grade.level < O_UNITS ? grade.leaves : 1;
	/* Where leaves overlap, a higher switch may have fewer. */
	for (int unit = 0; tree.kind == O_TREE && unit < tree.own.unit_count;
	     unit++) {
		EACH_SUBSET(some, leaves_under(&tree, unit))
		{
			if (COUNT(some) < *leaves &&
			    !(chosen & ~nodes_on(&tree, some)))
				*leaves = COUNT(some);
		}
	}
}

void oracle_tightest(const instance_t *instance, int *levels, int *leaves)
{
	EACH_SUBSET(chosen, instance->candidates)
	{
		int nodes = COUNT(chosen), own_levels, own_leaves;

		if (!oracle_is_legal(instance, chosen))
			continue;
		oracle_spread(instance, chosen, &own_levels, &own_leaves);
		if (!levels[nodes] || own_levels < levels[nodes])
			levels[nodes] = own_levels;
		if (!leaves[nodes] || own_leaves < leaves[nodes])
			leaves[nodes] = own_leaves;
	}
}
