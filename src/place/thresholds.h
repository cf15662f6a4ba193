/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The sizes at which a selection changes its method or gives up. Times are from
 * testsuite/bench. Counts are from the unit tests planted and property.
 */
#ifndef STRATA_PLACE_THRESHOLDS_H
#define STRATA_PLACE_THRESHOLDS_H

/*
 * Steps of some 20 ns, for one selection. Of 2,200 planted answers it misses
 * 270; with a quarter of the steps 370, and with four times as many 265.
 */
#define BUDGET_STEPS 800000
#define BUDGET_STEPS_A_NODE 100 /* if that is more */
#define BUDGET_EXAMINED 12000 /* nodes for cons_tres, after a first pass */

/* What other work counts as, in steps or in examined nodes. */
#define STEPS_A_RUN 6
#define STEPS_A_DEMAND 2
#define STEPS_A_NODE 4 /* for each size of a list */
#define GRES_COST 3

/* Steps after which one search gives up an aim, and what follows from 0. */
#define FABRIC_FIT_BUDGET 4000 /* 218 of 12,033 fit less well, not 171 */
#define TIE_BUDGET 40000 /* small cases are no longer exact */
#define BEST_FIT_BUDGET 100000 /* the same */
#define TIGHTEN_BUDGET 200000 /* the same */
#define BRANCH_BUDGET 400000 /* with no solution yet: 531 missed, not 270 */

/* With 0, small cases are not exact; with 4,096 runs, no fewer are missed. */
#define MOST_RUNS_ENUMERATED 256
#define MOST_NODES_ENUMERATED 1024

/* Of an assumed price. With none, 144 of 5,647 are refused, and not 87. */
#define MOST_CORRECTIONS 6

/* With 1, of 6,928 jobs on unequal nodes 97 are refused, and not 4. */
#define MOST_SEGMENT_COUNTS 32

/* A larger job's reason goes by any legal nodes: 32 ms for 2,500, not 46. */
#define MOST_BLAMED_TIGHTLY 128

/* More holders are weighed by count. Without that: 651 ms, and stock 316. */
#define MOST_HOLDERS_TRIED 64

/* Victims times nodes. cons_tres's own search takes 120 ms at 8,000,000. */
#define FEWEST_VICTIM_NODES 20000

/* Nodes. On 6,000, a list of sizes takes cons_tres 310 ms, and Strata 50. */
#define FEWEST_FOR_SIZES 128

/* The rest only bound the worst case. They have not been tuned. */
#define MOST_POSTPONEMENTS 8 /* of a try, by nodes and by layers in turn */
#define TESTED_IN_TURN 8 /* start times, before the steps double */
#define SCREENED_IN_TURN 16 /* the same, by the layers alone */
#define MOST_ASSIGNMENTS 16 /* that Slurm's helpers may turn down */
#define MOST_LAYERS_PREFERRED 32
#define MOST_NARROWINGS 64 /* for the selectors of rings and tori */
#define FEWEST_NODES_SHARED_OUT 32 /* such jobs share their tasks out first */
#define MOST_POOR_SEGMENTS 8 /* that the caller then mends */
#define FEWEST_SPARED 32 /* nodes that sampling must spare cons_tres */
#define MOST_CLASSES 512
#define MOST_RECHECKED 1024 /* candidates, of a final refusal by a layer */

#endif
