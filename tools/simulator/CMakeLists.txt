add_executable(ballotmesh-simulator
  main.c run.c scenario.c
  world/agenda.c world/board.c world/computer.c world/fiber.c world/firmware.c world/line.c
  world/link_tags.c world/radio.c world/signatures.c world/sniffer.c world/storage.c world/world.c
  faults/intruder.c faults/mishaps.c faults/outages.c faults/storm.c faults/topology.c
  transport/ledger.c transport/transport.c
  election/ballot_box.c election/counting.c election/election.c election/elgamal.c
  election/key_ceremony.c election/question.c election/sabotage.c election/temptations.c
  election/watch.c)
target_include_directories(ballotmesh-simulator PRIVATE . ${PROJECT_SOURCE_DIR})
target_link_libraries(ballotmesh-simulator PRIVATE guardian_toy libcrypto)
target_link_options(ballotmesh-simulator PRIVATE
  LINKER:--wrap=bm_sign,--wrap=bm_signature_holds
  LINKER:--wrap=wc_HmacSetKey,--wrap=wc_HmacUpdate,--wrap=wc_HmacFinal)
install(TARGETS ballotmesh-simulator RUNTIME DESTINATION ${NATIVE_DESTINATION})

if(BALLOTMESH_TESTS)
  add_test(NAME simulator COMMAND ballotmesh-simulator check)
endif()
