lib_LTLIBRARIES = libmiddle.la
libmiddle_la_SOURCES = hello.c
libmiddle_la_CPPFLAGS = -Dmain=hello
