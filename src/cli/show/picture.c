/* SPDX-License-Identifier: GPL-2.0-or-later */
/* SVG: a row with others inside is a wide bar, and those are tiles below it. */
#include "cli/show/show.h"

#define MARGIN 16
#define GAP 4
#define INDENT 14
#define DEEPEST_INDENT 20
#define HEADING 34
#define BAR_HEIGHT 22
#define TILE_HEIGHT 36
#define LINE_HEIGHT 14
#define NARROWEST_TILE 106
#define LETTER 7 /* the width of one, at most */

typedef struct {
	const view_t *view;
	FILE *out;
	int y;
} canvas_t;

static const char *colour_of(double fullness)
{
	if (fullness > 1)
		return "#f08a80";
	return fullness >= 0.9 ? "#f7c873" : "#9fd0ee";
}

static void draw_box(canvas_t *canvas, const outline_row_t *row, int x,
		     int width, int height)
{
	const char *figures = row_figures(canvas->view->arena, row);
	const char *gross = row_gross_figures(canvas->view->arena, row);
	bool is_tile = !row->has_children;
	double fullness = row_fullness(row);
	FILE *out = canvas->out;
	int y = canvas->y;

	fputs("<g><title>", out);
	svg_write_text(out, row->name, INT_MAX);
	fputs(": ", out);
	svg_write_text(out, view_hosts(canvas->view, &row->nodes), 200);
	fprintf(out,
		"</title><rect x='%d' y='%d' width='%d' height='%d' fill='%s'/>",
		x, y, width, height, is_tile ? "#eef1f4" : "#dde3e9");
	if (fullness > 0)
		fprintf(out,
			"<rect x='%d' y='%d' width='%d' height='%d' fill='%s'/>",
			x, y, (int) (MIN(fullness, 1) * width), height,
			colour_of(fullness));
	fprintf(out, "<text x='%d' y='%d' font-weight='bold'>", x + GAP,
		y + 15);
	svg_write_text(out, row->name,
		       (is_tile ? width - GAP : width / 2) / LETTER);
	if (*gross)
		fprintf(out, "</text><text x='%d' y='%d' text-anchor='end'>%s",
			x + width - GAP, y + height - 7, gross);
	fprintf(out,
		"</text><text x='%d' y='%d' text-anchor='end'>%s%s</text></g>\n",
		x + width - GAP, y + height - 7 - (*gross ? LINE_HEIGHT : 0),
		figures, fullness > 1 ? " OVER" : "");
}

/* Draws a run of childless rows of one depth; returns their number. */
static int draw_tiles(canvas_t *canvas, const outline_row_t *first, int most,
		      int x)
{
	int count = 0, width = SVG_WIDTH - MARGIN - x + GAP,
	    longest = NARROWEST_TILE, height = TILE_HEIGHT, columns;

	for (; count < most && !first[count].has_children &&
	       first[count].depth == first->depth &&
	       first[count].is_block == first->is_block;
	     count++) {
		size_t figures =
			strlen(row_figures(canvas->view->arena, &first[count]));
		size_t gross = strlen(
			row_gross_figures(canvas->view->arena, &first[count]));

		longest = MAX(longest, LETTER * (int) MAX(figures, gross));
		height = gross ? TILE_HEIGHT + LINE_HEIGHT : height;
	}
	columns = MAX(MIN(count, width / (longest + GAP)), 1);
	for (int i = 0; i < count; i++) {
		draw_box(canvas, &first[i], x + i % columns * width / columns,
			 width / columns - GAP, height);
		if (i % columns == columns - 1 || i == count - 1)
			canvas->y += height + GAP;
	}
	return count;
}

static void draw_section(canvas_t *canvas, const section_t *section)
{
	canvas->y += HEADING;
	fprintf(canvas->out, "<text x='%d' y='%d' font-size='15'>", MARGIN,
		canvas->y - 9);
	svg_write_text(canvas->out, section->name, 64);
	fprintf(canvas->out, " (%s", section->kind);
	svg_write_text(
		canvas->out,
		section->resource
			? section_meter_remark(canvas->view->arena, section)
			: section_topology_remark(canvas->view->arena, section),
		100);
	fputs(")</text>\n", canvas->out);
	for (int i = 0; i < section->count;) {
		const outline_row_t *row = &section->rows[i];
		int x = MARGIN + INDENT * MIN(row->depth, DEEPEST_INDENT);
		int height = BAR_HEIGHT +
			     (*row_gross_figures(canvas->view->arena, row)
				      ? LINE_HEIGHT
				      : 0);

		if (!row->has_children) {
			i += draw_tiles(canvas, row, section->count - i, x);
			continue;
		}
		draw_box(canvas, row, x, SVG_WIDTH - MARGIN - x, height);
		canvas->y += height + GAP;
		i++;
	}
}

void outline_print_svg(const view_t *view, const outline_t *outline)
{
	char *body = NULL;
	size_t size;
	canvas_t canvas = { view, open_memstream(&body, &size) };

	if (!canvas.out)
		abort();
	for (int i = 0; i < outline->count; i++)
		draw_section(&canvas, &outline->sections[i]);
	fclose(canvas.out);
	svg_begin(canvas.y + MARGIN);
	printf("%s</svg>\n", body);
	free(body);
}
