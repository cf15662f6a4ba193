# SPDX-License-Identifier: GPL-2.0-or-later
# STRATA_FLAGS: warnings, binding and sanitizers, for Strata's own code.

AC_DEFUN([STRATA_FLAGS], [
  WARN_CFLAGS="-Wall -Wextra -Wshadow -Wformat=2 -Wno-format-nonliteral -Wundef"
  WARN_CFLAGS="$WARN_CFLAGS -Wstrict-prototypes -Wno-missing-field-initializers"
  AC_ARG_ENABLE([werror],
    [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
  AS_IF([test "$enable_werror" = yes], [WARN_CFLAGS="$WARN_CFLAGS -Werror"])
  AC_SUBST([WARN_CFLAGS])

  dnl Clients load the plugins too, and lack most of the controller's functions.
  dnl This comes last, since some distributions' flags have -z now.
  LDFLAGS="$LDFLAGS -Wl,-z,lazy"

  AC_ARG_ENABLE([sanitizers],
    [AS_HELP_STRING([--enable-sanitizers],
      [build with AddressSanitizer and UndefinedBehaviorSanitizer])])
  AS_IF([test "$enable_sanitizers" = yes],
    [SANITIZE_CFLAGS="-fsanitize=address,undefined -fno-sanitize-recover=all -DSTRATA_SANITIZE"])
  AC_SUBST([SANITIZE_CFLAGS])
])
