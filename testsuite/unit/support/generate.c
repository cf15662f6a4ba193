/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "generate.h"

#define PICK(limit) random_below(seed, limit)
#define CHANCE(percent) (PICK(100) < (percent))

static bool crosses(family_t family)
{
	return family == CROSSING_LAYERS || family == CROSSING_RATES;
}

static set_t random_set(int count, int percent, uint64_t *seed)
{
	set_t set = 0;

	for (int i = 0; i < count; i++)
		set |= (set_t) CHANCE(percent) << i;
	return set;
}

/* Some leaves stay empty, and some nodes are on none. */
static void deal_nodes(instance_t *in, uint64_t *seed)
{
	bool in_order = CHANCE(50), strays = CHANCE(15);

	in->own.leaf_count = in->own.unit_count =
		1 + PICK(in->kind == O_BLOCK ? O_LEAVES : 6);
	for (int i = 0; i < in->node_count; i++) {
		if (!strays || CHANCE(80))
			in->own.nodes[in_order ? i * in->own.leaf_count /
							 in->node_count
					       : PICK(in->own.leaf_count)] |=
				1U << i;
	}
}

static void generate_tree(instance_t *in, uint64_t *seed)
{
	set_t orphans = (1U << in->own.leaf_count) - 1;
	bool several_parents = CHANCE(30);

	for (int extra = CHANCE(25) ? 1 + PICK(5) : 0; extra; extra--)
		in->own.nodes[PICK(in->own.leaf_count)] |=
			1U << PICK(in->node_count);
	for (int left = PICK(5); left >= 0; left--) {
		set_t children =
			random_set(in->own.unit_count, left ? 45 : 90, seed) &
			(several_parents ? ~0U : orphans);

		if (!children)
			continue;
		orphans = (orphans & ~children) | 1U << in->own.unit_count;
		in->own.children[in->own.unit_count++] = children;
	}
}

static void generate_sizes(instance_t *in, uint64_t *seed)
{
	in->sizes[0] = 1 + PICK(3);
	for (in->size_count = 1; in->size_count < 4 && CHANCE(65);
	     in->size_count++)
		in->sizes[in->size_count] = in->sizes[in->size_count - 1]
					    << (1 + PICK(2));
}

static void generate_fabric(instance_t *in, uint64_t *seed)
{
	instance_t tree = { in->node_count, O_TREE };

	deal_nodes(&tree, seed);
	generate_tree(&tree, seed);
	in->fabric = tree.own;
}

static bool nest(set_t a, set_t b)
{
	return !(a & b) || !(a & ~b) || !(b & ~a);
}

static bool nests_with_topology(const instance_t *in, set_t layer)
{
	for (int unit = 0; unit < in->own.unit_count; unit++) {
		if (!nest(layer, oracle_under(in, unit)))
			return false;
		for (int i = 0; i < in->size_count; i++) {
			if (!nest(layer, oracle_block(in, in->sizes[i], unit)))
				return false;
		}
	}
	return true;
}

static bool may_add(const instance_t *in, const o_resource_t *own, set_t layer,
		    family_t family)
{
	for (int i = 0; own->mode == 3 && i < in->resource_count; i++) {
		const o_resource_t *other = &in->resources[i];

		for (int j = 0; other->mode == 3 && j < other->layer_count;
		     j++) {
			if ((other == own || !crosses(family)) &&
			    !nest(layer, other->layers[j]))
				return false;
		}
	}
	return layer && (own->mode != 3 || crosses(family) ||
			 nests_with_topology(in, layer));
}

static set_t propose_layer(const instance_t *in, uint64_t *seed)
{
	set_t layer = 0, all = (1U << in->node_count) - 1;

	switch (PICK(in->own.unit_count ? 5 : 2)) {
	case 0:
		return random_set(in->node_count, 20 + PICK(50), seed);
	case 1:
		return (all >> PICK(in->node_count)) &
		       (all << PICK(in->node_count));
	case 2:
		return oracle_under(in, PICK(in->own.unit_count));
	case 3:
		return in->own.nodes[PICK(in->own.leaf_count)] &
		       random_set(in->node_count, 60, seed);
	default:
		for (int i = PICK(in->own.leaf_count), left = 2 + PICK(3);
		     i < in->own.leaf_count && left; i++, left--)
			layer |= in->own.nodes[i];
		return layer;
	}
}

/* Only the first resource has rates, unless they may cross. */
static void generate_rates(const instance_t *in, o_resource_t *resource,
			   family_t family, uint64_t *seed)
{
	bool is_first = resource == in->resources;

	resource->mode = is_first ? 3 : resource->mode;
	resource->follows = !is_first && resource->mode == 3 && CHANCE(60);
	resource->is_rated =
		is_first || (crosses(family) && resource->mode == 3 &&
			     !resource->follows && CHANCE(50));
	for (int type = 0; resource->is_rated && type < O_TYPES; type++) {
		resource->idle[type] = PICK(9);
		resource->per_node[type] = PICK(8);
		resource->per_cpu[type] = PICK(3) + (family == UNEVEN_TASKS);
		resource->otherwise = PICK(8);
	}
}

static void generate_resource(instance_t *in, family_t family, uint64_t *seed)
{
	o_resource_t *resource = &in->resources[in->resource_count++];
	int wanted = 1 + PICK(O_LAYERS - 1);

	resource->mode = CHANCE(crosses(family) ? 85 : 40) ? 3 : 1 + PICK(3);
	if (family >= RATES)
		generate_rates(in, resource, family, seed);
	for (int tries = 0; tries < 30 && resource->layer_count < wanted;
	     tries++) {
		set_t layer = propose_layer(in, seed);

		if (may_add(in, resource, layer, family))
			resource->layers[resource->layer_count++] = layer;
	}
	if (!resource->layer_count || CHANCE(resource->mode == 1 ? 50 : 80))
		resource->layers[resource->layer_count++] =
			(1U << in->node_count) - 1;
}

void generate_cluster(instance_t *instance, family_t family, uint64_t *seed)
{
	*instance =
		(instance_t) { .node_count = CHANCE(70) ? O_NODES - PICK(3)
							: 1 + PICK(O_NODES) };
	instance->kind = family == FABRIC ? O_BLOCK
			 : CHANCE(10)	  ? O_FLAT
			 : CHANCE(50)	  ? O_TREE
					  : O_BLOCK;
	if (instance->kind != O_FLAT)
		deal_nodes(instance, seed);
	if (instance->kind == O_TREE)
		generate_tree(instance, seed);
	if (instance->kind == O_BLOCK)
		generate_sizes(instance, seed);
	if (family == FABRIC)
		generate_fabric(instance, seed);
	for (int i = 0; family >= RATES && i < instance->node_count; i++)
		instance->type[i] = i && CHANCE(50)   ? instance->type[i - 1]
				    : i && CHANCE(10) ? O_TYPES
						      : PICK(O_TYPES);
	for (int count = crosses(family) || family >= RATES
				 ? 1 + PICK(O_RESOURCES)
				 : PICK(O_RESOURCES + 1);
	     count; count--)
		generate_resource(instance, family, seed);
}

static void generate_room(o_resource_t *resource, uint64_t *seed)
{
	resource->amount = CHANCE(85) ? 1 + PICK(3) : 0;
	resource->is_default = CHANCE(15);
	for (int i = 0; i < resource->layer_count; i++) {
		int nodes = __builtin_popcount(resource->layers[i]);

		if (resource->mode == 3)
			resource->room[i] =
				resource->amount *
					(nodes - PICK(CHANCE(80) ? nodes / 2 + 1
								 : nodes + 1)) +
				PICK(2);
		else
			resource->room[i] =
				resource->amount -
				CHANCE(resource->mode == 1 ? 55 : 12);
	}
}

/* Rooms are for a part of what the layer's nodes would cost. */
static void generate_priced_room(instance_t *in, o_resource_t *resource,
				 uint64_t *seed)
{
	const o_resource_t *leader =
		resource->follows ? in->resources : resource;
	int cpus = in->cpus_each ? in->cpus_each : 3;

	resource->amount = 1;
	resource->is_default = resource->follows || CHANCE(70);
	resource->share = CHANCE(60) ? 100 : 30 + PICK(70);
	for (int i = 0; i < resource->layer_count; i++) {
		int cost = 0;

		for (int node = 0; node < in->node_count; node++) {
			int type = in->type[node];

			if (resource->layers[i] >> node & 1)
				cost += type < O_TYPES
						? leader->per_node[type] +
							  cpus * leader->per_cpu
									  [type]
						: leader->otherwise;
		}
		resource->room[i] =
			cost * leader->share / 100 * (20 + PICK(90)) / 100;
	}
}

static void generate_size(instance_t *in, family_t family, uint64_t *seed)
{
	int most = __builtin_popcount(in->candidates) * (2 + PICK(3)) / 4;
	int nodes = 1 + PICK(MAX(1, most));
	int cpus = 1 + PICK(4);
	bool unequal;

	in->segment =
		in->kind == O_BLOCK && CHANCE(40) ? 1 + PICK(MIN(nodes, 5)) : 0;
	if (in->segment && CHANCE(90))
		nodes -= nodes % in->segment;
	in->min_nodes = in->want_nodes = in->max_nodes = nodes;
	in->min_cpus = 0;
	in->cpus_each = family == UNEVEN_TASKS ? 0 : cpus;
	unequal = family == UNEQUAL_NODES ||
		  (family == UNEVEN_TASKS && CHANCE(50));
	for (int i = 0; i < in->node_count; i++)
		in->cpus[i] = unequal		       ? 1 + PICK(6)
			      : family == UNEVEN_TASKS ? 4
						       : cpus;
	if (family == UNEVEN_TASKS) {
		in->segment = 0;
		in->min_cpus = MAX(nodes, nodes * 3 - PICK(nodes + 1));
		in->min_nodes = in->want_nodes = CHANCE(30) ? nodes : 1;
		in->max_nodes =
			in->min_nodes > 1 ? nodes : MIN(O_NODES, in->min_cpus);
	} else if (unequal || CHANCE(15)) {
		in->min_cpus = nodes * (unequal ? 3 : cpus) - PICK(cpus);
		in->min_nodes = in->want_nodes = CHANCE(30) ? nodes : 1;
		in->max_nodes = CHANCE(40) ? nodes : O_NODES;
	} else if (CHANCE(20)) {
		in->want_nodes = in->max_nodes = nodes + PICK(6);
	}
}

void generate_job(instance_t *instance, family_t family, uint64_t *seed)
{
	int weights = CHANCE(30) ? 3 : 1;

	instance->candidates =
		random_set(instance->node_count, 60 + PICK(50), seed);
	instance->required =
		CHANCE(20) ? instance->candidates &
				     random_set(instance->node_count, 15, seed)
			   : 0;
	for (int i = 0; i < instance->node_count; i++)
		instance->weight[i] = PICK(weights);
	for (int i = 0; i < instance->resource_count; i++)
		generate_room(&instance->resources[i], seed);
	generate_size(instance, family, seed);
	for (int i = 0; i < instance->resource_count; i++) {
		if (instance->resources[i].is_rated ||
		    instance->resources[i].follows)
			generate_priced_room(instance, &instance->resources[i],
					     seed);
	}
	instance->max_leaves =
		(instance->kind == O_TREE || family == FABRIC) && CHANCE(15)
			? 1 + PICK(3)
			: 0;
	instance->spread = instance->segment && CHANCE(25);
	instance->consolidate = instance->segment && CHANCE(25);
	instance->consecutive = instance->kind == O_FLAT && CHANCE(40);
}

static void add_names(char **text, const char *prefix, set_t set)
{
	for (int i = 0; set >> i; i++) {
		if (set >> i & 1)
			xstrfmtcat(*text, "%s%d%s", prefix, i,
				   set >> i > 1 ? "," : "");
	}
}

static void add_units(char **text, const o_tree_t *units, const char *noun)
{
	for (int i = 0; i < units->unit_count; i++) {
		bool is_leaf = i < units->leaf_count;

		xstrfmtcat(*text, "    - {%s: u%d, %s: \"", noun, i,
			   is_leaf ? "nodes" : "children");
		add_names(text, is_leaf ? "n" : "u",
			  is_leaf ? units->nodes[i] : units->children[i]);
		xstrcat(*text, "\"}\n");
	}
}

static char *fabric_text(const instance_t *instance)
{
	char *text = xstrdup(
		"- topology: racks\n  fabric: net\n  block:\n    block_sizes: [");

	for (int i = 0; i < instance->size_count; i++)
		xstrfmtcat(text, "%s%d", i ? "," : "", instance->sizes[i]);
	xstrcat(text, "]\n    blocks:\n");
	add_units(&text, &instance->own, "block");
	xstrcat(text, "- topology: net\n  tree:\n    switches:\n");
	add_units(&text, &instance->fabric, "switch");
	return text;
}

char *topology_text(const instance_t *instance)
{
	char *text = NULL;

	if (instance->fabric.unit_count)
		return fabric_text(instance);
	for (int i = 0; i < instance->own.unit_count; i++) {
		xstrfmtcat(text, "%sName=u%d %s=",
			   instance->kind == O_TREE ? "Switch" : "Block", i,
			   i < instance->own.leaf_count ? "Nodes" : "Switches");
		if (i < instance->own.leaf_count)
			add_names(&text, "n", instance->own.nodes[i]);
		else
			add_names(&text, "u", instance->own.children[i]);
		xstrcat(text, "\n");
	}
	for (int i = 0; i < instance->size_count; i++)
		xstrfmtcat(text, "%s%d",
			   i ? "," : "BlockSizes=", instance->sizes[i]);
	return text;
}

static void add_rates(char **text, const instance_t *in,
		      const o_resource_t *resource)
{
	xstrfmtcat(*text, "  default: %d\n  rates:\n", resource->otherwise);
	for (int type = 0; type < O_TYPES; type++) {
		set_t nodes = 0;

		for (int i = 0; i < in->node_count; i++)
			nodes |= (set_t) (in->type[i] == type) << i;
		if (!nodes)
			continue;
		xstrfmtcat(
			*text,
			"  - {idle: %d, per_node: %d, per_cpu: %d, nodes: \"",
			resource->idle[type], resource->per_node[type],
			resource->per_cpu[type]);
		add_names(text, "n", nodes);
		xstrcat(*text, "\"}\n");
	}
}

char *resources_text(const instance_t *instance)
{
	char *text = NULL;

	for (int i = 0; i < instance->resource_count; i++) {
		const o_resource_t *resource = &instance->resources[i];

		xstrfmtcat(text, "- resource: r%d\n  mode: MODE_%d\n%s", i,
			   resource->mode,
			   resource->follows ? "  follows: r0\n" : "");
		if (resource->is_rated)
			add_rates(&text, instance, resource);
		xstrcat(text, "  layers:\n");
		for (int j = 0; j < resource->layer_count; j++) {
			xstrfmtcat(text,
				   "  - {layer_name: l%d, count: %d, nodes: \"",
				   j, O_COUNT);
			add_names(&text, "n", resource->layers[j]);
			xstrcat(text, "\"}\n");
		}
	}
	return text;
}

char *job_text(const instance_t *in)
{
	char *text =
		xstrdup_printf("nodes %d/%d/%d cpus %d leaves %d segment %d "
			       "spread %d consolidate %d consecutive %d\n",
			       in->min_nodes, in->want_nodes, in->max_nodes,
			       in->min_cpus, in->max_leaves, in->segment,
			       in->spread, in->consolidate, in->consecutive);

	for (int i = 0; i < in->node_count; i++) {
		if (in->candidates >> i & 1)
			xstrfmtcat(text, "n%d%s(w%d,c%d) ", i,
				   in->required >> i & 1 ? "!" : "",
				   in->weight[i], in->cpus[i]);
	}
	for (int i = 0; i < in->resource_count; i++) {
		const o_resource_t *resource = &in->resources[i];

		xstrfmtcat(text, "\nr%d:%d %d%%%s room", i, resource->amount,
			   resource->share,
			   resource->is_default ? " default" : "");
		for (int j = 0; j < resource->layer_count; j++)
			xstrfmtcat(text, " %d", resource->room[j]);
	}
	return text;
}
