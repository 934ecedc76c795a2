add_library(mesh_test_network STATIC network.c)
target_link_libraries(mesh_test_network PUBLIC mesh cmocka)

foreach(topic bridge formats relearning repeats routing strangers)
  add_c_test(test_mesh_${topic} SOURCES test_${topic}.c LIBRARIES mesh_test_network)
endforeach()
