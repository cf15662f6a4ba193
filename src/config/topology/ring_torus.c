/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "config/topology/topology.h"

#define LARGEST_RING 16
#define AXES 3

typedef struct {
	int64_t at[AXES];
} point_t;

typedef struct {
	point_t low;
	point_t size;
} box_t;

/* The rings or tori of one topology. */
typedef struct {
	reader_t *reader;
	const char *noun;
	names_t names;
	names_t nodes;
} family_check_t;

static void check_name(family_check_t *check, const item_t *entry,
		       const char *key, const item_t *value)
{
	const char *name = item_text(check->reader, value, key);
	int count = check->names.count;

	item_require(check->reader, entry, check->noun, key, value);
	if (name && names_add(&check->names, name) < count)
		diag_error(check->reader->diags, entry->where,
			   "there is already %s named %.80s; rename one",
			   check->noun, name);
}

/* Returns how many there are, or NONE. */
static int count_nodes(family_check_t *check, const item_t *item)
{
	const char *text = item_text(check->reader, item, "nodes");
	ints_t ids = { 0 };

	return item && text &&
			       reader_names(check->reader, text, item->where,
					    &check->nodes, &ids)
		       ? ids.count
		       : NONE;
}

static void check_ring(family_check_t *check, const item_t *ring)
{
	static const char *const keys[] = { "ring", "nodes" };
	const item_t *values[COUNT_OF(keys)];

	if (!item_fields(check->reader, ring, check->noun, keys, COUNT_OF(keys),
			 values))
		return;
	check_name(check, ring, keys[0], values[0]);
	if (count_nodes(check, values[1]) > LARGEST_RING)
		diag_error(check->reader->diags, ring->where,
			   "a ring has at most %d nodes; split this one",
			   LARGEST_RING);
}

/* Reports a coordinate outside least to that of most, less the margin. */
static point_t read_point(reader_t *reader, const item_t *item, const char *key,
			  int least, const point_t *most, int margin)
{
	static const char *const keys[AXES] = { "x", "y", "z" };
	const item_t *values[AXES];
	point_t point = { { least, least, least } };

	if (!item || !item_fields(reader, item, key, keys, AXES, values))
		return point;
	for (int i = 0; i < AXES; i++) {
		if (least)
			item_require(reader, item, key, keys[i], values[i]);
		if (!item_number(reader, values[i], keys[i], least,
				 most->at[i] - margin, &point.at[i]))
			point.at[i] = least;
	}
	return point;
}

/* Nodes fill a torus or a region exactly, and are in no other. */
static void check_filling(family_check_t *check, const item_t *nodes,
			  const point_t *size)
{
	int64_t volume = size->at[0] * size->at[1] * size->at[2];
	int before = check->nodes.count, count = count_nodes(check, nodes);

	if (count != NONE && count != volume)
		diag_error(
			check->reader->diags, nodes->where,
			"there are %d nodes, where dims has room for %" PRId64
			"; make them agree",
			count, volume);
	else if (check->nodes.count - before < count)
		diag_error(
			check->reader->diags, nodes->where,
			"some of these nodes already have a place in a torus; give each one place");
}

static bool boxes_overlap(const box_t *a, const box_t *b)
{
	for (int i = 0; i < AXES; i++) {
		if (a->low.at[i] >= b->low.at[i] + b->size.at[i] ||
		    b->low.at[i] >= a->low.at[i] + a->size.at[i])
			return false;
	}
	return true;
}

static box_t read_region(family_check_t *check, const item_t *region,
			 const point_t *size)
{
	static const char *const keys[] = { "anchor", "dims", "nodes" };
	const item_t *values[COUNT_OF(keys)];
	reader_t *reader = check->reader;
	box_t box = { 0 };
	point_t left;

	if (!item_fields(reader, region, "a region", keys, COUNT_OF(keys),
			 values))
		return box;
	item_require(reader, region, "a region", keys[1], values[1]);
	item_require(reader, region, "a region", keys[2], values[2]);
	box.low = read_point(reader, values[0], keys[0], 0, size, 1);
	for (int i = 0; i < AXES; i++)
		left.at[i] = size->at[i] - box.low.at[i];
	box.size = read_point(reader, values[1], keys[1], 1, &left, 0);
	check_filling(check, values[2], &box.size);
	return box;
}

static void check_regions(family_check_t *check, const item_t *regions,
			  const point_t *size)
{
	int count = item_length(check->reader, regions, "regions");
	box_t *boxes = ARENA_NEW(check->reader->scratch, box_t, count);

	for (int i = 0; regions && i < count; i++) {
		int other = 0;

		boxes[i] = read_region(check, regions->at[i], size);
		while (other < i && !boxes_overlap(&boxes[i], &boxes[other]))
			other++;
		if (other < i)
			diag_error(
				check->reader->diags, regions->at[i]->where,
				"this region overlaps that of line %d; move its anchor",
				regions->at[other]->where.line);
	}
}

static void check_placement(reader_t *reader, const item_t *placement,
			    const point_t *size)
{
	static const char *const keys[] = { "dims", "anchor_spacing",
					    "anchor_seed" };
	const item_t *values[COUNT_OF(keys)];

	if (!item_fields(reader, placement, "a placement", keys, COUNT_OF(keys),
			 values))
		return;
	item_require(reader, placement, "a placement", keys[0], values[0]);
	read_point(reader, values[0], keys[0], 1, size, 0);
	read_point(reader, values[1], keys[1], 0, size, 0);
	read_point(reader, values[2], keys[2], 0, size, 1);
}

static void check_torus(family_check_t *check, const item_t *torus)
{
	enum {
		NAME,
		DIMS,
		NODES,
		REGIONS,
		PLACEMENTS
	};
	static const char *const keys[] = { "name", "dims", "nodes", "regions",
					    "placements" };
	static const point_t largest = { { UINT16_MAX, UINT16_MAX,
					   UINT16_MAX } };
	const item_t *values[COUNT_OF(keys)];
	reader_t *reader = check->reader;
	point_t size;

	if (!item_fields(reader, torus, check->noun, keys, COUNT_OF(keys),
			 values))
		return;
	check_name(check, torus, keys[NAME], values[NAME]);
	item_require(reader, torus, check->noun, keys[DIMS], values[DIMS]);
	size = read_point(reader, values[DIMS], keys[DIMS], 1, &largest, 0);
	if (values[NODES] && values[REGIONS] && values[REGIONS]->count)
		diag_error(reader->diags, torus->where,
			   "a torus has both nodes and regions; keep one");
	check_filling(check, values[NODES], &size);
	check_regions(check, values[REGIONS], &size);
	for (int i = 0, count = item_length(reader, values[PLACEMENTS],
					    keys[PLACEMENTS]);
	     i < count; i++)
		check_placement(reader, values[PLACEMENTS]->at[i], &size);
}

static void check_family(reader_t *reader, const item_t *item, const char *key,
			 const char *noun,
			 void (*check_one)(family_check_t *, const item_t *))
{
	family_check_t check = {
		reader, noun, { reader->scratch }, { reader->scratch }
	};
	const item_t *list;
	int count;

	/* Slurm itself writes empty ones beside the kind that is meant. */
	if (!item || (item->kind != ITEM_SCALAR && !item->count) ||
	    !item_fields(reader, item, "the topology", &key, 1, &list))
		return;
	if (!(count = item_length(reader, list, key)))
		diag_error(reader->diags, item->where,
			   "the topology has no %s; add one, or remove it",
			   key);
	for (int i = 0; i < count; i++)
		check_one(&check, list->at[i]);
}

void check_rings(reader_t *reader, const item_t *item)
{
	check_family(reader, item, "rings", "a ring", check_ring);
}

void check_tori(reader_t *reader, const item_t *item)
{
	check_family(reader, item, "toruses", "a torus", check_torus);
}
