/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * All that config_load() was given, as bytes that slurmctld sends to the strata
 * command. doc/formats.md defines them.
 */
#ifndef STRATA_CONFIG_SNAPSHOT_H
#define STRATA_CONFIG_SNAPSHOT_H

#include "config/config.h"

typedef struct {
	char *at;
	size_t size;
} snapshot_t;

/* Of files that have been loaded with sources and names. The caller xfrees the
 * bytes. */
snapshot_t snapshot_write(const config_files_t *files);

/*
 * Reads the snapshot with which the bytes end, into the arena. False if they
 * end otherwise.
 */
bool snapshot_read(arena_t *arena, const snapshot_t *bytes,
		   config_files_t *files);

#endif
