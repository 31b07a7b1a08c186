# Builds ./cg for every type of the installed library.
FLAGS := -O2 $(shell pkg-config --cflags polykern)
include out/files.mk
cg: main.c $(addprefix out/,$(PK_GENERATED))
	$(CC) $(FLAGS) -I. $^ $(shell pkg-config --libs polykern) -o $@
out/files.mk: zcg.c
	pk-generate $^ -o out --manifest $@
