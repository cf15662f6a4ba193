/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "place/flow.h"

#include "place/families.h"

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
} vertex_t;

typedef struct {
	supply_t *supply;
	arena_t *arena;
	arc_t *arcs;
	int arc_count;
	vertex_t *vertices;
	int vertex_count;
	ints_t caps; /* those that have a vertex */
	int *chain;
} network_t;

static int add_vertex(network_t *net)
{
	*ARENA_PUSH(net->arena, net->vertices, net->vertex_count) =
		(vertex_t) { NONE, NONE };
	return net->vertex_count - 1;
}

static void add_arc(network_t *net, int from, int to, int room)
{
	vertex_t *vertex = &net->vertices[from];
	int added = net->arc_count;

	*ARENA_PUSH(net->arena, net->arcs, net->arc_count) =
		(arc_t) { to, room, NONE };
	if (vertex->first == NONE)
		vertex->first = added;
	else
		net->arcs[vertex->last].next = added;
	vertex->last = added;
}

static int join(network_t *net, int from, int to, int room)
{
	add_arc(net, from, to, room);
	add_arc(net, to, from, 0);
	return net->arc_count - 2;
}

/* Returns the vertex of the run's innermost cap in that family. */
static int add_chain(network_t *net, const usable_run_t *run, int family)
{
	supply_t *supply = net->supply;
	int outer = family ? SINK : SOURCE;

	for (int i = families_list(supply, run, family, net->chain) - 1; i >= 0;
	     i--) {
		int cap = net->chain[i], *vertex = &supply->vertex_of[cap];

		if (!*vertex) {
			*vertex = add_vertex(net);
			ints_push(net->arena, &net->caps, cap);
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
	net->supply->steps += net->arc_count / 4;
	return net->vertices[SINK].level != NONE;
}

static bool leads_on(const network_t *net, const vertex_t *from)
{
	const arc_t *arc = &net->arcs[from->current];

	return arc->room && net->vertices[arc->to].level == from->level + 1;
}

/*
 * Sends up to most along one shortest path, which may be too long to recurse.
 */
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
	for (int i = 0; i < depth; i++)
		most = MIN(most, net->arcs[path[i]].room);
	for (int i = 0; i < depth; i++) {
		net->arcs[path[i]].room -= most;
		net->arcs[path[i] ^ 1].room += most;
	}
	return most;
}

/* Dinic's method. */
static void maximise(network_t *net, int most)
{
	int *scratch = ARENA_NEW(net->arena, int, net->vertex_count);

	while (most > 0 && find_levels(net, scratch)) {
		for (int sent;
		     most > 0 && (sent = augment(net, scratch, most));)
			most -= sent;
	}
}

/* Each taking's count is, for now, its run's arc. */
static int add_runs(network_t *net, const int *leaves, int count,
		    taking_t **takings)
{
	const supply_t *supply = net->supply;
	bool *seen = supply->overlapping
			     ? ARENA_NEW(net->arena, bool, supply->run_count)
			     : NULL;
	int added = 0;

	for (int i = 0; i < count; i++) {
		const ints_t *runs = &supply->leaves[leaves[i]].runs;

		for (int j = 0; j < runs->count; j++) {
			const usable_run_t *run = &supply->runs[runs->at[j]];
			int from, arc;

			if (!run->usable || (seen && seen[runs->at[j]]))
				continue;
			if (seen)
				seen[runs->at[j]] = true;
			from = add_chain(net, run, 0);
			arc = join(net, from, add_chain(net, run, 1),
				   run->node_run->count - run->taken);
			*ARENA_PUSH(net->arena, *takings, added) =
				(taking_t) { runs->at[j], leaves[i], arc };
		}
	}
	return added;
}

int flow_take(supply_t *supply, const int *leaves, int count, int most)
{
	network_t net = { .supply = supply, .arena = arena_create() };
	taking_t *takings = NULL;
	int taken = 0, run_count;

	if (!supply->vertex_of)
		supply->vertex_of =
			ARENA_NEW(supply->arena, int,
				  supply->candidates->model->layer_count);
	net.chain = ARENA_NEW(net.arena, int, supply->most_caps);
	add_vertex(&net);
	add_vertex(&net);
	run_count = add_runs(&net, leaves, count, &takings);
	supply->steps += net.arc_count;
	if (net.arcs)
		maximise(&net, most);
	for (int i = 0; i < run_count; i++)
		taken += supply_take(supply, takings[i].run, takings[i].leaf,
				     net.arcs[takings[i].count ^ 1].room);
	for (int i = 0; i < net.caps.count; i++)
		supply->vertex_of[net.caps.at[i]] = 0;
	arena_destroy(net.arena);
	return taken;
}
