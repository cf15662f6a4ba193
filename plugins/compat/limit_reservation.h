/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Has slurmctld keep a limit, in a reservation as doc/formats.md defines it. */
#ifndef STRATA_COMPAT_LIMIT_RESERVATION_H
#define STRATA_COMPAT_LIMIT_RESERVATION_H

#include <errno.h>

#include "compat/client.h"
#include "ledger/limit.h"

/* Returns 0 or a Slurm error. The number makes its name. */
static inline int limit_reserve(const model_t *model, const limit_t *limit,
				int number)
{
	resv_desc_msg_t desc;
	char *name;
	int error;

	slurm_init_resv_desc_msg(&desc);
	desc.name = xstrdup_printf(LIMIT_PREFIX "%d", number);
	desc.comment = limit_write(limit);
	desc.licenses = xstrdup_printf(
		"%s:1",
		model->resources[model->layers[limit->layer].resource].name);
	desc.users = "root";
	desc.flags = RESERVE_FLAG_ANY_NODES;
	desc.start_time = limit->start;
	desc.end_time = limit->end;
	name = slurm_create_reservation(&desc);
	error = name ? 0 : errno;
	COMPAT_FREE_RESV_NAME(name);
	xfree(desc.name);
	xfree(desc.comment);
	xfree(desc.licenses);
	return error;
}

#endif
