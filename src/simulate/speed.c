/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "simulate/simulate.h"

/* The mean of Emerald AI's published sweep of GPU power caps. */
static const char sweep[] =
	"0.13:0.21,0.42:0.73,0.57:0.84,0.71:0.91,0.86:0.955";

typedef struct {
	double share;
	double speed;
} curve_point_t;

/* A part of 1, or a percentage. */
static bool read_part(char *text, double *part)
{
	char *mark = text ? strchr(text, '%') : NULL;
	int64_t whole = mark && !mark[1] ? 100 : 1, exact;

	if (whole == 100)
		*mark = '\0';
	if (!text || amount_parse_exact(text_trim(text), NULL, whole, &exact))
		return false;
	*part = (double) exact / EXACT_ONE / (double) whole;
	return exact > 0;
}

static void draw_line(speed_curve_t *curve, curve_point_t from,
		      curve_point_t to)
{
	for (int percent = 1; percent < 100; percent++) {
		double share = percent / 100.0;

		if (share > from.share && share <= to.share)
			curve->speeds[percent] =
				from.speed + (to.speed - from.speed) *
						     (share - from.share) /
						     (to.share - from.share);
	}
}

/* Straight lines join them, from a standstill at 0 to full speed at 1. */
static const char *read_points(char *text, speed_curve_t *curve)
{
	curve_point_t last = { 0 }, next;

	for (char *point; (point = strsep(&text, ","));) {
		char *share = strsep(&point, ":");

		if (!read_part(share, &next.share) ||
		    !read_part(point, &next.speed))
			return "write sweep, linear, or points above 0 such as 40%:70%,60%:85%";
		if (next.share <= last.share)
			return "list the points by rising share";
		draw_line(curve, last, next);
		last = next;
	}
	draw_line(curve, last, (curve_point_t) { 1, 1 });
	curve->speeds[100] = 1;
	return NULL;
}

const char *speed_curve_read(const char *text, speed_curve_t *curve)
{
	const char *fault;
	char *points;

	*curve = (speed_curve_t) { text ? text : "sweep" };
	points = xstrdup(!strcmp(curve->name, "sweep")	  ? sweep
			 : !strcmp(curve->name, "linear") ? "1:1"
							  : text);
	fault = read_points(points, curve);
	xfree(points);
	return fault;
}
