/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "compat/layout/layout.h"

uint64_t gres_state_hash_config(uint64_t hash, const node_record_t *node)
{
	FOR_LIST (const gres_state_t, gres, node->gres_list) {
		const gres_node_state_t *state = gres->gres_data;

		hash = hash_add(hash_add(hash, gres->plugin_id),
				state->gres_cnt_avail);
		hash = hash_add(hash, state->no_consume | (gres->config_flags &
							   GRES_CONF_EXPLICIT));
		for (int i = 0; i < state->type_cnt; i++)
			hash = hash_add(hash_add(hash, state->type_id[i]),
					state->type_cnt_avail[i]);
		for (int i = 0; i < state->topo_cnt; i++) {
			hash = hash_add(hash_add(hash, state->topo_type_id[i]),
					state->topo_gres_cnt_avail[i]);
			if (state->topo_core_bitmap)
				hash = hash_add_bits(
					hash, state->topo_core_bitmap[i]);
		}
	}
	return hash;
}

uint64_t gres_state_hash_alloc(uint64_t hash, const node_record_t *node)
{
	FOR_LIST (const gres_state_t, gres, node->gres_list) {
		const gres_node_state_t *state = gres->gres_data;

		hash = hash_add(hash, state->gres_cnt_alloc);
		for (int i = 0; state->type_cnt_alloc && i < state->type_cnt;
		     i++)
			hash = hash_add(hash, state->type_cnt_alloc[i]);
		for (int i = 0;
		     state->topo_gres_cnt_alloc && i < state->topo_cnt; i++)
			hash = hash_add(hash, state->topo_gres_cnt_alloc[i]);
		hash = hash_add_bits(hash, state->gres_bit_alloc);
	}
	return hash;
}

static void *if_gpu(const gres_state_t *gres)
{
	return gres->plugin_id == gres_get_gpu_plugin_id() ? gres->gres_data
							   : NULL;
}

int64_t gres_state_gpus_of(const node_record_t *node)
{
	uint64_t count = 0;

	FOR_LIST (const gres_state_t, gres, node->gres_list) {
		const gres_node_state_t *state = if_gpu(gres);

		if (state)
			count += state->no_consume ? INT32_MAX
						   : state->gres_cnt_avail;
	}
	return (int64_t) MIN(count, INT32_MAX);
}

int64_t gres_state_gpus_held(const job_record_t *job, int nth)
{
	uint64_t count = 0;

	FOR_LIST (const gres_state_t, gres, job->gres_list_alloc) {
		const gres_job_state_t *state = if_gpu(gres);

		if (state && state->gres_cnt_node_alloc &&
		    (uint32_t) nth < state->node_cnt &&
		    state->gres_cnt_node_alloc[nth] < INT32_MAX)
			count += state->gres_cnt_node_alloc[nth];
	}
	return (int64_t) MIN(count, INT32_MAX);
}

int64_t gres_state_gpus_needed(const job_record_t *job)
{
	uint64_t count = 0;

	FOR_LIST (const gres_state_t, gres, job->gres_list_req) {
		const gres_job_state_t *state = if_gpu(gres);

		if (state)
			count = MAX(MAX(count, state->gres_per_node),
				    MAX(state->gres_per_task,
					(uint64_t) (state->gres_per_job > 0)));
	}
	return (int64_t) MIN(count, INT32_MAX);
}
