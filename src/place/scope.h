/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The search within one scope: the leaves under a switch, or the base blocks of
 * one block. It pins the nodes that a solution must have: required ones, and,
 * where the tightest misses every MODE_1 layer with room, one in such a layer.
 */
#ifndef STRATA_PLACE_SCOPE_H
#define STRATA_PLACE_SCOPE_H

#include "place/search.h"

/* Improves search->best from the scope, if it can. */
void search_scope(search_t *search);

#endif
