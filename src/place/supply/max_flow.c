/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "place/supply/supply.h"

enum {
	SOURCE,
	SINK
};

/* Arcs come in pairs, so the reverse of one is its number ^ 1. */
typedef struct {
	int to;
	int room;
	int next; /* from the same vertex, or NONE */
} arc_t;

typedef struct {
	int first; /* arc, or NONE */
	int last;
	int current; /* the first that may still lead on, in this phase */
	int level;
	int cap;
} vertex_t;

/* Its arrays have space for all the supply's runs and caps. */
typedef struct network {
	supply_t *supply;
	arc_t *arcs;
	int arc_count;
	vertex_t *vertices;
	int vertex_count;
	int *vertex_of; /* by layer, or 0 */
	int *scratch; /* by vertex */
	taking_t *takings; /* each count is its run's arc */
	int taking_count;
	bool *is_listed; /* by run */
} network_t;

static network_t *network_create(supply_t *supply)
{
	arena_t *arena = supply->arena;
	network_t *net = ARENA_NEW(arena, network_t, 1);
	int layers = supply->candidates->model->layer_count, vertices = 2;

	for (int i = 0; supply->runs_in && i < layers; i++)
		vertices += supply->runs_in[i] > 0;
	*net = (network_t) {
		.supply = supply,
		.arcs = ARENA_NEW(arena, arc_t,
				  2 * (vertices + supply->run_count)),
		.vertices = ARENA_NEW(arena, vertex_t, vertices),
		.vertex_of = ARENA_NEW(arena, int, layers),
		.scratch = ARENA_NEW(arena, int, vertices),
		.takings = ARENA_NEW(arena, taking_t, supply->run_count),
		.is_listed = ARENA_NEW(arena, bool, supply->run_count),
	};
	return net;
}

static int add_vertex(network_t *net, int cap)
{
	net->vertices[net->vertex_count] =
		(vertex_t) { NONE, NONE, .cap = cap };
	return net->vertex_count++;
}

static void link_arc(arc_t *arcs, vertex_t *from, int arc)
{
	*(from->first == NONE ? &from->first : &arcs[from->last].next) = arc;
	from->last = arc;
}

static int join(network_t *net, int from, int to, int room)
{
	arc_t *arcs = net->arcs;
	vertex_t *vertices = net->vertices;
	int arc = net->arc_count;

	net->arc_count += 2;
	arcs[arc] = (arc_t) { to, room, NONE };
	arcs[arc + 1] = (arc_t) { from, 0, NONE };
	link_arc(arcs, &vertices[from], arc);
	link_arc(arcs, &vertices[to], arc + 1);
	return arc;
}

/* Returns the vertex of the run's innermost cap in that family. */
static int add_chain(network_t *net, const usable_run_t *run, int family)
{
	const supply_t *supply = net->supply;
	int outer = family ? SINK : SOURCE;

	for (int i = run->caps.count - 1; i >= 0; i--) {
		int cap = run->caps.at[i], *vertex = &net->vertex_of[cap];

		if (family_of(supply, cap) != family)
			continue;
		if (!*vertex) {
			*vertex = add_vertex(net, cap);
			join(net, family ? *vertex : outer,
			     family ? outer : *vertex,
			     (int) MAX(supply->slots[cap], 0));
		}
		outer = *vertex;
	}
	return outer;
}

/* Numbers the vertices by their distance. Returns whether the sink has one. */
static bool find_levels(network_t *net, int *queue)
{
	int count = 1;

	for (int i = 0; i < net->vertex_count; i++) {
		net->vertices[i].level = i == SOURCE ? 0 : NONE;
		net->vertices[i].current = net->vertices[i].first;
	}
	queue[0] = SOURCE;
	for (int i = 0; i < count; i++) {
		const vertex_t *from = &net->vertices[queue[i]];

		for (int at = from->first; at != NONE;
		     at = net->arcs[at].next) {
			const arc_t *arc = &net->arcs[at];

			if (arc->room && net->vertices[arc->to].level == NONE) {
				net->vertices[arc->to].level = from->level + 1;
				queue[count++] = arc->to;
			}
		}
	}
	net->supply->steps += net->arc_count;
	return net->vertices[SINK].level != NONE;
}

static bool leads_on(const network_t *net, const vertex_t *from)
{
	const arc_t *arc = &net->arcs[from->current];

	return arc->room && net->vertices[arc->to].level == from->level + 1;
}

/* Sends up to most along a shortest path, which may be too long to recurse. */
static int augment(network_t *net, int *path, int most)
{
	int depth = 0;

	for (int at = SOURCE; at != SINK;) {
		vertex_t *vertex = &net->vertices[at];

		while (vertex->current != NONE && !leads_on(net, vertex))
			vertex->current = net->arcs[vertex->current].next;
		if (vertex->current != NONE) {
			path[depth++] = vertex->current;
			at = net->arcs[vertex->current].to;
		} else if (depth) {
			vertex->level = NONE;
			at = net->arcs[path[--depth] ^ 1].to;
		} else {
			return 0;
		}
	}
	net->supply->steps += depth / 2;
	for (int i = 0; i < depth; i++)
		most = MIN(most, net->arcs[path[i]].room);
	for (int i = 0; i < depth; i++) {
		net->arcs[path[i]].room -= most;
		net->arcs[path[i] ^ 1].room += most;
	}
	return most;
}

/* Dinic's method: O(V^2 E) at worst, for V caps and E runs. */
static void maximise(network_t *net, int most)
{
	while (most > 0 && find_levels(net, net->scratch)) {
		for (int sent;
		     most > 0 && (sent = augment(net, net->scratch, most));)
			most -= sent;
	}
}

static void add_leaf(network_t *net, int leaf)
{
	const supply_t *supply = net->supply;
	const ints_t *runs = &supply->leaves[leaf].runs;

	for (int i = 0; i < runs->count; i++) {
		const usable_run_t *run = &supply->runs[runs->at[i]];
		int from, arc;

		if (!run->usable || net->is_listed[runs->at[i]])
			continue;
		net->is_listed[runs->at[i]] = true;
		from = add_chain(net, run, 0);
		arc = join(net, from, add_chain(net, run, 1),
			   run->node_run->count - run->taken);
		net->takings[net->taking_count++] =
			(taking_t) { runs->at[i], leaf, arc };
	}
}

static void network_clear(network_t *net)
{
	for (int i = SINK + 1; i < net->vertex_count; i++)
		net->vertex_of[net->vertices[i].cap] = 0;
	for (int i = 0; i < net->taking_count; i++)
		net->is_listed[net->takings[i].run] = false;
	net->arc_count = net->vertex_count = net->taking_count = 0;
}

int max_flow_take(supply_t *supply, const int *leaves, int count, int most)
{
	network_t *net;
	int taken = 0;

	if (!supply->network)
		supply->network = network_create(supply);
	net = supply->network;
	add_vertex(net, NONE);
	add_vertex(net, NONE);
	for (int i = 0; i < count; i++)
		add_leaf(net, leaves[i]);
	supply->steps += net->arc_count;
	maximise(net, most);
	FOR_EACH (const taking_t, taking, net->takings, net->taking_count)
		taken += supply_take(supply, taking->run, taking->leaf,
				     net->arcs[taking->count ^ 1].room);
	network_clear(net);
	return taken;
}
