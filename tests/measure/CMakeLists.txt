add_library(wavefold-figures STATIC Figures.cpp)
target_link_libraries(wavefold-figures PUBLIC wavefold-compile)

add_executable(wavefold-measure WavefoldMeasure.cpp)
target_link_libraries(wavefold-measure PRIVATE wavefold-figures)
add_dependencies(wavefold-measure wavefold-config)
