/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The select entry points. Those that Strata has no part in go straight on. */
#include "ctld/select/select.h"

const char plugin_name[] = "Strata selection plugin";
const char plugin_type[] = "select/cons_tres";
const uint32_t plugin_id = SELECT_PLUGIN_CONS_TRES;
const uint32_t plugin_version = SLURM_VERSION_NUMBER;

/* X(result type, name after select_p_, parameters, arguments) */
#define IN_EVERY_VERSION(X) X(int, job_ready, (job_record_t * job), (job))

#if SLURM_SINCE(25, 5)
#define FORWARDED(X) IN_EVERY_VERSION(X)
#else
#define FORWARDED(X)                                                           \
	IN_EVERY_VERSION(X)                                                    \
	X(int, state_save, (char *folder), (folder))                           \
	X(int, state_restore, (char *folder), (folder))                        \
	X(int, job_init, (list_t * jobs), (jobs))                              \
	X(bitstr_t *, step_pick_nodes,                                         \
	  (job_record_t * job, select_jobinfo_t * data, uint32_t count,        \
	   bitstr_t **nodes),                                                  \
	  (job, data, count, nodes))                                           \
	X(int, step_start, (step_record_t * step), (step))                     \
	X(int, step_finish, (step_record_t * step, bool kill), (step, kill))   \
	X(int, select_nodeinfo_pack,                                           \
	  (select_nodeinfo_t * data, buf_t * buffer, uint16_t protocol),       \
	  (data, buffer, protocol))                                            \
	X(int, select_nodeinfo_unpack,                                         \
	  (select_nodeinfo_t * *data, buf_t * buffer, uint16_t protocol),      \
	  (data, buffer, protocol))                                            \
	X(select_nodeinfo_t *, select_nodeinfo_alloc, (void), ())              \
	X(int, select_nodeinfo_free, (select_nodeinfo_t * data), (data))       \
	X(int, select_nodeinfo_get,                                            \
	  (select_nodeinfo_t * data, enum select_nodedata_type type,           \
	   enum node_states state, void *out),                                 \
	  (data, type, state, out))                                            \
	X(select_jobinfo_t *, select_jobinfo_alloc, (void), ())                \
	X(int, select_jobinfo_free, (select_jobinfo_t * data), (data))         \
	X(int, select_jobinfo_set,                                             \
	  (select_jobinfo_t * data, enum select_jobdata_type type, void *in),  \
	  (data, type, in))                                                    \
	X(int, select_jobinfo_get,                                             \
	  (select_jobinfo_t * data, enum select_jobdata_type type, void *out), \
	  (data, type, out))                                                   \
	X(select_jobinfo_t *, select_jobinfo_copy, (select_jobinfo_t * data),  \
	  (data))                                                              \
	X(int, select_jobinfo_pack,                                            \
	  (select_jobinfo_t * data, buf_t * buffer, uint16_t protocol),        \
	  (data, buffer, protocol))                                            \
	X(int, select_jobinfo_unpack,                                          \
	  (select_jobinfo_t * *data, buf_t * buffer, uint16_t protocol),       \
	  (data, buffer, protocol))                                            \
	X(int, get_info_from_plugin,                                           \
	  (enum select_plugindata_info type, job_record_t * job, void *out),   \
	  (type, job, out))
#endif

/* NOLINTBEGIN(bugprone-macro-parentheses): these are declarators */
#define DEFINE(result, name, parameters, arguments)                            \
	static result(*stock_##name) parameters;                               \
	result select_p_##name parameters                                      \
	{                                                                      \
		return stock_##name arguments;                                 \
	}
#define SERVE(name, own, parameters, arguments)                                \
	int select_p_##name parameters                                         \
	{                                                                      \
		return strata_select_##own arguments;                          \
	}
/* NOLINTEND(bugprone-macro-parentheses) */

#define LINK(result, name, parameters, arguments)                              \
	*(void **) &stock_##name = strata_select_stock("select_p_" #name);

FORWARDED(DEFINE)

#if SLURM_SINCE(26, 5)
static void (*stock_job_mem_reduce)(job_record_t *job);

void select_p_job_mem_reduce(job_record_t *job)
{
	stock_job_mem_reduce(job);
}
#endif

int init(void)
{
	if (strata_select_init() != SLURM_SUCCESS)
		return SLURM_ERROR;
	FORWARDED(LINK)
#if SLURM_SINCE(26, 5)
	LINK(void, job_mem_reduce, (), ())
#endif
	return SLURM_SUCCESS;
}

compat_fini_t fini(void)
{
	strata_select_fini();
	return COMPAT_FINI_RESULT;
}

int select_p_job_test(job_record_t *job, bitstr_t *nodes, uint32_t min_nodes,
		      uint32_t max_nodes, uint32_t req_nodes, uint16_t mode,
		      list_t *candidates, list_t **victims,
		      resv_exc_t *reserved, will_run_data_t *window)
{
	return strata_select_job_test(&(job_test_args_t) {
		job, nodes, min_nodes, max_nodes, req_nodes, mode, candidates,
		victims, reserved, window });
}

SERVE(node_init, node_init, (void), ())
SERVE(reconfigure, reconfigure, (void), ())
SERVE(job_begin, job_begin, (job_record_t * job), (job))
SERVE(select_nodeinfo_set, job_started, (job_record_t * job), (job))
SERVE(select_nodeinfo_set_all, count_use, (void), ())
SERVE(job_expand, job_expand, (job_record_t * from, job_record_t *to),
      (from, to))
SERVE(job_resized, job_resized, (job_record_t * job, node_record_t *node),
      (job, node))
SERVE(job_suspend, job_suspend, (job_record_t * job, bool held), (job, held))
SERVE(job_resume, job_resume, (job_record_t * job, bool held), (job, held))
SERVE(job_fini, job_fini, (job_record_t * job), (job))
