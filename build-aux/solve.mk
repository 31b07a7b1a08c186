## pk-solve, which is written in z precision like the library; a part of Makefile.am.

solve_templates = tools/solve
bin_PROGRAMS += pk-solve
man1_MANS += docs/man/pk-solve.1
pk_solve_SOURCES =
pk_solve_LDADD = $(solve_objects) libpolykern.la
EXTRA_DIST += tools
