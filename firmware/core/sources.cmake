# The guardian's sources, for the host, ESP-IDF and emulator builds alike.
set(GUARDIAN_SOURCES
    ceremony.c charter.c consent.c count.c dispatch.c drill.c enrolment.c entries.c envelope.c
    gossip.c journal.c key_store.c node.c outbox.c rehearsal.c request.c rounds.c status.c)
list(TRANSFORM GUARDIAN_SOURCES PREPEND ${CMAKE_CURRENT_LIST_DIR}/)
