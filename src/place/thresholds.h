/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The sizes at which a selection changes its method or gives up. The figures
 * are from testsuite/bench and the unit tests; doc/architecture.md has the
 * method.
 */
#ifndef STRATA_PLACE_THRESHOLDS_H
#define STRATA_PLACE_THRESHOLDS_H

/* Steps of some 20 ns, for one selection. @@BUDGET@@ */
#define BUDGET_STEPS 800000
#define BUDGET_STEPS_A_NODE 100 /* if that is more */
#define BUDGET_EXAMINED 12000 /* nodes shown to cons_tres, after a first pass  \
			       */

/* What other work counts as, in steps or in examined nodes. */
#define STEPS_A_RUN 6
#define STEPS_A_DEMAND 2
#define STEPS_A_NODE 4 /* for each size of a list */
#define GRES_COST 3

/* Steps after which one search gives up on each aim. @@AIMS@@ */
#define FABRIC_FIT_BUDGET 4000
#define TIE_BUDGET 40000
#define BEST_FIT_BUDGET 100000
#define TIGHTEN_BUDGET 200000
#define BRANCH_BUDGET 400000 /* while it has no solution */

/* Beyond these, an exhaustive search would spend its budget and learn nothing.
 */
#define MOST_RUNS_ENUMERATED 256
#define MOST_NODES_ENUMERATED 1024

/* Bounds on loops that mostly end in a turn or two. The hunt covers them. */
#define MOST_CORRECTIONS 6 /* of a price that was assumed */
#define MOST_POSTPONEMENTS 8 /* of a try, by nodes and by layers in turn */
#define TESTED_IN_TURN 8 /* start times, before the steps double */
#define SCREENED_IN_TURN 16 /* the same, by the layers alone */
#define MOST_ASSIGNMENTS 16 /* that Slurm's helpers may turn down */
#define MOST_LAYERS_PREFERRED 32
#define MOST_SEGMENT_COUNTS 32
#define MOST_NARROWINGS 64 /* for the selectors of rings and tori */

/* Larger jobs share their tasks out first; the caller mends a few segments. */
#define FEWEST_NODES_SHARED_OUT 32
#define MOST_POOR_SEGMENTS 8

/* More holders are weighed by count: @@HOLDERS@@ */
#define MOST_HOLDERS_TRIED 64

/* Victims times nodes. cons_tres's own search takes 120 ms at 8,000,000. */
#define FEWEST_VICTIM_NODES 20000

/* Sampling must spare cons_tres so many nodes, with at most so many samples. */
#define FEWEST_SPARED 32
#define MOST_CLASSES 512

/* Of more candidates, a layer's refusal is not checked by the full search. */
#define MOST_RECHECKED 1024

/* Nodes. On 6,000, cons_tres takes 310 ms over a list of sizes, and Strata 50.
 */
#define FEWEST_FOR_SIZES 128

#endif
