librunner_a_SOURCES += \
	kernels/cuda/cards.c kernels/cuda/cards.h \
	kernels/cuda/enumerate.c kernels/cuda/enumerate.h \
	kernels/cuda/gpu.h

if HAVE_CUDA
librunner_a_SOURCES += \
	kernels/cuda/built_for.cu kernels/cuda/built_for.h \
	kernels/cuda/bulk_copy.cuh \
	kernels/cuda/hold.cu kernels/cuda/hold.h \
	kernels/cuda/discover.c kernels/cuda/discover.h \
	kernels/cuda/gpu.c \
	kernels/cuda/support.c kernels/cuda/support.cuh kernels/cuda/support.h \
	kernels/cuda/tensor_map.h
else
librunner_a_SOURCES += kernels/cuda/gpu_absent.c
endif

if HAVE_CHECK
check_PROGRAMS += tests/unit/discovery
TESTS += tests/unit/discovery
tests_unit_discovery_LDADD = $(RUNNER_UNIT_LIBS)
endif
