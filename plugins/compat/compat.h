/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_COMPAT_COMPAT_H
#define STRATA_COMPAT_COMPAT_H

#include "compat/version.h"
#include "util/util.h"

#include "slurm/slurm.h"
#include "slurm/slurmdb.h"
#include "src/common/bitstring.h"
#include "src/common/list.h"

/*
 * Loops over Slurm's lists. They go over a copy of the pointers, so the body
 * may use the list, break or return. A NULL list is empty.
 */

static inline int list_items_add(void *item, void *end)
{
	*(*(void ***) end)++ = item;
	return 0;
}

/* With a NULL after them. Without a list there is just the one item, if any. */
static inline void *list_items(list_t *list, void *otherwise)
{
	void **items, **end;

	if (!list && !otherwise)
		return NULL;
	items = end =
		xcalloc((list ? list_count(list) : 1) + 1, sizeof(void *));

	if (list)
		list_for_each_ro(list, list_items_add, &end);
	else
		*items = otherwise;
	return items;
}

static inline void list_items_free(void *items)
{
	xfree(*(void **) items);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): these are declarations */
#define FOR_ITEMS(type, item, items)                                           \
	for (type * item,                                                      \
	     **item##_all __attribute__((cleanup(list_items_free))) = (items), \
			  **item##_next = item##_all;                          \
	     item##_all && (item = *item##_next++);)
/* NOLINTEND(bugprone-macro-parentheses) */

#define FOR_LIST(type, item, list)                                             \
	FOR_ITEMS (type, item, list_items(list, NULL))

/* The components of a heterogeneous job's leader, or else the job itself. */
#define FOR_COMPONENTS(component, job)                                         \
	FOR_ITEMS (job_record_t, component,                                    \
		   list_items((job)->het_job_list, job))

/* The differences between Slurm's versions that every program meets. */

/* Whether Slurm parses the YAML files itself, before any plugin can. */
#define COMPAT_SLURM_READS_YAML SLURM_SINCE(25, 5)

/* Whether that parser knows MODE_3. */
#define COMPAT_SLURM_READS_MODE_3 SLURM_SINCE(25, 11)

/* The same two, as config/lint wants them. */
#define COMPAT_STOCK_PARSER                                                    \
	(COMPAT_SLURM_READS_MODE_3 ? STOCK_PARSER_ALL_MODES                    \
	 : COMPAT_SLURM_READS_YAML ? STOCK_PARSER_TWO_MODES                    \
				   : STOCK_PARSER_NONE)

/* Whether it has plugins for rings and tori. */
#define COMPAT_HAS_RINGS SLURM_SINCE(26, 5)

/* Whether --resources comes from Strata's SPANK plugin. */
#define COMPAT_NEEDS_SPANK (!SLURM_SINCE(25, 11))

#if SLURM_SINCE(25, 5)
#define COMPAT_NODE_TOPOLOGY(node) ((node)->topology_str)
#define COMPAT_PARTITION_TOPOLOGY(partition) ((partition)->topology_name)
#define COMPAT_LOAD_TOPO(reply) slurm_load_topo(reply, NULL)
#else
#define COMPAT_NODE_TOPOLOGY(node) NULL
#define COMPAT_PARTITION_TOPOLOGY(partition) NULL
#define COMPAT_LOAD_TOPO(reply) slurm_load_topo(reply)
#endif

#if SLURM_SINCE(25, 11)
#define COMPAT_JOB_ID(job) ((job)->step_id.job_id)
#define COMPAT_TOPOINFO_UNPACK topology_g_topoinfo_unpack
#define COMPAT_SELECT(flag) SELECT_##flag
#else
#define COMPAT_JOB_ID(job) ((job)->job_id)
#define COMPAT_TOPOINFO_UNPACK topology_g_topology_unpack
#define COMPAT_SELECT(flag) CR_##flag
#endif

/* A job as libslurm's calls take it, and how two of their results are freed. */
#if SLURM_SINCE(26, 5)
#define COMPAT_JOB(id)                                                         \
	((slurm_step_id_t) {                                                   \
		.job_id = (id), .step_id = NO_VAL, .step_het_comp = NO_VAL })
#define COMPAT_FREE_CONF slurm_free_conf
#define COMPAT_FREE_RESV_NAME(name) xfree(name)
#else
#define COMPAT_JOB(id) (id)
#define COMPAT_FREE_CONF slurm_free_ctl_conf
#define COMPAT_FREE_RESV_NAME(name) free(name)
#endif

static inline int compat_cpus_used(const node_info_t *node)
{
#if SLURM_SINCE(25, 5)
	return node->alloc_cpus;
#else
	uint16_t cpus = 0;

	slurm_get_select_nodeinfo(node->select_nodeinfo, SELECT_NODEDATA_SUBCNT,
				  NODE_STATE_ALLOCATED, &cpus);
	return cpus;
#endif
}

/*
 * Whether the site's rules let any job preempt one whose PreemptMode is not
 * off. The controller and the strata command must agree on it.
 */

static inline bool preempt_is_by_qos(const slurm_conf_t *conf)
{
	return xstrstr(conf->preempt_type, "qos");
}

static inline bool preempt_priority_is_exempt(const slurm_conf_t *conf,
					      uint32_t priority)
{
	static const char key[] = "min_exempt_priority=";
	const char *option = xstrcasestr(conf->preempt_params, key);

	return option && priority > strtoul(option + strlen(key), NULL, 10);
}

/* The list has every QOS. */
static inline bool preempt_qos_is_target(const slurm_conf_t *conf, list_t *all,
					 const slurmdb_qos_rec_t *qos)
{
	FOR_LIST (const slurmdb_qos_rec_t, other, qos ? all : NULL) {
		bitstr_t *preempts = other->preempt_bitstr;

		if (((qos->preempt_mode | conf->preempt_mode) &
		     PREEMPT_MODE_WITHIN) ||
		    (preempts && qos->id < bit_size(preempts) &&
		     bit_test(preempts, qos->id)))
			return true;
	}
	return false;
}

/*
 * Power saving has turned the node off, and nothing has begun to wake it. A
 * failed boot leaves it DOWN.
 */
#define COMPAT_NODE_IS_OFF(node)                                               \
	(IS_NODE_POWERED_DOWN(node) && !IS_NODE_DOWN(node) &&                  \
	 !IS_NODE_POWER_UP(node) && !IS_NODE_POWERING_UP(node) &&              \
	 !IS_NODE_ALLOCATED(node) && !IS_NODE_MIXED(node))

/*
 * What the controller and a node's plugin agree on; doc/formats.md has it all.
 *
 * slurmd relays a message to a local socket, and tells the sender only whether
 * it could connect. So a node answers by making links to its socket, and the
 * controller reads them by connecting to each name.
 */

/* In SlurmdSpoolDir. */
#define ORDER_FOLDER "strata"
#define ORDER_SOCKET "orders"

/* It is there while nothing has changed since a whole answer. */
#define ORDER_QUIET "quiet"

/* These follow the order's serial number and a dot. */
#define ORDER_DONE "done"
#define ORDER_ZEROS "zeros" /* every number of the answer is 0 */

#define ORDER_HEADING "strata/1 order "
#define ORDER_SUSPENDED 's' /* after a job's id */
#define ORDER_SHARE '@' /* after those, and before a throttled job's share */

/* An answer has the first two, and then the shortfall of each job, in watts. */
enum {
	ANSWER_CPU_REACH,
	ANSWER_GPU_REACH,
	ANSWER_FIRST_JOB,
};

#define ANSWER_BITS 16
#define ANSWER_MOST                                                            \
	((1 << ANSWER_BITS) - 1) /* also for a job it does not know */

/* In microwatts. */
#define CPU_REACH_UNIT 10000
#define GPU_REACH_UNIT 100000

#endif
