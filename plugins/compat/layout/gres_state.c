/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "compat/layout/layout.h"

static int add_gres(void *item, void *context)
{
	const gres_state_t *gres = item;
	const gres_node_state_t *state = gres->gres_data;
	uint64_t hash = hash_add(*(uint64_t *) context, gres->plugin_id);

	hash = hash_add(hash_add(hash, state->gres_cnt_avail),
			state->no_consume |
				(gres->config_flags & GRES_CONF_EXPLICIT));
	for (int i = 0; i < state->type_cnt; i++)
		hash = hash_add(hash_add(hash, state->type_id[i]),
				state->type_cnt_avail[i]);
	for (int i = 0; i < state->topo_cnt; i++) {
		hash = hash_add(hash_add(hash, state->topo_type_id[i]),
				state->topo_gres_cnt_avail[i]);
		if (state->topo_core_bitmap)
			hash = hash_add_bits(hash, state->topo_core_bitmap[i]);
	}
	*(uint64_t *) context = hash;
	return 0;
}

static int add_taken_gres(void *item, void *context)
{
	const gres_node_state_t *state = ((gres_state_t *) item)->gres_data;
	uint64_t key = hash_add(*(uint64_t *) context, state->gres_cnt_alloc);

	for (int i = 0; state->type_cnt_alloc && i < state->type_cnt; i++)
		key = hash_add(key, state->type_cnt_alloc[i]);
	for (int i = 0; state->topo_gres_cnt_alloc && i < state->topo_cnt; i++)
		key = hash_add(key, state->topo_gres_cnt_alloc[i]);
	*(uint64_t *) context = hash_add_bits(key, state->gres_bit_alloc);
	return 0;
}

uint64_t gres_state_hash_config(uint64_t hash, const node_record_t *node)
{
	if (node->gres_list)
		list_for_each_ro(node->gres_list, add_gres, &hash);
	return hash;
}

uint64_t gres_state_hash_alloc(uint64_t hash, const node_record_t *node)
{
	if (node->gres_list)
		list_for_each_ro(node->gres_list, add_taken_gres, &hash);
	return hash;
}

typedef struct {
	int nth;
	uint64_t count;
} gpu_count_t;

static void *if_gpu(void *item)
{
	const gres_state_t *gres = item;

	return gres->plugin_id == gres_get_gpu_plugin_id() ? gres->gres_data
							   : NULL;
}

static int add_present(void *item, void *context)
{
	const gres_node_state_t *state = if_gpu(item);

	if (state)
		((gpu_count_t *) context)->count +=
			state->no_consume ? INT32_MAX : state->gres_cnt_avail;
	return 0;
}

static int add_held(void *item, void *context)
{
	const gres_job_state_t *state = if_gpu(item);
	gpu_count_t *gpus = context;

	if (state && state->gres_cnt_node_alloc &&
	    (uint32_t) gpus->nth < state->node_cnt &&
	    state->gres_cnt_node_alloc[gpus->nth] < INT32_MAX)
		gpus->count += state->gres_cnt_node_alloc[gpus->nth];
	return 0;
}

static int add_needed(void *item, void *context)
{
	const gres_job_state_t *state = if_gpu(item);
	gpu_count_t *gpus = context;

	if (state)
		gpus->count = MAX(MAX(gpus->count, state->gres_per_node),
				  MAX(state->gres_per_task,
				      (uint64_t) (state->gres_per_job > 0)));
	return 0;
}

static int64_t count_gpus(list_t *list, ListForF add, int nth)
{
	gpu_count_t gpus = { nth };

	if (list)
		list_for_each_ro(list, add, &gpus);
	return (int64_t) MIN(gpus.count, INT32_MAX);
}

int64_t gres_state_gpus_of(const node_record_t *node)
{
	return count_gpus(node->gres_list, add_present, 0);
}

int64_t gres_state_gpus_held(const job_record_t *job, int nth)
{
	return count_gpus(job->gres_list_alloc, add_held, nth);
}

int64_t gres_state_gpus_needed(const job_record_t *job)
{
	return count_gpus(job->gres_list_req, add_needed, 0);
}
