# A libtool library that uses lwgrp. ../run copies it, with examples/hello.c beside it.
AC_INIT([middle], [1])
AM_INIT_AUTOMAKE([foreign])
LT_INIT([disable-static])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
