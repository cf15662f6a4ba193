/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "power/power.h"

/* A job with all its components. */
typedef struct {
	shed_job_t whole;
	const entry_t *parts;
	int part_count;
	bool is_taken;
} shed_unit_t;

typedef struct {
	const shed_job_t *jobs;
	int64_t *excess;
} shedding_t;

int64_t shed_excess_for_limit(const model_t *model, const limit_t *limit,
			      layer_load_t load)
{
	int64_t capacity = limit_capacity(model, limit);

	return load.used - load.stray - capacity +
	       (load.proven_stray <= capacity ? load.proven_stray : 0);
}

static void relieve(int64_t *excess, const charge_t *relief, int sign)
{
	for (int i = 0; i < relief->count; i++)
		excess[relief->at[i].layer] -= sign * relief->at[i].amount;
}

static void set_taken(const shedding_t *shedding, shed_unit_t *unit,
		      bool is_taken)
{
	for (int i = 0; i < unit->part_count; i++)
		relieve(shedding->excess,
			&shedding->jobs[unit->parts[i].item].relief,
			is_taken ? 1 : -1);
	unit->is_taken = is_taken;
}

/* A layer that is still over and that the job would help, or NONE. */
static int layer_helped(const shedding_t *shedding, const shed_unit_t *unit)
{
	for (int i = 0; i < unit->part_count; i++) {
		const charge_t *relief =
			&shedding->jobs[unit->parts[i].item].relief;

		for (int j = 0; j < relief->count; j++) {
			if (relief->at[j].amount &&
			    shedding->excess[relief->at[j].layer] > 0)
				return relief->at[j].layer;
		}
	}
	return NONE;
}

static int first_to_go(const void *left, const void *right)
{
	const shed_job_t *a = left, *b = right;

	if (a->overdraws != b->overdraws)
		return ORDER(b->overdraws, a->overdraws);
	if (a->is_preemptable != b->is_preemptable)
		return ORDER(b->is_preemptable, a->is_preemptable);
	if (a->priority != b->priority)
		return ORDER(a->priority, b->priority);
	return a->work != b->work ? ORDER(a->work, b->work)
				  : ORDER(b->id, a->id);
}

static void add_part(shed_unit_t *unit, const shed_job_t *part)
{
	shed_job_t *whole = &unit->whole;

	whole->id = part->id;
	whole->overdraws |= part->overdraws;
	whole->is_preemptable |= part->is_preemptable;
	whole->priority = MAX(whole->priority, part->priority);
	whole->work += part->work;
	unit->part_count++;
}

/* A job that is past its time limit may stay for any time. */
static int list_units(arena_t *arena, const shedding_t *shedding, int count,
		      time_t by, time_t now, shed_unit_t *units)
{
	entry_t *by_id = ARENA_NEW(arena, entry_t, count);
	int staying = 0, listed = 0;

	for (int i = 0; i < count; i++) {
		const shed_job_t *job = &shedding->jobs[i];

		if (job->is_leaving || (job->end > now && job->end <= by))
			relieve(shedding->excess, &job->relief, 1);
		else
			by_id[staying++] = (entry_t) { job->id, i };
	}
	sort_entries(by_id, staying);
	for (int i = 0; i < staying; i++) {
		if (!i || by_id[i].key != by_id[i - 1].key)
			units[listed++].parts = &by_id[i];
		add_part(&units[listed - 1], &shedding->jobs[by_id[i].item]);
	}
	qsort(units, listed, sizeof(*units), first_to_go);
	return listed;
}

int shed_choose(arena_t *arena, const model_t *model, const shed_job_t *jobs,
		int count, const int64_t *excess, time_t by, time_t now,
		shed_victim_t **victims)
{
	shedding_t shedding = { jobs, arena_copy(arena, excess,
						 model->layer_count *
							 sizeof(*excess)) };
	shed_unit_t *units = ARENA_NEW(arena, shed_unit_t, count);
	int listed = list_units(arena, &shedding, count, by, now, units);
	shed_victim_t *end = ARENA_NEW(arena, shed_victim_t, listed) + listed;

	FOR_EACH (shed_unit_t, unit, units, listed)
		if (layer_helped(&shedding, unit) != NONE)
			set_taken(&shedding, unit, true);
	/* A large victim may have made earlier ones needless. */
	*victims = end;
	for (int i = listed - 1, layer; i >= 0; i--) {
		if (!units[i].is_taken)
			continue;
		set_taken(&shedding, &units[i], false);
		if ((layer = layer_helped(&shedding, &units[i])) == NONE)
			continue;
		set_taken(&shedding, &units[i], true);
		*--*victims = (shed_victim_t) { units[i].whole.id, layer };
	}
	return (int) (end - *victims);
}
