/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef STRATA_LEDGER_LEDGER_H
#define STRATA_LEDGER_LEDGER_H

#include "price/price.h"

/*
 * releases.c: When one layer gets back what jobs hold of it: a treap by time,
 * with sums. Each call costs about the logarithm of the jobs. An empty one is
 * NULL.
 */

typedef struct release release_t;

/* The caller owns it, and sets the first three before adding it. */
struct release {
	time_t time;
	int64_t amount;
	const void *owner;

	uint64_t rank;
	int64_t sum; /* with those below it */
	release_t *below[2]; /* earlier, later */
};

/* These return the new root. Only one that was added may be removed. */
release_t *releases_add(release_t *root, release_t *release);
release_t *releases_remove(release_t *root, const release_t *release);

/* Of one that was added. */
void releases_set_amount(release_t *root, release_t *release, int64_t amount);

/* What is still held at a time: the sum of those after it. */
int64_t releases_after(const release_t *root, time_t time);

/* The first time at which no more than most, which is not negative, is held. */
time_t releases_down_to(const release_t *root, int64_t most);

/* Calls each, in order, for those from first to last. */
void releases_visit(const release_t *root, time_t first, time_t last,
		    void (*each)(void *context, const release_t *release),
		    void *context);

/*
 * ledger.c: Who holds what in each layer, now and in the future. Nothing here
 * fails or locks; the caller keeps other threads out.
 */

#define FOREVER ((time_t) INT64_MAX / 2)

typedef enum {
	CLAIM_HELD, /* by a job that has started */
	CLAIM_PLANNED, /* for a job that waits */
	CLAIM_RESERVED,
	CLAIM_KINDS,
} claim_kind_t;

/* What only a planned claim has. */
typedef struct {
	ints_t nodes; /* a set of node indexes; the claim xfrees the array */
	uint64_t queue; /* the partition, QOS and so on that it was made for */
	time_t cycle; /* the backfill cycle that it belongs to, or 0 */
	time_t made;
	time_t expires;
	uint64_t releases; /* how many there had been when it was made */
	bool by_backfill;
	bool holds_nodes; /* against the main scheduler */
	bool preempting; /* it keeps what its victims give up */
	bool unreserved; /* backfill has kept no nodes for it */
	int components; /* of its heterogeneous job, that need a plan */
	bool het_only; /* it binds only the job's other components */
} plan_t;

/* A claim covers start..end-1. */
typedef struct {
	/* The ledger's; read only. */
	claim_kind_t kind;
	uint32_t owner; /* a job's id or a reservation's */
	uint32_t task; /* counts an array's planned tasks; otherwise 0 */
	charge_t charge;
	uint64_t key;
	int slot;
	release_t *releases; /* of a held claim, by debit */

	/*
	 * The caller's. A held claim keeps its resv_id, and needs
	 * ledger_set_end().
	 */
	time_t start;
	time_t end;
	uint32_t resv_id; /* the reservation that it is or draws on, or 0 */
	uint32_t het_job_id; /* or 0 */
	uint64_t priority; /* of a plan; the higher comes first */
	time_t submit_time; /* of a plan; then the earlier, the lower owner */
	bool is_limit; /* of a reserved claim: it binds no layer around */
	bool provisional; /* of a held claim: its end is still to be settled */
	bool completing; /* of a held claim */
	char *record; /* of a held claim, from record.c; the claim xfrees it */
	plan_t plan;
} claim_t;

typedef struct ledger ledger_t;

/* The model must outlive the ledger. Destroying NULL does nothing. */
ledger_t *ledger_create(const model_t *model);
void ledger_destroy(ledger_t *ledger);

/* A claim's key. For task 0 it is the owner's id. */
static inline uint64_t claim_key(uint32_t owner, uint32_t task)
{
	return (uint64_t) task << 32 | owner;
}

/*
 * Takes over the draft, which it leaves cleared, in place of the owner's claim
 * of that kind. The ledger owns every claim, which stays valid until it is
 * removed.
 */
claim_t *ledger_put(ledger_t *ledger, claim_t *draft);

/* Frees what a claim outside any ledger owns. */
void claim_clear(claim_t *claim);

/* Returns whether there was such a claim. Moves the last claim to its slot. */
bool ledger_remove(ledger_t *ledger, claim_kind_t kind, uint64_t key);

void ledger_set_end(ledger_t *ledger, claim_t *claim, time_t end);

/* Takes over a charge that differs from the held claim's only in amounts. */
void ledger_set_charge(ledger_t *ledger, claim_t *claim, charge_t *charge);

/* What is in use with no job to hold it, and so has no end. */
typedef enum {
	STRAY_METERED, /* by the nodes' readings */
	STRAY_OUTSIDE, /* by a layer's own reading */
	STRAY_AWAKE, /* what nodes idle at above powered_down */
	STRAY_KINDS,
} stray_kind_t;

/* Takes amounts by layer. Returns whether any has changed. */
bool ledger_set_stray(ledger_t *ledger, stray_kind_t kind,
		      const int64_t *stray);

/* Of one kind, and of all together. */
int64_t ledger_stray_of(const ledger_t *ledger, stray_kind_t kind, int layer);
int64_t ledger_stray(const ledger_t *ledger, int layer);

/* Gives a claim another task number, which must be free. */
void ledger_renumber(ledger_t *ledger, claim_t *claim, uint32_t task);

/* NULL if there is none. */
claim_t *ledger_find(const ledger_t *ledger, claim_kind_t kind, uint64_t key);

/* The claims of a kind fill the slots from 0, in no order. */
int ledger_count(const ledger_t *ledger, claim_kind_t kind);
claim_t *ledger_at(const ledger_t *ledger, claim_kind_t kind, int slot);

/* A loop over them, in which none may be added or removed. */
/* NOLINTBEGIN(bugprone-macro-parentheses): these are declarations */
#define FOR_CLAIMS(claim, ledger, kind)                                        \
	for (claim_t *claim = ledger_next(ledger, kind, NULL); claim;          \
	     claim = ledger_next(ledger, kind, claim))
/* NOLINTEND(bugprone-macro-parentheses) */
claim_t *ledger_next(const ledger_t *ledger, claim_kind_t kind,
		     const claim_t *claim);

/* The held claims that have a reservation. */
int ledger_count_drawing(const ledger_t *ledger);

const model_t *ledger_model(const ledger_t *ledger);

/* The held claims and what strays, by layer; the ledger's own array. */
const int64_t *ledger_used(const ledger_t *ledger);

/* The same over time, for one layer. Each release's owner is its claim. */
const release_t *ledger_releases(const ledger_t *ledger, int layer);

/* Which claims bind a job, and from when to when. Nothing here changes any. */

/* With this priority, and no het_job_id, task or cycle, no plan binds. */
#define ABOVE_ALL_PLANS UINT64_MAX

typedef struct {
	time_t now; /* every held claim counts at this time, even if overdue */
	time_t start; /* not before now */
	time_t end;

	uint32_t owner;
	uint64_t priority; /* plans bind if higher, or equal and older */
	uint32_t het_job_id; /* earlier components' plans bind at all times */
	uint32_t resv_id; /* a reservation that the job may use */
	const ints_t *freed; /* held claims to leave out, as a set of owners */
	uint32_t task; /* the owner's plans for earlier tasks bind */
	time_t cycle; /* if not 0, only this backfill cycle's plans bind */
	time_t plans_for; /* if not 0, plans bind for only so long from start */
	time_t submit_time;
} viewpoint_t;

static inline bool claim_is_components(const viewpoint_t *view,
				       const claim_t *claim)
{
	return claim->kind == CLAIM_PLANNED && view->het_job_id &&
	       claim->het_job_id == view->het_job_id;
}

static inline bool plan_binds(const viewpoint_t *view, const claim_t *claim)
{
	if (claim->owner == view->owner)
		return claim->task < view->task;
	/* Components are planned in the order of their ids. */
	if (claim_is_components(view, claim))
		return claim->owner < view->owner;
	if (claim->plan.het_only ||
	    (view->plans_for && claim->start >= view->start + view->plans_for))
		return false;
	/* In a cycle, the jobs ahead are those that backfill has planned. */
	if (view->cycle && !claim->plan.preempting) {
		if (claim->plan.cycle != view->cycle)
			return false;
		/* It starts a heterogeneous job last, whatever its place. */
		if (!view->het_job_id)
			return true;
	}
	if (claim->priority != view->priority)
		return claim->priority > view->priority;
	return claim->submit_time != view->submit_time
		       ? claim->submit_time < view->submit_time
		       : claim->owner < view->owner;
}

static inline bool claim_binds(const viewpoint_t *view, const claim_t *claim)
{
	switch (claim->kind) {
	case CLAIM_HELD:
		return !view->freed ||
		       !ints_has(view->freed, (int) claim->owner);
	case CLAIM_PLANNED:
		return plan_binds(view, claim);
	default:
		return claim->resv_id != view->resv_id;
	}
}

static inline time_t claim_start(const viewpoint_t *view, const claim_t *claim)
{
	return claim->kind == CLAIM_HELD || claim_is_components(view, claim)
		       ? view->now
		       : MAX(claim->start, view->now);
}

static inline time_t claim_end(const viewpoint_t *view, const claim_t *claim)
{
	if (claim_is_components(view, claim))
		return FOREVER;
	return claim->kind == CLAIM_RESERVED ? claim->end
					     : MAX(claim->end, view->now + 1);
}

/* Whether the claim binds at some time of the view's span. */
static inline bool claim_is_in_view(const viewpoint_t *view,
				    const claim_t *claim)
{
	return claim_start(view, claim) < view->end &&
	       claim_end(view, claim) > view->start && claim_binds(view, claim);
}

/* room.c: The room in each layer over a span of time, as one job sees it. */

/* Fills room, by layer, with the least during the span; it may be negative. */
void room_over(const ledger_t *ledger, const viewpoint_t *view, int64_t *room);

/* The room of an empty cluster. */
void room_when_empty(const model_t *model, int64_t *room);

/* starts.c: The times at which it is worth trying to start a job. */

/*
 * view->start, and each later time up to last at which a claim on the request's
 * resources ends, or with every_plan any plan; ascending and distinct. Returns
 * their number. The times are in the arena.
 */
int starts_list(arena_t *arena, const ledger_t *ledger, const viewpoint_t *view,
		time_t last, const request_t *request, bool every_plan,
		time_t **times);

/* The spans in which a layer is too full, in order. */
typedef struct {
	struct full_span {
		time_t start;
		time_t end;
	} *at;
	int count;
	time_t length; /* of the job */
} full_spans_t;

/*
 * Those from view->start on in which jobs, plans and limits leave the layer
 * less than the amount, in the arena. This costs less than one room_over().
 */
full_spans_t starts_full_spans(arena_t *arena, const ledger_t *ledger,
			       const viewpoint_t *view, debit_t need);

/* The first start from that one on at which the job meets none of them. */
time_t starts_first_clear(const full_spans_t *spans, time_t start);

/* invariants.c: The ledger's invariants, for tests and strata_check. */

/* Returns NULL, or the first that is broken as static text. Changes nothing. */
const char *ledger_check(const ledger_t *ledger);

/*
 * limit.c: A lower count for one layer, for a time. Slurm keeps it as a
 * reservation, with the comment that doc/formats.md defines.
 */

/* Of its reservation's name. */
#define LIMIT_PREFIX "strata-limit-"

/* The latest end that Slurm can keep. */
#define LIMIT_ENDLESS ((time_t) UINT32_MAX)

typedef enum {
	SHED_NO,
	SHED_DUE,
	SHED_DONE,
} limit_shed_t;

typedef enum {
	REPEAT_NO,
	REPEAT_DAILY,
	REPEAT_WEEKDAY,
	REPEAT_WEEKEND,
	REPEAT_WEEKLY,
	REPEATS,
} limit_repeat_t;

extern const char *const limit_repeat_names[REPEATS];

typedef struct {
	int layer; /* NONE if the files no longer have it */
	int64_t count; /* base and idle included */
	limit_shed_t shed;
	time_t start;
	time_t end;
	char name[256]; /* resource/layer */
	uint32_t resv_id; /* in the controller */
	const char *reservation; /* its name, in the strata command */
	char label[64]; /* from --name, or empty */
	int share; /* if not 0, the count is that percentage of the file's */

	/* If it repeats. Its windows keep the local time of the first. */
	limit_repeat_t repeat;
	time_t first;
	time_t length; /* in local time */
	time_t shed_for; /* the start of the last window that it has shed for */
} limit_t;

/*
 * Sets the first window that ends after that time: a copy with the window's
 * start, end and state of shedding. A limit that does not repeat is its own one
 * window. False if there is none.
 */
bool limit_next_window(const limit_t *limit, time_t after, limit_t *window);

/* That percentage of the count that the file gives its layer. */
int64_t limit_count_of_share(const model_t *model, const limit_t *limit);

static inline bool limit_is_in_force(const limit_t *limit, time_t now)
{
	return limit->layer != NONE && limit->start <= now && now < limit->end;
}

/* When to shed, for the victims to be gone at its start. */
time_t limit_shed_time(const limit_t *limit, int kill_wait);

/* What it leaves for jobs. */
int64_t limit_capacity(const model_t *model, const limit_t *limit);

/*
 * Adds reserved claims that nobody may draw on, such that the lowest limit
 * holds at each time. The ledger must have none from an earlier call.
 */
void limits_claim(ledger_t *ledger, const limit_t *limits, int count);

#endif
