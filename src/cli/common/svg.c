/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/common/common.h"

static bool starts_character(char byte)
{
	return (byte & 0xc0) != 0x80;
}

void svg_write_text(FILE *out, const char *text, int most)
{
	int excess = -most;

	for (const char *c = text; *c; c++)
		excess += starts_character(*c);
	if (excess > 0) {
		fputs("&#8230;", out);
		for (excess++; *text && (excess || !starts_character(*text));
		     text++)
			excess -= starts_character(*text);
	}
	for (; *text; text++) {
		if (strchr("<>&\"'", *text))
			fprintf(out, "&#%d;", *text);
		else
			fputc(*text, out);
	}
}

void svg_begin(int height)
{
	printf("<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='monospace' font-size='11' fill='#1b2733'>\n"
	       "<rect width='100%%' height='100%%' fill='white'/>\n",
	       SVG_WIDTH, height);
}
