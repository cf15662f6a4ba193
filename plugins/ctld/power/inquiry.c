/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ctld/power/power.h"

#include <sys/time.h>

/* A node may take seconds to load a GPU's driver. The pauses double. */
#define LOOKS 9
#define FIRST_PAUSE_MICROSECONDS 20000

typedef struct {
	inquiry_t *inquiry;
	int64_t serial;
	relay_result_t *results; /* of the last message, by node */
} exchange_t;

inquiry_t inquiry_create(void)
{
	arena_t *arena = arena_create();

	return (inquiry_t) { arena, .names.arena = arena };
}

void inquiry_destroy(inquiry_t *inquiry)
{
	arena_destroy(inquiry->arena);
	*inquiry = (inquiry_t) { 0 };
}

void inquiry_add_node(inquiry_t *inquiry, const node_record_t *node, int id,
		      bool is_reachable)
{
	int count = names_add(&inquiry->names, node->name);

	*ARENA_PUSH(inquiry->arena, inquiry->nodes, count) =
		(asked_node_t) { id, is_reachable };
	if (is_reachable)
		relay_route_add(&inquiry->route, node);
}

/* The time, so that it goes on rising after a restart or a takeover. */
static int64_t next_serial(void)
{
	static int64_t last;
	struct timeval now;

	gettimeofday(&now, NULL);
	return last = MAX(last + 1, now.tv_sec * 1000LL + now.tv_usec / 1000);
}

static ints_t list_reachable(inquiry_t *inquiry)
{
	ints_t nodes = { 0 };

	for (int i = 0; i < inquiry->names.count; i++) {
		if (inquiry->nodes[i].is_reachable)
			ints_push(inquiry->arena, &nodes, i);
	}
	return nodes;
}

static char *write_order(const exchange_t *exchange, const ints_t *nodes)
{
	const inquiry_t *inquiry = exchange->inquiry;
	char *text = NULL, *end = NULL;

	xstrfmtcatat(text, &end, ORDER_HEADING "serial=%" PRId64 " reach=%d",
		     exchange->serial, inquiry->wants_reach);
	for (int i = 0; i < nodes->count; i++) {
		const asked_node_t *node = &inquiry->nodes[nodes->at[i]];

		xstrfmtcatat(text, &end, "\n%s",
			     inquiry->names.at[nodes->at[i]]);
		FOR_EACH (const asked_job_t, job, node->jobs, node->job_count) {
			xstrfmtcatat(text, &end, " %u%.*s", job->id,
				     job->is_suspended,
				     (char[]) { ORDER_SUSPENDED });
			if (job->share)
				xstrfmtcatat(text, &end, "%c%d", ORDER_SHARE,
					     job->share);
		}
	}
	return text;
}

/* The nodes for which the last message had that result. */
static ints_t those_with(const exchange_t *exchange, const ints_t *nodes,
			 relay_result_t result)
{
	ints_t kept = { 0 };

	for (int i = 0; i < nodes->count; i++) {
		if (exchange->results[nodes->at[i]] == result)
			ints_push(exchange->inquiry->arena, &kept,
				  nodes->at[i]);
	}
	return kept;
}

/* Returns those that have the link. One that falls silent leaves the list. */
static ints_t look(const exchange_t *exchange, ints_t *nodes, const char *link)
{
	inquiry_t *inquiry = exchange->inquiry;
	int kept = 0;

	relay_send(inquiry->route, &inquiry->names, nodes,
		   arena_printf(inquiry->arena, "%" PRId64 ".%s",
				exchange->serial, link),
		   NULL, exchange->results);
	for (int i = 0; i < nodes->count; i++) {
		if (exchange->results[nodes->at[i]] == RELAY_SILENT)
			inquiry->nodes[nodes->at[i]].is_reachable = false;
		else
			nodes->at[kept++] = nodes->at[i];
	}
	nodes->count = kept;
	return those_with(exchange, nodes, RELAY_CONNECTED);
}

static void mark_answered(inquiry_t *inquiry, const ints_t *nodes)
{
	for (int i = 0; i < nodes->count; i++) {
		asked_node_t *node = &inquiry->nodes[nodes->at[i]];

		if (node->is_reachable)
			node->result = RELAY_CONNECTED;
	}
}

/*
 * Most answers are all zeros, which one look shows. Returns the other nodes
 * that have answered.
 */
static ints_t await_answers(const exchange_t *exchange, ints_t waiting)
{
	inquiry_t *inquiry = exchange->inquiry;
	ints_t to_read = { 0 };

	for (int i = 0; i < LOOKS && waiting.count; i++) {
		ints_t done;

		if (i)
			usleep(FIRST_PAUSE_MICROSECONDS << (i - 1));
		done = look(exchange, &waiting, ORDER_ZEROS);
		mark_answered(inquiry, &done);
		waiting = those_with(exchange, &waiting, RELAY_ABSENT);
		done = look(exchange, &waiting, ORDER_DONE);
		for (int j = 0; j < done.count; j++)
			ints_push(inquiry->arena, &to_read, done.at[j]);
		waiting = those_with(exchange, &waiting, RELAY_ABSENT);
	}
	return to_read;
}

static void read_number(const exchange_t *exchange, ints_t *nodes, int nth)
{
	inquiry_t *inquiry = exchange->inquiry;
	ints_t nonzero =
		look(exchange, nodes, arena_printf(inquiry->arena, "%d", nth));

	for (int bit = 0; bit < ANSWER_BITS; bit++) {
		ints_t set =
			look(exchange, &nonzero,
			     arena_printf(inquiry->arena, "%d.%d", nth, bit));

		for (int i = 0; i < set.count; i++) {
			asked_node_t *node = &inquiry->nodes[set.at[i]];

			if (nth < ANSWER_FIRST_JOB + node->job_count)
				node->numbers[nth] |= 1 << bit;
		}
	}
}

void inquiry_put(inquiry_t *inquiry)
{
	exchange_t exchange = { inquiry, next_serial(),
				ARENA_NEW(inquiry->arena, relay_result_t,
					  inquiry->names.count) };
	ints_t nodes = list_reachable(inquiry);
	char *order = write_order(&exchange, &nodes);
	int most = 0;

	relay_send(inquiry->route, &inquiry->names, &nodes, ORDER_SOCKET, order,
		   exchange.results);
	xfree(order);
	for (int i = 0; i < inquiry->names.count; i++) {
		asked_node_t *node = &inquiry->nodes[i];

		node->numbers = ARENA_NEW(inquiry->arena, int,
					  ANSWER_FIRST_JOB + node->job_count);
		if (exchange.results[i] == RELAY_ABSENT)
			node->result = RELAY_ABSENT;
	}
	nodes = await_answers(&exchange,
			      those_with(&exchange, &nodes, RELAY_CONNECTED));
	for (int i = 0; i < nodes.count; i++)
		most = MAX(most, ANSWER_FIRST_JOB +
					 inquiry->nodes[nodes.at[i]].job_count);
	for (int nth = inquiry->wants_reach ? 0 : ANSWER_FIRST_JOB; nth < most;
	     nth++)
		read_number(&exchange, &nodes, nth);
	/* A slurmd that restarted meanwhile has removed its links. */
	nodes = look(&exchange, &nodes, ORDER_DONE);
	mark_answered(inquiry, &nodes);
}

void inquiry_look_for_news(inquiry_t *inquiry)
{
	relay_result_t *results =
		ARENA_NEW(inquiry->arena, relay_result_t, inquiry->names.count);
	ints_t nodes = list_reachable(inquiry);

	relay_send(inquiry->route, &inquiry->names, &nodes, ORDER_QUIET, NULL,
		   results);
	for (int i = 0; i < inquiry->names.count; i++)
		inquiry->nodes[i].result = results[i];
}
