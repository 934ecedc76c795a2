/* Each holds a kernel's field against OpenSSL's numbers. Call it only if that kernel is usable. */
#ifndef FIELD_CHECKS_H
#define FIELD_CHECKS_H

void check_field_avx2(void);
void check_field_ifma(void);

#endif
