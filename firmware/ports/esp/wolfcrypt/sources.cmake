# In wolfSSL's wolfcrypt/src. The image and tools/xtensa both compile them.
set(WOLFCRYPT_FILES ed25519.c fe_operations.c ge_operations.c hash.c hmac.c memory.c sha256.c
                    sha512.c wc_port.c)
