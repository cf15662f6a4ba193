# SPDX-License-Identifier: GPL-2.0-or-later
# STRATA_SLURM: finds Slurm's source, build and install folders and its version.

AC_DEFUN([_STRATA_SLURM_FOLDER], [
  AC_ARG_WITH([slurm-$1], [AS_HELP_STRING([--with-slurm-$1=DIR], [$4])],
    [$2=$withval], [$2=$3])
  AS_CASE([$$2], [""|yes|no],
    [AC_MSG_ERROR([--with-slurm-$1=DIR is needed: $4])])
  AS_IF([test -d "$$2"], [$2=`cd "$$2" && pwd`],
    [AC_MSG_ERROR([--with-slurm-$1: $$2 is not a folder])])
  AC_SUBST([$2])
])

AC_DEFUN([_STRATA_SLURM_FILE], [
  AS_IF([test -f "$1"], [], [AC_MSG_ERROR([$1 is missing; $2])])
])

AC_DEFUN([STRATA_SLURM], [
  _STRATA_SLURM_FOLDER([source], [SLURM_SOURCE], [], [Slurm's source tree])
  _STRATA_SLURM_FOLDER([build], [SLURM_BUILD], [$SLURM_SOURCE],
    [where that tree was configured (default: the tree itself)])
  AC_ARG_WITH([slurm-prefix], [AS_HELP_STRING([--with-slurm-prefix=DIR],
    [where that Slurm is installed (default: /usr)])],
    [SLURM_PREFIX=`realpath -ms "$withval"`], [SLURM_PREFIX=/usr])
  AC_SUBST([SLURM_PREFIX])

  _STRATA_SLURM_FILE([$SLURM_SOURCE/src/plugins/topology/common/eval_nodes.c],
    [--with-slurm-source must be the source of Slurm 24.11, 25.05, 25.11 or 26.05])
  AC_MSG_CHECKING([Slurm's version])
  slurm_meta () { sed -n "s/^ *$[]1:@<:@^0-9@:>@*//p" "$SLURM_SOURCE/META"; }
  SLURM_SERIES=`slurm_meta Major`.`slurm_meta Minor`
  SLURM_VERSION=$SLURM_SERIES.`slurm_meta Micro`
  AC_MSG_RESULT([$SLURM_VERSION])
  AS_CASE([$SLURM_SERIES], [24.11|25.05|25.11|26.05], [],
    [AC_MSG_ERROR([Slurm $SLURM_VERSION is not supported; use 24.11, 25.05, 25.11 or 26.05])])
  AC_SUBST([SLURM_VERSION])
  AM_CONDITIONAL([SLURM_2411], [test "$SLURM_SERIES" = 24.11])

  _STRATA_SLURM_FILE([$SLURM_BUILD/config.h],
    [run Slurm's configure, and give its folder as --with-slurm-build])
  AS_IF([grep "SLURM_VERSION_STRING \"$SLURM_VERSION" "$SLURM_BUILD/config.h" >/dev/null],
    [], [AC_MSG_ERROR([$SLURM_BUILD was not configured from Slurm $SLURM_VERSION])])

  AC_ARG_WITH([slurm-plugins], [AS_HELP_STRING([--with-slurm-plugins=DIR],
    [where Slurm's plugins will be, if it is not installed here])])
  AS_IF([test -z "$with_slurm_plugins"], [_STRATA_SLURM_INSTALLED], [
    SLURM_PLUGINS=$with_slurm_plugins
    SLURM_LIBRARY=$SLURM_BUILD/src/api/.libs
    _STRATA_SLURM_FILE([$SLURM_LIBRARY/libslurmfull.so],
      [--with-slurm-plugins needs it, so run make in $SLURM_BUILD/src/api])
  ])
  AC_SUBST([SLURM_PLUGINS])
  AC_SUBST([SLURM_LIBRARY])
])

AC_DEFUN([_STRATA_SLURM_INSTALLED], [
  AC_MSG_CHECKING([for libslurmfull])
  SLURM_PLUGINS=
  for folder in "$SLURM_PREFIX"/lib/slurm "$SLURM_PREFIX"/lib64/slurm \
      "$SLURM_PREFIX"/lib/*/slurm "$SLURM_PREFIX"/lib/*/slurm-wlm; do
    AS_IF([test -z "$SLURM_PLUGINS" && test -f "$folder/libslurmfull.so"],
      [SLURM_PLUGINS=$folder])
  done
  AC_MSG_RESULT([${SLURM_PLUGINS:-no}])
  AS_IF([test -z "$SLURM_PLUGINS"],
    [AC_MSG_ERROR([libslurmfull.so is not under $SLURM_PREFIX; install Slurm, and give its prefix as --with-slurm-prefix])])
  AS_IF([grep -a "$SLURM_VERSION" "$SLURM_PLUGINS/libslurmfull.so" >/dev/null], [],
    [AC_MSG_ERROR([the Slurm in $SLURM_PREFIX is not $SLURM_VERSION, the version of the source])])
  SLURM_LIBRARY=$SLURM_PLUGINS
])
