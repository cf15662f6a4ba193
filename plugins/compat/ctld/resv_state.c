/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "compat/ctld/ctld.h"

#include <dlfcn.h>

typedef slurmctld_resv_t *(*unpack_fn)(buf_t *buffer, uint16_t protocol);

/* Slurm's own destructor is out of reach. */
static void free_unpacked(slurmctld_resv_t *resv)
{
	char **texts[] = {
		&resv->accounts,      &resv->assoc_list,   &resv->burst_buffer,
		&resv->comment,	      &resv->features,	   &resv->groups,
		&resv->licenses,      &resv->name,	   &resv->node_list,
		&resv->partition,     &resv->tres_fmt_str, &resv->tres_str,
		&resv->users,
#if SLURM_SINCE(25, 11)
		&resv->allowed_parts, &resv->qos,
#endif
	};

	for (int i = 0; i < COUNT_OF(texts); i++)
		xfree(*texts[i]);
	free_job_resources(&resv->core_resrcs);
	FREE_NULL_LIST(resv->gres_list_alloc);
	xfree(resv);
}

bool resv_state_for_each(resv_licences_fn function, void *context)
{
	slurmctld_resv_t *resv;
	uint16_t protocol;
	unpack_fn unpack;
	time_t saved;
	buf_t *file;

	/* slurmctld exports it, but no header declares it. */
	*(void **) &unpack = dlsym(RTLD_DEFAULT, "_load_reservation_state");
	if (!unpack)
		return false;
	file = state_file_open_slurms("resv_state", &protocol, &saved);
	while (file && remaining_buf(file) && (resv = unpack(file, protocol))) {
		if (resv->licenses)
			function(context, resv);
		free_unpacked(resv);
	}
	FREE_NULL_BUFFER(file);
	return true;
}
