/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_COMPAT_CLIENT_CLIENT_H
#define STRATA_COMPAT_CLIENT_CLIENT_H

#include "compat/compat.h"
#include "config/config.h"
#include "format/format.h"

/* Has slurmctld keep a limit, in a reservation as doc/formats.md defines it. */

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

/* topology_reply.c: The bytes of the reply to scontrol show topology. */

/*
 * Asks slurmctld, through libslurm, which must have been started. Returns
 * false, with errno, if it does not answer. The bytes are the arena's, and may
 * be none.
 */
bool compat_load_topology_reply(arena_t *arena, snapshot_t *reply);

/* assoc_state.c: The controller's state files on accounting, as bytes. */

/* When it was saved; 0 if this Slurm cannot read it. */
time_t compat_state_time(const snapshot_t *file);

/* The time in priority_last_decay_ran, or 0. */
time_t compat_decay_time(const snapshot_t *file);

/* The part of an association's or a QOS's usage that stays, from 0 to 1. */
typedef double (*usage_part_fn)(void *context, uint32_t id, double usage);

/*
 * Replaces assoc_usage or qos_usage by a copy in the arena. False if it is not
 * whole.
 */
bool compat_scale_usage(arena_t *arena, snapshot_t *file, usage_part_fn part_of,
			void *context);

/*
 * The same for assoc_mgr_state, so that slurmctld looks up each user's id
 * again.
 */
bool compat_forget_uids(arena_t *arena, snapshot_t *file);

/*
 * Those of last_tres, as AccountingStorageTRES has them. NULL if it is not
 * whole.
 */
const char *compat_list_tres(arena_t *arena, const snapshot_t *file);

#define CONFIGLESS_COPY "/run/slurm/conf/slurm.conf"

extern char *default_slurm_config_file;

/* The slurm.conf that Slurm's own commands would read. */
static inline const char *compat_slurm_conf_path(void)
{
	const char *path = getenv("SLURM_CONF");

	if (path)
		return path;
	if (access(default_slurm_config_file, F_OK) &&
	    !access(CONFIGLESS_COPY, F_OK))
		return CONFIGLESS_COPY;
	return default_slurm_config_file;
}

/* Whether libslurmfull.so is of the series whose structures this command has.
 */
static inline bool compat_library_fits(void)
{
	return SLURM_VERSION_MAJOR(slurm_api_version()) == SLURM_API_MAJOR;
}

#define OTHER_LIBRARY                                                          \
	"this strata was built for Slurm " SLURM_VERSION_STRING                \
	", and another series of Slurm is installed; build Strata for that one with auxdir/package, and install it"

#endif
