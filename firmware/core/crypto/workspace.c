#include "workspace.h"

size_t bm_element_size(const bm_crypto *crypto) {
    return crypto->suite->element_size;
}
