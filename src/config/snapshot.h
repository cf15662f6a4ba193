/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * All that config_load() was given, as bytes that slurmctld saves, and sends
 * to the strata command. doc/formats.md defines them.
 */
#ifndef STRATA_CONFIG_SNAPSHOT_H
#define STRATA_CONFIG_SNAPSHOT_H

#include "config/config.h"

/* In StateSaveLocation: the snapshot of the last files that had no errors. */
#define SNAPSHOT_FILE "strata_config"

typedef struct {
	char *at;
	size_t size;
} snapshot_t;

/* What a snapshot says besides the files. Any text may be NULL. */
typedef struct {
	const char *host; /* of the controller that saved it */
	const char *fault; /* why it has the last good resource file, and not
			      the present one */
	const char *reach; /* as reach_write() gives it */
	bool is_private; /* it has no text and no names, only the texts' digests
			  */
	names_t digests;
} snapshot_facts_t;

/* Of files that have been loaded with sources and names. The caller xfrees the
 * bytes. */
snapshot_t snapshot_write(const config_files_t *files,
			  const snapshot_facts_t *facts);

/*
 * Reads the snapshot with which the bytes end, into the arena. False if they
 * end otherwise.
 */
bool snapshot_read(arena_t *arena, const snapshot_t *bytes,
		   config_files_t *files, snapshot_facts_t *facts);

/* Whether a private snapshot was made of just these texts. */
bool snapshot_is_of(const snapshot_facts_t *facts, const sources_t *sources);

#endif
