/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Whether the site's rules let any job preempt one whose PreemptMode is not
 * off. The controller and the strata command must agree on it.
 */
#ifndef STRATA_COMPAT_PREEMPT_RULES_H
#define STRATA_COMPAT_PREEMPT_RULES_H

#include "compat/client.h"
#include "slurm/slurmdb.h"
#include "src/common/bitstring.h"
#include "src/common/list.h"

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

static inline int preempt_qos_lists(void *item, void *target)
{
	bitstr_t *preempts = ((slurmdb_qos_rec_t *) item)->preempt_bitstr;
	uint32_t id = ((slurmdb_qos_rec_t *) target)->id;

	return preempts && id < bit_size(preempts) && bit_test(preempts, id);
}

/* The list has every QOS. Either may be NULL. */
static inline bool preempt_qos_is_target(const slurm_conf_t *conf, list_t *all,
					 slurmdb_qos_rec_t *qos)
{
	return qos && all &&
	       (((qos->preempt_mode | conf->preempt_mode) &
		 PREEMPT_MODE_WITHIN) ||
		list_find_first(all, preempt_qos_lists, qos));
}

#endif
