/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Keeps a node's holds in slurmd's spool, as doc/formats.md defines them. One
 * thread at a time.
 */
#ifndef STRATA_PREP_SAVED_H
#define STRATA_PREP_SAVED_H

#include "prep/holds.h"

/* A slurmd that has Strata's plugin keeps a shared lock on this file there. */
#define SLURMD_LOCK "strata_slurmd.lock"

/* So does the one strata_restore, with an exclusive lock. */
#define RESTORE_LOCK "strata_restore.lock"

/* Returns false with errno set. */
bool saved_write(const char *spool, const holds_t *holds);

/* Adds to holds that are empty. What is unreadable is logged. */
void saved_read(const char *spool, holds_t *holds);

/* Such as nvidia0. The driver is NULL if it is no device's name. */
device_t device_named(const char *name);

/* The descriptor that holds the lock, or -1. operation is flock()'s. */
int saved_lock(const char *spool, const char *name, int operation);

#endif
