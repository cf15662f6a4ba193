/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a job that waits for a tight place is told. */
#ifndef STRATA_SCHED_TIGHT_WORDS_H
#define STRATA_SCHED_TIGHT_WORDS_H

#include "ledger/record.h"
#include "sched/tight.h"

/* For a note that has been measured. The caller xfrees the wait's text. */
wait_t tight_describe(const topology_t *topology, tight_kind_t kind,
		      const tight_note_t *note);

#endif
