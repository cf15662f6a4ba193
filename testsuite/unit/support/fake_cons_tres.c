/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "fake_cons_tres.h"

long fake_examined;

static arena_t *arena;
static part_record_t *partition;
static node_use_record_t *node_usage;
static part_res_record_t *part_usage;

/* What slurmctld and plugins/topology would provide. */

site_t site;
list_t *job_list;
bitstr_t *avail_node_bitmap, *cg_node_bitmap, *up_node_bitmap;
time_t last_part_update;
static int *node_ids;
extern int last_node_index;

void site_lock(void)
{
}

void site_unlock(void)
{
}

const int *site_node_ids(void)
{
	return node_ids;
}

topology_t *site_topology(const char *name)
{
	return model_topology(site.model, name);
}

uint16_t slurm_job_preempt_mode(job_record_t *job)
{
	(void) job;
	return PREEMPT_MODE_CANCEL;
}

bool slurm_preemption_enabled(void)
{
	return false;
}

uint16_t job_mgr_determine_cpus_per_core(job_details_t *details, int index)
{
	(void) details;
	return node_record_table_ptr[index]->tpc;
}

list_t *slurm_find_preemptable_jobs(job_record_t *job)
{
	(void) job;
	return NULL;
}

job_record_t *find_job_record(uint32_t id)
{
	FOR_LIST (job_record_t, job, job_list) {
		if (job->job_id == id)
			return job;
	}
	return NULL;
}

#if SLURM_SINCE(25, 11)
/* Slurm's own layers are hidden from it, so its helpers never ask of them. */
bool hres_select_check(hres_select_t *layers, uint16_t leaf)
{
	ck_abort_msg("leaf %d of %p was checked", leaf, (void *) layers);
	return false;
}

void hres_select_return(hres_select_t *layers, uint16_t leaf)
{
	ck_abort_msg("leaf %d of %p was returned", leaf, (void *) layers);
}
#endif

/* Every node has every feature, and there are no reservations. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
int job_req_node_filter(job_record_t *job, bitstr_t *nodes, bool test_only)
{
	return SLURM_SUCCESS;
}

int job_test_resv(job_record_t *job, time_t *when, bool move_time,
		  bitstr_t **nodes, resv_exc_t *parts, bool *overlap,
		  bool reboot)
{
	return SLURM_SUCCESS;
}

void reservation_delete_resv_exc_parts(resv_exc_t *parts)
{
}

void lock_slurmctld(slurmctld_lock_t locks)
{
}

void unlock_slurmctld(slurmctld_lock_t locks)
{
}
#pragma GCC diagnostic pop

/* cons_tres */

static int cores_of(const job_record_t *job)
{
	return job->details->whole_node ? FAKE_CORES
					: (int) job->details->pn_min_cpus;
}

static void add_cores(int *busy, const job_record_t *job, int sign)
{
	for (int i = 0; next_node_bitmap(job->node_bitmap, &i); i++)
		busy[i] += sign * cores_of(job);
}

static int *count_busy(void)
{
	int *busy = xcalloc(node_record_count, sizeof(*busy));

	for (int i = 0; i < node_record_count; i++) {
		bitstr_t *cores = stock_row_cores(*stock.parts, 0, i);

		busy[i] = cores ? bit_set_count(cores) : 0;
	}
	return busy;
}

static bool try_nodes(const job_test_args_t *call, bitstr_t *offered,
		      const int *busy)
{
	const job_details_t *details = call->job->details;
	avail_res_t *records = xcalloc(node_record_count, sizeof(*records));
	topology_eval_t eval = {
		.avail_core = xcalloc(node_record_count, sizeof(bitstr_t *)),
		.avail_res_array =
			xcalloc(node_record_count, sizeof(avail_res_t *)),
		.cr_type = slurm_conf.select_type_param,
		.job_ptr = call->job,
		.max_nodes = call->max_nodes,
		.mc_ptr =
			&(gres_mc_data_t) { .cpus_per_task = 1,
					    .ntasks_per_node =
						    details->ntasks_per_node },
		.min_nodes = call->min_nodes,
		.node_map = call->nodes,
		.req_nodes = call->req_nodes,
	};
	bool fits;

	bit_clear_all(call->nodes);
	for (int i = 0; next_node_bitmap(offered, &i); i++) {
		int free = FAKE_CORES - busy[i];

		fake_examined++;
		if (free < cores_of(call->job))
			continue;
		records[i] = (avail_res_t) {
			.avail_cpus = details->ntasks_per_node
					      ? details->ntasks_per_node
					      : free,
			.max_cpus = free
		};
		eval.avail_res_array[i] = &records[i];
		bit_set(call->nodes, i);
	}
	fits = (uint32_t) bit_set_count(call->nodes) >= call->min_nodes &&
	       (!details->req_node_bitmap ||
		bit_super_set(details->req_node_bitmap, call->nodes)) &&
	       strata_topology_choose(NULL, &eval) == SLURM_SUCCESS;
	xfree(eval.avail_core);
	xfree(eval.avail_res_array);
	xfree(records);
	return fits;
}

static void list_victims(const job_test_args_t *call, int count)
{
	if (!call->victims)
		return;
	FREE_NULL_LIST(*call->victims);
	*call->victims = list_create(NULL);
	FOR_LIST (job_record_t, job, call->preemptable) {
		if (count-- > 0 &&
		    bit_overlap_any(job->node_bitmap, call->nodes))
			list_append(*call->victims, job);
	}
}

static bool run_now(const job_test_args_t *call, bitstr_t *offered, int *busy)
{
	int count = 0;

	if (try_nodes(call, offered, busy)) {
		call->job->job_resrcs = create_job_resources();
		return true;
	}
	FOR_LIST (const job_record_t, job, call->preemptable) {
		add_cores(busy, job, -1);
		count++;
		if (try_nodes(call, offered, busy)) {
			list_victims(call, count);
			return true;
		}
	}
	return false;
}

static int is_job(void *item, void *job)
{
	return item == job;
}

/* Frees the jobs that end after one time and by another. Returns the next end.
 */
static time_t end_jobs(const job_test_args_t *call, time_t after, time_t by,
		       int *busy)
{
	time_t next = 0;

	FOR_LIST (job_record_t, job, job_list) {
		if (!IS_JOB_RUNNING(job) || job->end_time <= after ||
		    (call->preemptable &&
		     list_find_first(call->preemptable, is_job, job)))
			continue;
		if (job->end_time <= by)
			add_cores(busy, job, -1);
		else if (!next || job->end_time < next)
			next = job->end_time;
	}
	return next;
}

static bool will_run(const job_test_args_t *call, bitstr_t *offered, int *busy)
{
	will_run_data_t window =
		call->window ? *call->window : (will_run_data_t) { 0 };
	time_t done = 0, when = MAX(time(NULL), window.start - 1);

	call->job->start_time = when;
	if (!window.start && try_nodes(call, offered, busy))
		return true;
	if (call->job->bit_flags & TEST_NOW_ONLY)
		return false;
	FOR_LIST (const job_record_t, job, call->preemptable)
		add_cores(busy, job, -1);
	do {
		time_t next = end_jobs(call, done, when, busy);

		call->job->start_time = when;
		if (try_nodes(call, offered, busy)) {
			list_victims(call, INT_MAX);
			return true;
		}
		done = when;
		when = next;
	} while (when && (!window.end || when <= window.end));
	return false;
}

static int job_test(job_record_t *job, bitstr_t *nodes, uint32_t min_nodes,
		    uint32_t max_nodes, uint32_t req_nodes, uint16_t mode,
		    list_t *preemptable, list_t **victims, resv_exc_t *reserved,
		    will_run_data_t *window)
{
	job_test_args_t call = { job,	    nodes, min_nodes,	max_nodes,
				 req_nodes, mode,  preemptable, victims,
				 reserved,  window };
	bitstr_t *offered = bit_copy(nodes),
		 *sizes = job->details->job_size_bitmap;
	int *busy = count_busy();
	bool fits = false;

	free_job_resources(&job->job_resrcs);
	if (mode == SELECT_MODE_TEST_ONLY)
		memset(busy, 0, node_record_count * sizeof(*busy));
	for (int size = sizes ? bit_fls(sizes) : 0;
	     !fits && size > (int) min_nodes; size--) {
		job_test_args_t larger = { job, nodes, size, size, size, mode };

		fits = bit_test(sizes, size) &&
		       try_nodes(&larger, offered, busy);
	}
	if (fits)
		job->job_resrcs = create_job_resources();
	else if (mode == SELECT_MODE_TEST_ONLY)
		fits = try_nodes(&call, offered, busy);
	else
		fits = (mode == SELECT_MODE_RUN_NOW ? run_now : will_run)(
			&call, offered, busy);
	FREE_NULL_BITMAP(offered);
	xfree(busy);
	return fits ? SLURM_SUCCESS : ESLURM_NODES_BUSY;
}

static void rebuild_rows(part_res_record_t *parts)
{
	(void) parts;
}

/* The site and its jobs */

static model_t *load_site(const fake_site_t *given)
{
	char *conf = NULL,
	     *resources = xstrdup_printf(
		     "- {resource: power, mode: MODE_3, layers: [{nodes: \"n[0-%d]\", count: %d}]}\n",
		     given->nodes - 1, given->cap);
	model_t *model;

	for (int i = 0; i < given->nodes; i += FAKE_LEAF)
		xstrfmtcat(conf, "%sName=u%d Nodes=n[%d-%d]\n",
			   given->blocks ? "Block" : "Switch", i / FAKE_LEAF, i,
			   MIN(i + FAKE_LEAF, given->nodes) - 1);
	if (given->blocks)
		xstrfmtcat(conf, "BlockSizes=%d\n", FAKE_LEAF);
	else
		xstrfmtcat(conf, "SwitchName=top Switches=u[0-%d]\n",
			   (given->nodes - 1) / FAKE_LEAF);
	model = load_good(
		(texts_t) { conf, NULL, given->cap ? resources : NULL });
	topology_index(model_topology(model, NULL), model->nodes.count);
	xfree(conf);
	xfree(resources);
	return model;
}

static void add_nodes(const fake_site_t *given)
{
	node_record_count = given->nodes;
	last_node_index = given->nodes - 1;
	node_record_table_ptr = ARENA_NEW(arena, node_record_t *, given->nodes);
	node_ids = ARENA_NEW(arena, int, given->nodes);
	for (int i = 0; i < given->nodes; i++) {
		node_record_t *node = node_record_table_ptr[i] =
			ARENA_NEW(arena, node_record_t, 1);

		node->name = arena_printf(arena, "n%d", i);
		node->index = i;
		node->cpus = node->cpus_efctv = node->cores = node->tot_cores =
			FAKE_CORES;
		node->boards = node->tot_sockets = node->tpc = 1;
		node->real_memory = 1000 + i % MAX(given->kinds, 1);
		node_ids[i] = names_find(&site.model->nodes, node->name);
	}
}

static void free_job(void *item)
{
	job_record_t *job = item;

	free_job_resources(&job->job_resrcs);
	FREE_NULL_BITMAP(job->node_bitmap);
	FREE_NULL_BITMAP(job->details->req_node_bitmap);
	FREE_NULL_BITMAP(job->details->job_size_bitmap);
}

void fake_open(fake_site_t given)
{
	arena = arena_create();
	site.model = load_site(&given);
	slurm_conf.select_type_param = COMPAT_SELECT(CORE);
	add_nodes(&given);
	cg_node_bitmap = bit_alloc(given.nodes);
	bit_set_all(idle_node_bitmap = bit_alloc(given.nodes));
	partition = ARENA_NEW(arena, part_record_t, 1);
	partition->node_bitmap = up_node_bitmap = avail_node_bitmap =
		bit_copy(idle_node_bitmap);
	partition->max_share = 1;
	partition->max_cpus_per_node = partition->max_cpus_per_socket =
		INFINITE;
	job_list = list_create(free_job);
	node_usage = ARENA_NEW(arena, node_use_record_t, given.nodes);
	part_usage = ARENA_NEW(arena, part_res_record_t, 1);
	*part_usage =
		(part_res_record_t) { .part_ptr = partition,
				      .num_rows = 1,
				      .row = ARENA_NEW(arena, part_row_data_t,
						       1) };
	part_usage->row->row_bitmap = build_core_array();
	stock = (stock_t) { .job_test = job_test,
			    .nodes = &node_usage,
			    .parts = &part_usage,
			    .rebuild_rows = rebuild_rows };
	ck_assert(bits_check_layout());
}

void fake_close(void)
{
	free_times_forget();
	hardware_forget();
	FREE_NULL_LIST(job_list);
	free_core_array(&part_usage->row->row_bitmap);
	FREE_NULL_BITMAP(cg_node_bitmap);
	FREE_NULL_BITMAP(idle_node_bitmap);
	FREE_NULL_BITMAP(up_node_bitmap);
	model_destroy(site.model);
	arena_destroy(arena);
}

job_record_t *fake_job(int nodes, int cores)
{
	job_record_t *job = ARENA_NEW(arena, job_record_t, 1);
	job_details_t *details = job->details =
		ARENA_NEW(arena, job_details_t, 1);

	job->job_id = list_count(job_list) + 1;
	job->part_ptr = partition;
	details->min_nodes = details->max_nodes = nodes;
	details->whole_node = cores ? 0 : WHOLE_NODE_REQUIRED;
	details->ntasks_per_node = cores;
	details->pn_min_cpus = MAX(cores, 1);
	details->min_cpus = nodes * details->pn_min_cpus;
	details->max_cpus = NO_VAL;
	details->cpus_per_task = 1;
	details->core_spec = NO_VAL16;
	list_append(job_list, job);
	return job;
}

static void take_cores(const job_record_t *job, int index)
{
	bitstr_t **cores = &part_usage->row->row_bitmap[index];

	if (!*cores)
		*cores = bit_alloc(FAKE_CORES);
	for (int i = 0; i < cores_of(job); i++)
		bit_set(*cores, bit_ffc(*cores));
	node_usage[index].node_state += job->job_resrcs->node_req;
	node_record_table_ptr[index]->run_job_cnt++;
	bit_clear(idle_node_bitmap, index);
}

job_record_t *fake_start(int first, int nodes, int cores, time_t end)
{
	job_record_t *job = fake_job(nodes, cores);
	job_resources_t *held = job->job_resrcs = create_job_resources();

	job->job_state = JOB_RUNNING;
	job->end_time = end;
	job->node_bitmap = bit_alloc(node_record_count);
	bit_nset(job->node_bitmap, first, first + nodes - 1);
	held->nhosts = nodes;
	held->node_req = cores ? NODE_CR_ONE_ROW : NODE_CR_RESERVED;
	held->cpus = xcalloc(nodes, sizeof(*held->cpus));
	for (int i = 0; i < nodes; i++) {
		held->cpus[i] = cores_of(job);
		take_cores(job, first + i);
	}
	free_times_forget();
	return job;
}

bitstr_t *fake_usable(const job_record_t *job, list_t *victims)
{
	bitstr_t *usable = bit_alloc(node_record_count);
	int *busy = count_busy();

	FOR_LIST (const job_record_t, victim, victims)
		add_cores(busy, victim, -1);
	for (int i = 0; i < node_record_count; i++) {
		if (FAKE_CORES - busy[i] >= cores_of(job))
			bit_set(usable, i);
	}
	xfree(busy);
	return usable;
}
