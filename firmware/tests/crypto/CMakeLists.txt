add_c_test(crypto_statements SOURCES test_statements.c fixture.c LIBRARIES guardian_crypto_toy)
