/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * SVG: charts of the nodes in use, of what they drew and of each resource, over
 * time.
 */
#include "cli/simulate/simulate.h"

#define LEFT 90
#define PLOT_WIDTH (SVG_WIDTH - LEFT - 30)
#define PLOT_HEIGHT 150
#define CHART_HEIGHT (PLOT_HEIGHT + 70)
#define LEGEND_LINE 16
#define MOST_TICKS 12
#define HOUR ((time_t) 3600)

typedef struct {
	const runs_t *runs;
	time_t span; /* the longest run's */
	int top;
	double most; /* the value at the top */
} chart_t;

static const char *colour_of(int run)
{
	static const char *const colours[] = {
		"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"
	};

	return colours[run % COUNT_OF(colours)];
}

static double x_of(const chart_t *chart, double seconds)
{
	return LEFT + PLOT_WIDTH * seconds / (double) chart->span;
}

static double y_of(const chart_t *chart, double value)
{
	return chart->top + PLOT_HEIGHT * (1 - value / chart->most);
}

static void draw_time_axis(const chart_t *chart)
{
	static const int hours[] = { 1, 3, 6, 12, 24 };
	time_t tick = HOUR;

	for (int i = 1; chart->span > MOST_TICKS * tick; i++)
		tick = i < COUNT_OF(hours) ? hours[i] * HOUR : 2 * tick;
	for (time_t at = 0; at <= chart->span; at += tick)
		printf("<text x='%.1f' y='%d' text-anchor='middle'>%d %s</text>\n",
		       x_of(chart, (double) at), chart->top + PLOT_HEIGHT + 15,
		       (int) (at / (tick < 24 * HOUR ? HOUR : 24 * HOUR)),
		       tick < 24 * HOUR ? "h" : "d");
}

/* With three figures, and k, M or G. */
static void print_amount(double amount, const char *unit)
{
	static const char *const prefixes[] = { "", "k", "M", "G" };
	int power = 0;

	for (; amount >= 999.5 && power + 1 < COUNT_OF(prefixes); power++)
		amount /= 1000;
	printf("%.3g %s", amount, prefixes[power]);
	svg_write_text(stdout, unit ? unit : "", LONGEST_UNIT);
}

static void draw_frame(const chart_t *chart, const char *title, double scale,
		       const char *unit)
{
	printf("<text x='%d' y='%d' font-size='15'>", LEFT, chart->top - 9);
	svg_write_text(stdout, title, 110);
	printf("</text><rect x='%d' y='%d' width='%d' height='%d' fill='#eef1f4'/>\n",
	       LEFT, chart->top, PLOT_WIDTH, PLOT_HEIGHT);
	for (int half = 0; half <= 2; half++) {
		printf("<text x='%d' y='%.1f' text-anchor='end'>", LEFT - 6,
		       y_of(chart, chart->most * half / 2) + 4);
		print_amount(scale * chart->most * half / 2, unit);
		puts("</text>");
	}
	draw_time_axis(chart);
}

static void draw_curve(const chart_t *chart, int run, const double *curve,
		       bool is_cap)
{
	double each = (double) chart->runs->at[run].result->span / POINTS;

	printf("<polyline fill='none' stroke='%s' stroke-width='1.3' %spoints='",
	       colour_of(run), is_cap ? "stroke-dasharray='6 4' " : "");
	for (int i = 0; i < POINTS; i++)
		printf("%.1f,%.1f ", x_of(chart, (i + 0.5) * each),
		       y_of(chart, curve[i]));
	puts("'/>");
}

static const resource_result_t *resource_in(const replayed_t *run,
					    const char *name)
{
	int id = names_find(&run->scenario.model->resource_names, name);

	return id == NONE ? NULL : &run->result->resources[id];
}

static void draw_resource(chart_t *chart, const char *name)
{
	const runs_t *runs = chart->runs;
	const char *unit = NULL;

	chart->most = 1;
	FOR_EACH (const replayed_t, run, runs->at, runs->count) {
		const resource_result_t *own = resource_in(run, name);

		if (!own)
			continue;
		chart->most =
			MAX(chart->most,
			    (double) MAX(own->peak, own->capacity % UNLIMITED));
		unit = run->scenario.model
			       ->resources[own - run->result->resources]
			       .unit;
	}
	draw_frame(
		chart,
		arena_printf(
			runs->arena,
			"Jobs' prices of %s; a dashed line is the count less base and idle",
			plain(runs->arena, name)),
		1, unit);
	for (int i = 0; i < runs->count; i++) {
		const resource_result_t *own = resource_in(&runs->at[i], name);

		if (own && own->capacity != UNLIMITED)
			printf("<path d='M%d %.1fh%d' stroke='%s' stroke-dasharray='6 4'/>\n",
			       LEFT, y_of(chart, (double) own->capacity),
			       PLOT_WIDTH, colour_of(i));
		if (own)
			draw_curve(chart, i, own->curve, false);
	}
}

static void shade_limits(const chart_t *chart, const result_t *result)
{
	double each = (double) result->span / POINTS;

	for (int i = 0; i < POINTS; i++) {
		if (result->draw.is_limited[i])
			printf("<rect x='%.1f' y='%d' width='%.1f' height='%d' fill='#dfd9c8' shape-rendering='crispEdges'/>\n",
			       x_of(chart, i * each), chart->top,
			       x_of(chart, each) - LEFT, PLOT_HEIGHT);
	}
}

static void draw_measured(chart_t *chart)
{
	const runs_t *runs = chart->runs;

	chart->most = 1;
	FOR_EACH (const replayed_t, run, runs->at, runs->count)
		chart->most =
			MAX(chart->most,
			    (double) MAX(run->result->draw.peak,
					 run->result->draw.count % UNLIMITED));
	draw_frame(
		chart,
		"Measured draw, with base and idle; a dashed line is the cap, and shade is a limit",
		1, "W");
	FOR_EACH (const replayed_t, run, runs->at, runs->count)
		shade_limits(chart, run->result);
	for (int i = 0; i < runs->count; i++) {
		const draw_result_t *draw = &runs->at[i].result->draw;

		if (draw->count != UNLIMITED)
			draw_curve(chart, i, draw->cap, true);
		if (run_has_draw(&runs->at[i]))
			draw_curve(chart, i, draw->curve, false);
	}
}

static void draw_legend(const runs_t *runs)
{
	for (int i = 0; i < runs->count; i++) {
		printf("<text x='%d' y='%d' fill='%s' font-weight='bold'>",
		       LEFT, LEGEND_LINE * (i + 1) + 4, colour_of(i));
		svg_write_text(stdout, runs->at[i].scenario.name, 60);
		printf(": utilisation %.1f%%, mean wait %.0f minutes</text>\n",
		       100 * runs->at[i].result->utilisation,
		       runs->at[i].result->waits.mean / 60);
	}
}

void runs_print_svg(const runs_t *runs)
{
	chart_t chart = { runs, 1, LEGEND_LINE * runs->count + 44, 1 };
	names_t resources = { .arena = runs->arena };
	bool has_draw = false;

	for (int i = 0; i < runs->count; i++) {
		const model_t *model = runs->at[i].scenario.model;

		has_draw |= run_has_draw(&runs->at[i]) ||
			    runs->at[i].scenario.limit_count;
		chart.span = MAX(chart.span, runs->at[i].result->span);
		for (int id = 0; id < model->resource_count; id++)
			names_add(&resources, model->resources[id].name);
	}
	svg_begin(chart.top + CHART_HEIGHT * (resources.count + has_draw) +
		  PLOT_HEIGHT + 30);
	draw_legend(runs);
	draw_frame(&chart, "Nodes in use", 100, "%");
	for (int i = 0; i < runs->count; i++)
		draw_curve(&chart, i, runs->at[i].result->curve, false);
	if (has_draw) {
		chart.top += CHART_HEIGHT;
		draw_measured(&chart);
	}
	for (int i = 0; i < resources.count; i++) {
		chart.top += CHART_HEIGHT;
		draw_resource(&chart, resources.at[i]);
	}
	puts("</svg>");
}
