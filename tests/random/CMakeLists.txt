wavefold_sources(sources . idioms)
add_executable(wavefold-random ${sources})
wavefold_compile_by_folder(wavefold-random)
target_link_libraries(wavefold-random PRIVATE wavefold-compile)
target_precompile_headers(wavefold-random PRIVATE Generator.h <llvm/ADT/StringExtras.h>)
# It computes every lane's values on the host, for thousands of kernels.
target_compile_options(wavefold-random PRIVATE -O1)

add_test(NAME random-O3 COMMAND wavefold-random --seed=1 --count=400 --batch=40)
# Every rewrite must be right, also one that a trial would give up.
add_test(NAME random-untried COMMAND wavefold-random --seed=4001 --count=200 --batch=20
  --flag=-fplugin-arg-wavefold-disable=never-dearer)
add_test(NAME random-O0 COMMAND wavefold-random --seed=1001 --count=20 --batch=2 -O0)
add_test(NAME random-infer COMMAND wavefold-random --seed=2001 --count=100 --batch=10
  --flag=-fplugin-arg-wavefold-shapes=infer --flag=-includetests/random/GuessedShapes.h)
list(JOIN WAVEFOLD_FURTHER_ARCHS "," further)
add_test(NAME random-further-gpus COMMAND wavefold-random --seed=3001 --count=160 --batch=20 --gpu=${further})
