require_library(libcrypto openssl/bn.h crypto libssl-dev)

add_library(ballotmesh_powers SHARED power_product.c power_table.c residues.c)
target_include_directories(ballotmesh_powers PUBLIC .)
target_link_libraries(ballotmesh_powers PUBLIC libcrypto)
install(TARGETS ballotmesh_powers LIBRARY DESTINATION ${NATIVE_DESTINATION})

add_c_test(test_powers SOURCES tests/test_powers.c LIBRARIES ballotmesh_powers)

add_library(ballotmesh_curve SHARED curve.c)
target_include_directories(ballotmesh_curve PUBLIC .)
target_link_libraries(ballotmesh_curve PUBLIC libcrypto)
install(TARGETS ballotmesh_curve LIBRARY DESTINATION ${NATIVE_DESTINATION})

add_c_test(test_curve SOURCES tests/test_curve.c LIBRARIES ballotmesh_curve)
