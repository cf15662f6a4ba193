/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ledger/ledger.h"

static int64_t sum_of(const release_t *root)
{
	return root ? root->sum : 0;
}

static release_t *summed(release_t *root)
{
	root->sum =
		sum_of(root->below[0]) + root->amount + sum_of(root->below[1]);
	return root;
}

static bool is_later(const release_t *a, const release_t *b)
{
	return a->time != b->time ? a->time > b->time
				  : (uintptr_t) a > (uintptr_t) b;
}

/* As good as random, and out of any user's hands. */
static uint64_t rank_of(const release_t *release)
{
	uint64_t rank = (uintptr_t) release * 0x9e3779b97f4a7c15ULL;

	return (rank ^ rank >> 32) * 0x9e3779b97f4a7c15ULL;
}

release_t *releases_add(release_t *root, release_t *release)
{
	release_t *child;
	int side;

	if (!root) {
		release->below[0] = release->below[1] = NULL;
		release->rank = rank_of(release);
		return summed(release);
	}
	side = is_later(release, root);
	child = root->below[side] = releases_add(root->below[side], release);
	if (child->rank <= root->rank)
		return summed(root);
	root->below[side] = child->below[!side];
	child->below[!side] = summed(root);
	return summed(child);
}

static release_t *join(release_t *earlier, release_t *later)
{
	if (!earlier || !later)
		return earlier ? earlier : later;
	if (earlier->rank > later->rank) {
		earlier->below[1] = join(earlier->below[1], later);
		return summed(earlier);
	}
	later->below[0] = join(earlier, later->below[0]);
	return summed(later);
}

release_t *releases_remove(release_t *root, const release_t *release)
{
	int side;

	if (root == release)
		return join(root->below[0], root->below[1]);
	side = is_later(release, root);
	root->below[side] = releases_remove(root->below[side], release);
	return summed(root);
}

void releases_set_amount(release_t *root, release_t *release, int64_t amount)
{
	int64_t change = amount - release->amount;

	for (; root != release; root = root->below[is_later(release, root)])
		root->sum += change;
	release->sum += change;
	release->amount = amount;
}

int64_t releases_after(const release_t *root, time_t time)
{
	int64_t sum = 0;

	for (; root; root = root->below[root->time <= time]) {
		if (root->time > time)
			sum += root->amount + sum_of(root->below[1]);
	}
	return sum;
}

time_t releases_down_to(const release_t *root, int64_t most)
{
	while (root && root->sum > most) {
		if (sum_of(root->below[1]) > most) {
			root = root->below[1];
		} else if ((most -= sum_of(root->below[1]) + root->amount) <
			   0) {
			return root->time;
		} else {
			root = root->below[0];
		}
	}
	return 0;
}

void releases_visit(const release_t *root, time_t first, time_t last,
		    void (*each)(void *context, const release_t *release),
		    void *context)
{
	if (!root)
		return;
	if (root->time >= first)
		releases_visit(root->below[0], first, last, each, context);
	if (root->time >= first && root->time <= last)
		each(context, root);
	if (root->time <= last)
		releases_visit(root->below[1], first, last, each, context);
}
