include(sources.cmake)

add_library(guardian STATIC ${GUARDIAN_SOURCES})
target_include_directories(guardian PUBLIC .)
target_link_libraries(guardian PUBLIC guardian_crypto mesh wire)
