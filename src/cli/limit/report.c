/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/limit/limit.h"

static const char *unit_of(const view_t *view, const limit_t *limit)
{
	return limit->layer == NONE
		       ? NULL
		       : layer_resource(view->model, limit->layer)->unit;
}

static void print_limit(const view_t *view, const char *opening,
			const limit_t *limit)
{
	static const char *const shedding[] = { "", ", and sheds",
						", and has shed" };
	static const char *const repeats[REPEATS] = {
		"", " and then daily", " and then each weekday",
		" and then each Saturday and Sunday", " and then weekly"
	};
	const char *name =
		*limit->label || !limit->repeat || !limit->reservation
			? limit->label
			: limit->reservation;

	printf("%s%s: %s from %s until %s%s%s%s%s%s\n", opening,
	       plain(view->arena, limit->name),
	       limit->count == NONE
		       ? "no count"
		       : amount_text(limit->count, unit_of(view, limit)).text,
	       time_text(view->arena, limit->start),
	       limit->end < LIMIT_ENDLESS ? time_text(view->arena, limit->end)
					  : "it is cleared",
	       repeats[limit->repeat], shedding[limit->shed],
	       *name ? ", named " : "", plain(view->arena, name),
	       limit->layer == NONE ? "; it binds nothing" : "");
}

static void put_one(json_object *object, const limit_t *limit)
{
	put_text(object, "layer", limit->name);
	put_known(object, "count", limit->count);
	put_time(object, "start", limit->start);
	put_time(object, "end", limit->end < LIMIT_ENDLESS ? limit->end : 0);
	put_flag(object, "shed", limit->shed);
	put_text(object, "name", *limit->label ? limit->label : NULL);
	put_text(object, "repeat",
		 limit->repeat ? limit_repeat_names[limit->repeat] : NULL);
	put_number(object, "share", limit->share ? limit->share : UNLIMITED);
	put_flag(object, "in_force", limit_is_in_force(limit, time(NULL)));
}

/* One that repeats is shown by its present or next window. */
static limit_t as_shown(const view_t *view, const limit_t *stored)
{
	limit_t window;

	limit_next_window(stored, view->now, &window);
	return window;
}

static void print_list(const command_t *command, const view_t *view,
		       int staying)
{
	const char *opening = !command->clear	 ? ""
			      : command->dry_run ? "Would clear "
						 : "Cleared ";

	if (!view->stored_count && !staying)
		puts(view->limits_hidden
			     ? "The limits are private: PrivateData hides reservations from you."
		     : command->clear ? "It has no limit."
				      : "No layer has a limit.");
	FOR_EACH (const limit_t, stored, view->stored, view->stored_count) {
		limit_t limit = as_shown(view, stored);

		print_limit(view, opening, &limit);
	}
	if (staying)
		printf("Limits that repeat or have a name stay, and it has %d; clear them by name, or with --all.\n",
		       staying);
}

void limit_report_list(const command_t *command, const view_t *view,
		       int staying)
{
	json_object *report, *list;

	if (!command->json) {
		print_list(command, view, staying);
		return;
	}
	list = put_list(report = report_create(), "limits");
	put_flag(report, "private", view->limits_hidden);
	FOR_EACH (const limit_t, stored, view->stored, view->stored_count) {
		json_object *object = append_object(list);
		limit_t limit = as_shown(view, stored);

		put_one(object, &limit);
		put_text(object, "reservation", stored->reservation);
	}
	report_print(report);
}

/* With its other components. */
static holder_t victim_in(const view_t *view, const shed_victim_t *victim)
{
	const layer_use_t *usage = &view->layers[victim->layer];
	static const job_t unseen = { .name = "?", .user = "?" };
	holder_t whole = { &unseen };

	for (int i = 0; i < usage->holder_count; i++) {
		if (usage->holders[i].job->leader != victim->id)
			continue;
		whole.amount += usage->holders[i].amount;
		if (whole.job == &unseen ||
		    usage->holders[i].job->id == victim->id)
			whole.job = usage->holders[i].job;
	}
	return whole;
}

static void print_victims(const command_t *command, const view_t *view,
			  const limit_t *limit, const shed_victim_t *victims,
			  int count)
{
	int64_t over = view->layers[limit->layer].used -
		       view->layers[limit->layer].stray -
		       limit_capacity(view->model, limit);

	if (over > 0)
		printf("%s %s more than that leaves.%s\n",
		       shares_sum(view).jobs ? "At their minimum, jobs hold"
					     : "Jobs now hold",
		       amount_text(over, unit_of(view, limit)).text,
		       limit->shed ? ""
				   : " They stay; --shed would stop some.");
	if (limit->shed && !count)
		puts("As things stand, no job is shed.");
	for (int i = 0; i < count; i++) {
		holder_t holder = victim_in(view, &victims[i]);

		printf("%s job %u (%s, %s), which holds %s; it %s be %s\n",
		       command->dry_run ? "Would shed" : "To be shed:",
		       victims[i].id, holder.job->name, holder.job->user,
		       amount_text(holder.amount, unit_of(view, limit)).text,
		       command->dry_run ? "would" : "will",
		       holder.job->may_requeue ? "requeued"
					       : "cancelled for good");
	}
}

static void print_slowed(const command_t *command,
			 const limit_outlook_t *outlook)
{
	FOR_EACH (const slowed_job_t, slowed, outlook->slowed,
		  outlook->slowed_count)
		printf("%s job %u (%s, %s) from %d%% to %d%%\n",
		       command->dry_run ? "Would slow" : "To be slowed:",
		       slowed->job->id, slowed->job->name, slowed->job->user,
		       slowed->job->throttle.share, slowed->share);
}

static void put_slowed(json_object *list, const limit_outlook_t *outlook)
{
	FOR_EACH (const slowed_job_t, slowed, outlook->slowed,
		  outlook->slowed_count) {
		json_object *object = append_object(list);

		put_number(object, "job", slowed->job->id);
		put_text(object, "name", slowed->job->name);
		put_text(object, "user", slowed->job->user);
		put_number(object, "from", slowed->job->throttle.share);
		put_number(object, "share", slowed->share);
	}
}

void limit_report_new(const command_t *command, view_t *view,
		      const limit_t *limit, time_t now)
{
	limit_outlook_t outlook = limit_outlook(view, limit, now);
	const shed_victim_t *victims = outlook.victims;
	int count = outlook.victim_count;
	json_object *report, *list;

	if (!command->json) {
		print_limit(view,
			    command->dry_run ? "Would limit " : "Limited ",
			    limit);
		print_slowed(command, &outlook);
		print_victims(command, view, limit, victims, count);
		return;
	}
	put_one(put_object(report = report_create(), "limit"), limit);
	put_flag(report, "dry_run", command->dry_run);
	put_slowed(put_list(report, "slowed"), &outlook);
	list = put_list(report, "victims");
	for (int i = 0; i < count; i++) {
		holder_t holder = victim_in(view, &victims[i]);
		json_object *object = append_object(list);

		put_number(object, "job", victims[i].id);
		put_text(object, "name", holder.job->name);
		put_text(object, "user", holder.job->user);
		put_number(object, "amount", holder.amount);
		put_text(object, "outcome",
			 holder.job->may_requeue ? "requeued" : "cancelled");
	}
	report_print(report);
}
