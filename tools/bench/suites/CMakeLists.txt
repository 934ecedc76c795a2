add_library(paper_procedure SHARED EXCLUDE_FROM_ALL paper.c)
target_link_libraries(paper_procedure PRIVATE libcrypto)
