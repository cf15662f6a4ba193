/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Slurm's controller interfaces, the same for every version. */
#ifndef STRATA_COMPAT_COMPAT_H
#define STRATA_COMPAT_COMPAT_H

#include "util/base.h"

#include "compat/version.h"
#include "compat/weak.h"
#include "src/common/core_array.h"
#include "src/common/job_resources.h"
#include "src/common/node_conf.h"
#include "src/common/read_config.h"
#include "src/interfaces/preempt.h"
#include "src/interfaces/select.h"
#include "src/interfaces/topology.h"
#include "src/slurmctld/licenses.h"
#include "src/slurmctld/locks.h"
#include "src/slurmctld/reservation.h"
#include "src/slurmctld/slurmctld.h"

#include "place/place.h"

#if SLURM_SINCE(25, 11)
#define COMPAT_LLN SELECT_LLN
#define COMPAT_MEMORY SELECT_MEMORY
#define COMPAT_CORE SELECT_CORE
#define COMPAT_SOCKET SELECT_SOCKET
typedef void compat_fini_t;
#define COMPAT_FINI_RESULT
#else
#define COMPAT_LLN CR_LLN
#define COMPAT_MEMORY CR_MEMORY
#define COMPAT_CORE CR_CORE
#define COMPAT_SOCKET CR_SOCKET
typedef int compat_fini_t;
#define COMPAT_FINI_RESULT SLURM_SUCCESS
#endif

#if SLURM_SINCE(25, 5)
#define COMPAT_FLAT_PLUGIN "topology/flat"
#define COMPAT_FLAT_ID TOPOLOGY_PLUGIN_FLAT
#else
#define COMPAT_FLAT_PLUGIN "topology/default"
#define COMPAT_FLAT_ID TOPOLOGY_PLUGIN_DEFAULT
#endif

/* Whether an option list such as SchedulerParameters has this word in it. */
bool compat_has_option(const char *options, const char *word);

/* The number after a word such as "bf_window=" in it, or else otherwise. */
long compat_option_value(const char *options, const char *word, long otherwise);

/*
 * False while slurmctld starts, stops, stands by or recovers from a failed
 * reconfigure; its accounting records are not there then. Needs no lock.
 */
bool compat_controller_is_up(void);

/* While slurmctld starts: whether it does so in place of one that ran until
 * now. */
bool compat_start_is_reconfigure(void);

/* Whether the site's rules let some other job preempt this running one. */
bool compat_is_preemptable(job_record_t *job);

/*
 * The jobs that a pending job may preempt, on any nodes; the caller frees the
 * list, which may be NULL. Needs the job write lock.
 */
list_t *compat_preemptable_anywhere(job_record_t *job);

/*
 * Stop a job, or a heterogeneous job by its leader, as root's scontrol and
 * scancel would. They return 0 or a Slurm error, and need the job and node
 * write locks.
 */
int compat_requeue(job_record_t *job);
int compat_cancel(job_record_t *job);

/* Slurm 26.05's test of a single node, which earlier versions never ask for. */
int compat_test_node(topology_eval_t *eval, int index);

/* The name of a partition's topology, or NULL for the default. */
const char *compat_topology_name(const part_record_t *part);

/* Whether --resources comes from Strata's SPANK plugin, and not from Slurm. */
bool compat_needs_spank(void);

/* Whether Slurm has a plugin of its own for a ring or a torus. */
bool compat_has_foreign_topologies(void);

/* Completes a shape's segment options from the job's flags. */
void compat_segment_options(uint64_t flags, shape_t *shape);

/* Keeps the segments' nodes in the job, if it asks for that. */
void compat_record_segments(job_record_t *job, const ints_t *indexes,
			    int segment);

/* The error for a job that the topology cannot hold just now. */
int compat_no_fit_error(const job_record_t *job);

/* Whether Slurm's own --spread-job selector would crash on this job. */
bool compat_spread_is_unsafe(bool gres_per_job);

/* Whether a leaf's nodes are shown as the file has them, and not sorted. */
bool compat_leaves_as_written(void);

/* Whether block rows on the wire say if they are aggregated, and their size. */
bool compat_rows_have_size(uint16_t protocol);

/*
 * These keep resources.yaml from Slurm's own parser: from the reading that
 * follows the select plugin's init, and from the one that follows its
 * node_init. The last lets Slurm see the files again.
 */
void compat_hide_first_reading(void);
void compat_hide_native_resources(void);
void compat_unhide_native_resources(void);

/* Takes over what Slurm's own layered resources recorded in a job. */
void compat_adopt_native_charge(model_t *model, job_record_t *job);

#endif
