/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "compat/layout/layout.h"

static int64_t counted(uint64_t count)
{
	return count == NO_CONSUME_VAL64
		       ? 0
		       : (int64_t) MIN(count, INT64_MAX / 256);
}

static void add_to_kind(const model_t *model, node_kind_t *kind,
			const gres_state_t *gres, const char *type,
			uint64_t count)
{
	const gres_node_state_t *state = gres->gres_data;
	int id = rates_find_gres(model, gres->gres_name, type);
	bool on_request = (gres->config_flags & GRES_CONF_EXPLICIT) ||
			  gres_is_shared(gres->gres_name);

	if (id == NONE || !count)
		return;
	kind->gres[id] += counted(count);
	kind->on_request |= (uint64_t) on_request << id;
	kind->unconsumed |= (uint64_t) state->no_consume << id;
}

void gres_price_add_kind(const model_t *model, const node_record_t *node,
			 node_kind_t *kind)
{
	FOR_LIST (const gres_state_t, gres, node->gres_list) {
		const gres_node_state_t *state = gres->gres_data;
		uint64_t untyped = state->gres_cnt_avail;

		for (int i = 0; i < state->type_cnt; i++) {
			add_to_kind(model, kind, gres, state->type_name[i],
				    state->type_cnt_avail[i]);
			untyped -= MIN(untyped, state->type_cnt_avail[i]);
		}
		add_to_kind(model, kind, gres, NULL, untyped);
	}
}

static gres_ask_t ask_for(const model_t *model, const gres_state_t *gres,
			  uint64_t count)
{
	const gres_job_state_t *state = gres->gres_data;

	return (gres_ask_t) { rates_find_gres(model, gres->gres_name,
					      state->type_name),
			      !state->type_name, .count = counted(count) };
}

/* With a count of tasks too, --ntasks-per-node is only the most. */
static uint64_t least_tasks(const job_details_t *details)
{
	uint64_t each = details->ntasks_per_node == NO_VAL16
				? 0
				: details->ntasks_per_node;

	return each &&
			       (!details->num_tasks ||
				details->num_tasks % each == 0) &&
			       (!details->num_tasks ||
				details->num_tasks / each == details->max_nodes)
		       ? each
		       : 1;
}

static uint64_t least_of(const job_details_t *details,
			 const gres_job_state_t *state)
{
	uint16_t sockets =
		details->mc_ptr ? details->mc_ptr->sockets_per_node : NO_VAL16;

	return MAX(
		MAX(state->gres_per_node, (uint64_t) (state->gres_per_job > 0)),
		MAX(state->gres_per_task * least_tasks(details),
		    state->gres_per_socket *
			    (sockets == NO_VAL16 ? 1 : sockets)));
}

void gres_price_add_asks(const job_record_t *job, quote_t *quote)
{
	int totals = 1; /* numbered as in cores.c */

	FOR_LIST (const gres_state_t, gres, job->gres_list_req) {
		const gres_job_state_t *state = gres->gres_data;
		gres_ask_t ask = ask_for(quote->kinds->model, gres,
					 least_of(job->details, state));

		ask.cpus_each = state->cpus_per_gres ? state->cpus_per_gres
						     : state->def_cpus_per_gres;
		if (state->gres_per_job && totals < MOST_TOTALS) {
			ask.total = totals++;
			quote->least[ask.total] =
				(uint32_t) MIN(ask.count, UINT32_MAX);
			quote->totals[ask.total] = state->gres_per_job;
		}
		quote->shares_gpus |= gres_is_shared(gres->gres_name);
		if (quote->gres_count < MOST_GRES_ASKED &&
		    (ask.id != NONE || ask.cpus_each))
			quote->gres[quote->gres_count++] = ask;
	}
}

static const gres_node_state_t *state_on(int index, const gres_state_t *asked)
{
	FOR_LIST (const gres_state_t, gres,
		  node_record_table_ptr[index]->gres_list) {
		if (gres->plugin_id == asked->plugin_id)
			return gres->gres_data;
	}
	return NULL;
}

static void allot(const job_node_t *node, gres_ask_t ask,
		  allotment_t *allotment)
{
	quote_allot_gres(node->kind, node->model, &ask, node->rate, false,
			 allotment);
}

/* Returns how many of the devices had a type that could be told. */
static int64_t allot_devices(const job_node_t *node, const gres_state_t *gres,
			     bitstr_t *devices, allotment_t *allotment)
{
	const gres_node_state_t *state = state_on(node->index, gres);
	int64_t told = 0;

	for (int i = 0; state && state->topo_gres_bitmap && i < state->topo_cnt;
	     i++) {
		bitstr_t *typed = state->topo_gres_bitmap[i];
		gres_ask_t ask = { rates_find_gres(node->model, gres->gres_name,
						   state->topo_type_name[i]) };

		if (!typed || !state->topo_type_name[i] ||
		    bit_size(typed) != bit_size(devices))
			continue;
		told += ask.count = bit_overlap(typed, devices);
		allot(node, ask, allotment);
	}
	return told;
}

void gres_price_allot_selected(const job_record_t *job, const job_node_t *node,
			       allotment_t *allotment)
{
	FOR_LIST (const gres_state_t, gres, job->gres_list_req) {
		const gres_job_state_t *state = gres->gres_data;
		int index = node->index;
		bool is_listed = (uint32_t) index < state->total_node_cnt;
		gres_ask_t ask =
			ask_for(node->model, gres,
				is_listed && state->gres_cnt_node_select
					? state->gres_cnt_node_select[index]
					: state->gres_per_node);

		if (ask.id != NONE && ask.any_type &&
		    !gres_is_shared(gres->gres_name) && is_listed &&
		    state->gres_bit_select && state->gres_bit_select[index])
			ask.count -= allot_devices(
				node, gres, state->gres_bit_select[index],
				allotment);
		allot(node, ask, allotment);
	}
}

void gres_price_allot_held(const job_record_t *job, const job_node_t *node,
			   allotment_t *allotment)
{
	FOR_LIST (const gres_state_t, gres, job->gres_list_alloc) {
		const gres_job_state_t *state = gres->gres_data;

		if (state->gres_cnt_node_alloc &&
		    (uint32_t) node->nth < state->node_cnt)
			allot(node,
			      ask_for(node->model, gres,
				      state->gres_cnt_node_alloc[node->nth]),
			      allotment);
	}
}
