/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "compat/resv_state.h"

#include <dlfcn.h>

typedef slurmctld_resv_t *(*unpack_fn)(buf_t *buffer, uint16_t protocol);

static buf_t *open_state(void)
{
	char *path =
		xstrdup_printf("%s/resv_state", slurm_conf.state_save_location);
	buf_t *file = create_mmap_buf(path);

	if (!file) {
		xstrcat(path, ".old");
		file = create_mmap_buf(path);
	}
	xfree(path);
	return file;
}

/* A tag, the protocol, the time of the save, and the last id given out. */
static bool read_header(buf_t *file, uint16_t *protocol)
{
	uint32_t unused;
	time_t saved;
	char *tag;

	return !unpackmem_ptr(&tag, &unused, file) &&
	       !unpack16(protocol, file) && !unpack_time(&saved, file) &&
	       !unpack32(&unused, file) &&
	       *protocol >= SLURM_MIN_PROTOCOL_VERSION &&
	       *protocol <= SLURM_PROTOCOL_VERSION;
}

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
	buf_t *file;

	/* slurmctld exports it, but no header declares it. */
	*(void **) &unpack = dlsym(RTLD_DEFAULT, "_load_reservation_state");
	if (!unpack)
		return false;
	file = open_state();
	if (file && read_header(file, &protocol)) {
		while (remaining_buf(file) && (resv = unpack(file, protocol))) {
			if (resv->licenses)
				function(context, resv->name, resv->licenses);
			free_unpacked(resv);
		}
	}
	FREE_NULL_BUFFER(file);
	return true;
}
