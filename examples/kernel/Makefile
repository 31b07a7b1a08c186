# make; for a GPU too: make GPUCC=nvcc, or make GPUCC="hipcc -DPK_GPU_HIP --offload-arch=gfx90a"
FLAGS := -O2 $(shell pkg-config --cflags polykern)
include out/files.mk
run: $(patsubst %.c,out/%,$(filter %demo.c,$(PK_GENERATED)))
	for demo in $^; do $$demo || exit; done
out/files.mk: $(wildcard z*)
	pk-generate --namespace my $^ -o out --manifest $@
.SECONDEXPANSION:
out/%demo: out/%demo.o out/%squares_cpu.o $$(if $(GPUCC),$$(subst .cu,.o,$$(wildcard out/$$*squares_gpu.cu)))
	$(or $(GPUCC),$(CC)) $^ $(shell pkg-config --libs polykern) -o $@
%.o: %.c out/files.mk; $(CC) $(FLAGS) -c $< -o $@
%.o: %.cu out/files.mk; $(GPUCC) $(FLAGS) -c $< -o $@
