/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "price/price.h"

#define SEPARATORS ",;|"

bool license_string_next(char **text, license_item_t *item)
{
	char *start, *at, *close, *end;

	if (!*text || !*(start = *text + strspn(*text, SEPARATORS " \t")))
		return false;
	at = start + strcspn(start, SEPARATORS ":=(");
	close = *at == '(' ? strchr(at, ')') : NULL;
	*item = (license_item_t) { 0 };
	if (close && (!close[1] || strchr(SEPARATORS ":=", close[1]))) {
		item->nodes = at + 1;
		*at = *close = '\0';
		at = close + 1;
	}
	end = at + strcspn(at, SEPARATORS);
	*text = *end ? end + 1 : end;
	*end = '\0';
	if (*at == ':' || *at == '=') {
		*at = '\0';
		item->value = text_trim(at + 1);
	}
	item->name = text_trim(start);
	return true;
}

int license_string_find(const char *text, const names_t *names)
{
	char *copy = names->count ? xstrdup(text) : NULL, *rest = copy;
	int id = NONE;
	license_item_t item;

	while (id == NONE && license_string_next(&rest, &item))
		id = names_find(names, item.name);
	xfree(copy);
	return id;
}

int license_string_layer(const model_t *model, const char *name)
{
	const char *slash = strchr(name, LAYER_SEPARATOR);
	char *resource = slash ? xstrndup(name, slash - name) : NULL;
	int id = resource ? names_find(&model->resource_names, resource) : NONE;

	xfree(resource);
	return id == NONE ? NONE : model_layer(model, id, slash + 1);
}

int license_string_total_of(const model_t *model, const char *name)
{
	size_t length = strlen(name), ending = strlen(TOTAL_ENDING);
	char *resource =
		length > ending && !strcmp(name + length - ending, TOTAL_ENDING)
			? xstrndup(name, length - ending)
			: NULL;
	int id = resource ? names_find(&model->resource_names, resource) : NONE;

	xfree(resource);
	return id;
}
