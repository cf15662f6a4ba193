/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/view/view.h"

#include "src/common/slurm_protocol_defs.h"

static bool unreachable(const char *what)
{
	fail(STATUS_FAULT, "cannot get the %s from slurmctld: %s", what,
	     slurm_strerror(errno));
	return false;
}

static int64_t capacity_of(const slurm_license_info_t *row)
{
	return row->total == INFINITE ? UNLIMITED
				      : row->total - row->last_deficit;
}

int64_t live_capacity(const model_t *model, int layer)
{
	license_info_msg_t *rows;
	int64_t capacity = NONE;

	if (slurm_load_licenses(0, &rows, SHOW_ALL))
		return NONE;
	for (uint32_t i = 0; i < rows->num_lic; i++) {
		if (license_string_layer(model, rows->lic_array[i].name) ==
		    layer)
			capacity = capacity_of(&rows->lic_array[i]);
	}
	slurm_free_license_info_msg(rows);
	return capacity;
}

static bool read_layers(view_t *view)
{
	license_info_msg_t *rows;
	int found = 0, metered = view->model->meter.resource;

	if (slurm_load_licenses(0, &rows, SHOW_ALL))
		return unreachable("licences");
	FOR_EACH (const slurm_license_info_t, row, rows->lic_array,
		  rows->num_lic) {
		int layer = license_string_layer(view->model, row->name);

		if (metered != NONE &&
		    !xstrcmp(row->name, view->model->resources[metered].name))
			view->unmetered = (int) row->last_consumed;
		if (layer == NONE)
			continue;
		if (model_is_metered(view->model,
				     view->model->layers[layer].resource) &&
		    row->last_consumed != INFINITE)
			view->layers[layer].measured = row->last_consumed;
		view->layers[layer].stray =
			licence_stray(row->last_update, false);
		view->layers[layer].proven_stray =
			licence_stray(row->last_update, true);
		view->layers[layer].is_unmetered =
			row->last_update & LICENCE_UNMETERED;
		view->layers[layer].capacity = capacity_of(row);
		view->layers[layer].used = row->in_use;
		found++;
	}
	slurm_free_license_info_msg(rows);
	if (found < view->model->layer_count)
		fail(STATUS_FAULT, "slurmctld lacks %d of the layers %s",
		     view->model->layer_count - found,
		     view->is_in_force
			     ? "that it had a moment ago; try again"
			     : "in resources.yaml; switch Strata on, or run scontrol reconfigure");
	return found == view->model->layer_count;
}

static void read_node(view_t *view, const node_info_t *node)
{
	const char *places = COMPAT_NODE_TOPOLOGY(node);
	bool is_asleep =
		IS_NODE_POWERED_DOWN(node) || IS_NODE_POWERING_DOWN(node);
	/* Slurm gives jobs to nodes that sleep or wake, silent as they are. */
	bool is_out = IS_NODE_DOWN(node) || IS_NODE_DRAIN(node) ||
		      IS_NODE_FAIL(node) ||
		      (IS_NODE_NO_RESPOND(node) && !is_asleep &&
		       !IS_NODE_POWERING_UP(node));
	bool is_closed =
		is_out || IS_NODE_COMPLETING(node) ||
		IS_NODE_POWERING_DOWN(node) ||
		(node->node_state & (NODE_STATE_RES | NODE_STATE_BLOCKED));

	*view_node(view, node->name) = (presence_t) {
		.known = true,
		.busy = !IS_NODE_IDLE(node) || is_closed,
		.is_down = is_out || IS_NODE_FUTURE(node) ||
			   (node->node_state & NODE_STATE_RES),
		.is_out = is_out,
		.is_shared = IS_NODE_MIXED(node) && !is_closed,
		.is_asleep = is_asleep,
		.is_off = COMPAT_NODE_IS_OFF(node),
		.weight = (is_asleep ? UINT64_C(1) << 32 : 0) | node->weight,
		.hardware = { node->cpus_efctv, node->boards, node->sockets,
			      node->cores, node->threads,
			      arena_strdup(view->arena, node->gres) },
		.cpus_used = compat_cpus_used(node),
		.gres_used = arena_strdup(view->arena, node->gres_used),
	};
	if (places && *places)
		model_move_node(view->model,
				names_find(&view->model->nodes, node->name),
				places);
}

static bool read_nodes(view_t *view, node_sight_t sight)
{
	node_info_msg_t *nodes;

	if (slurm_load_node(0, &nodes,
			    SHOW_DETAIL | SHOW_MIXED |
				    (sight == SEE_ALL_NODES ? SHOW_ALL : 0))) {
		view->nodes_hidden = errno == ESLURM_ACCESS_DENIED;
		return view->nodes_hidden || unreachable("nodes");
	}
	for (uint32_t i = 0; i < nodes->record_count; i++) {
		if (nodes->node_array[i].name)
			read_node(view, &nodes->node_array[i]);
	}
	slurm_free_node_info_msg(nodes);
	return true;
}

/* The rows do not tell it from the rest of what strays. */
static void find_awake(view_t *view)
{
	int64_t *saved =
		ARENA_NEW(view->arena, int64_t, view->model->layer_count);

	for (int id = 0; id < view->node_count; id++) {
		if (view->nodes[id].is_off)
			rates_add_waking(view->model, id, 1, saved);
	}
	for (int i = 0; i < view->model->layer_count; i++)
		view->layers[i].awake =
			MIN(view->model->layers[i].waking - saved[i],
			    view->layers[i].stray);
}

/* What is charged must be summed over hidden partitions too. */
static bool read_jobs(view_t *view)
{
	job_info_msg_t *jobs;

	if (slurm_load_jobs(0, &jobs, SHOW_ALL))
		return unreachable("jobs");
	live_add_jobs(view, jobs);
	slurm_free_job_info_msg(jobs);
	return true;
}

static void read_reservation(view_t *view, const reserve_info_t *reservation)
{
	charge_t charge = { 0 };

	charge_add_reserved(view->model, reservation->licenses, &charge);
	*ARENA_PUSH(view->arena, view->reservations, view->reservation_count) =
		(reservation_t) { arena_strdup(view->arena, reservation->name),
				  view_keep(view, &charge),
				  reservation->start_time,
				  reservation->end_time };
}

static bool read_reservations(view_t *view)
{
	reserve_info_msg_t *all;

	if (slurm_load_reservations(0, &all))
		return unreachable("reservations");
	FOR_EACH (const reserve_info_t, one, all->reservation_array,
		  all->record_count) {
		limit_t limit = { .start = one->start_time,
				  .end = one->end_time,
				  .reservation = arena_strdup(view->arena,
							      one->name) };

		if (view->now >= one->end_time)
			continue;
		if (limit_read(view->model, one->comment, &limit))
			*ARENA_PUSH(view->arena, view->stored,
				    view->stored_count) = limit;
		else
			read_reservation(view, one);
	}
	slurm_free_reservation_info_msg(all);
	view->limits_hidden &= !view->stored_count;
	windows_find(view, view->now);
	return true;
}

/* Slurm does not say when it hides jobs, but its settings do. */
static bool read_settings(view_t *view)
{
	slurm_conf_t *conf;
	bool is_user;

	if (slurm_load_ctl_conf(0, &conf))
		return unreachable("settings");
	is_user = getuid() && getuid() != conf->slurm_user_id;
	view->jobs_hidden = is_user && (conf->private_data & PRIVATE_DATA_JOBS);
	view->rows_have_limits =
		!(conf->private_data & PRIVATE_DATA_RESERVATIONS);
	view->limits_hidden = is_user && !view->rows_have_limits;
	view->kill_wait = conf->kill_wait;
	view->grain = conf->select_type_param & COMPAT_SELECT(SOCKET)
			      ? BY_SOCKET
		      : conf->select_type_param & COMPAT_SELECT(CPU) ? BY_CPU
								     : BY_CORE;
	view->is_least_loaded = conf->select_type_param & COMPAT_SELECT(LLN);
	if (conf->topology_param)
		view->topology_param =
			arena_strdup(view->arena, conf->topology_param);
	COMPAT_FREE_CONF(conf);
	return true;
}

bool live_read(view_t *view, node_sight_t sight)
{
	if (!read_settings(view) || !read_layers(view) ||
	    !read_nodes(view, sight))
		return false;
	find_awake(view);
	return read_jobs(view) && read_reservations(view);
}
