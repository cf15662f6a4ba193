/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The model's invariants, for tests and the controller's debug switch. */
#ifndef STRATA_MODEL_CHECK_H
#define STRATA_MODEL_CHECK_H

#include "model/model.h"

/*
 * Returns NULL, or the first that is broken as static text. Changes nothing.
 * A topology whose index is out of date is checked without it.
 */
const char *model_check(const model_t *model);

#endif
