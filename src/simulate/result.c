/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "simulate/simulate.h"

size_t result_size(const model_t *model)
{
	return sizeof(result_t) +
	       model->resource_count * sizeof(resource_result_t);
}

void result_fail(result_t *result, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	if (!*result->fault)
		vsnprintf(result->fault, sizeof(result->fault), format,
			  arguments);
	va_end(arguments);
}

int size_class_least(int class)
{
	return class ? 1 << (2 * class - 1) : 1;
}
