/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A write-ahead log of victims. A job is killed on its nodes some seconds
 * before Slurm saves its new state, and a crash in between would lose its
 * requeue. Callers hold site_lock(). doc/formats.md has the form.
 */
#ifndef STRATA_CTLD_SHED_LOG_H
#define STRATA_CTLD_SHED_LOG_H

#include "ledger/record_meter.h"

typedef struct {
	uint32_t job_id; /* a component has an entry of its own */
	time_t start; /* of the run that is shed */
	shed_note_t note;
} shed_entry_t;

void shed_log_add(const shed_entry_t *entry);

/* Writes the entries to disk, unless they are there. */
void shed_log_flush(void);

/* Reads what an earlier controller left. They stay in the log. */
void shed_log_load(void);

/* Returns their number. They are valid until the log next changes. */
int shed_log_entries(const shed_entry_t **entries);

/* Slurm is to save what became of the entries; call it after acting on them. */
void shed_log_await_save(time_t now);

/* Empties the log once Slurm has. Returns whether it is empty. */
bool shed_log_settle(void);

#endif
