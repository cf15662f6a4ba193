/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What cons_tres sees of each node when it is idle, kept in arrays so that a
 * selection need not read every node's record. Hardware changes rarely, and
 * with no hook. Samples are always read afresh and cons_tres examines the
 * chosen nodes, so a stale entry only delays a job.
 */
#ifndef STRATA_CONS_TRES_HARDWARE_H
#define STRATA_CONS_TRES_HARDWARE_H

#include "compat/compat.h"

/* The bit of a hash that says that some of the node's cores are set aside. */
#define HARDWARE_SPECIALISED 1

/* By node index. */
typedef struct {
	uint64_t *hashes;
	uint64_t *memory; /* that jobs may have */
	int count;
	uint64_t generation; /* rises with every change */
} hardware_t;

const hardware_t *hardware_get(void);

/* If the node has changed, forgets every node and returns false. */
bool hardware_verify(int index);

/* Whether there is anything to review. Needs no lock of Slurm's. */
bool hardware_is_kept(void);

/* Reads the next tenth of the nodes again. Needs Slurm's node read lock. */
void hardware_review(void);

/* Slurm's node table has changed. */
void hardware_forget(void);

#endif
