/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the controller and a node's plugin agree on; doc/formats.md has it all.
 *
 * slurmd relays a message to a local socket, and tells the sender only whether
 * it could connect. So a node answers by making links to its socket, and the
 * controller reads them by connecting to each name.
 */
#ifndef STRATA_COMPAT_ORDER_H
#define STRATA_COMPAT_ORDER_H

/* In SlurmdSpoolDir. */
#define ORDER_FOLDER "strata"
#define ORDER_SOCKET "orders"

/* It is there while nothing has changed since a whole answer. */
#define ORDER_QUIET "quiet"

/* These follow the order's serial number and a dot. */
#define ORDER_DONE "done"
#define ORDER_ZEROS "zeros" /* every number of the answer is 0 */

#define ORDER_HEADING "strata/1 order "
#define ORDER_SUSPENDED 's' /* after a job's id */

/* An answer has the first two, and then the shortfall of each job, in watts. */
enum {
	ANSWER_CPU_REACH,
	ANSWER_GPU_REACH,
	ANSWER_FIRST_JOB,
};

#define ANSWER_BITS 16
#define ANSWER_MOST                                                            \
	((1 << ANSWER_BITS) - 1) /* also for a job it does not know */

/* In microwatts. */
#define CPU_REACH_UNIT 10000
#define GPU_REACH_UNIT 100000

#endif
