#include "usb.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

#define LINK_NAME "usb"

bool host_usb_plug(host_usb *usb, int folder) {
    usb->folder = folder;
    usb->queued = 0;
    usb->board_end = posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK);
    char path[64];
    if (usb->board_end < 0 || grantpt(usb->board_end) != 0 || unlockpt(usb->board_end) != 0 ||
        ptsname_r(usb->board_end, path, sizeof path) != 0) {
        return false;
    }
    /* Stays open, or the board's end would report a hang-up whenever no program has the port. */
    int computer_end = open(path, O_RDWR | O_NOCTTY);
    struct termios settings;
    if (computer_end < 0 || tcgetattr(computer_end, &settings) != 0) {
        return false;
    }
    cfmakeraw(&settings);
    host_usb_unplug(usb);
    return tcsetattr(computer_end, TCSANOW, &settings) == 0 &&
           symlinkat(path, folder, LINK_NAME) == 0;
}

void host_usb_unplug(const host_usb *usb) {
    unlinkat(usb->folder, LINK_NAME, 0);
}

void host_usb_flush(host_usb *usb) {
    ssize_t written = usb->queued > 0 ? write(usb->board_end, usb->queue, usb->queued) : 0;
    if (written > 0) {
        usb->queued -= (size_t)written;
        memmove(usb->queue, usb->queue + written, usb->queued);
    }
}

bool host_usb_write(host_usb *usb, const uint8_t *bytes, size_t size) {
    bool fits = size <= sizeof usb->queue - usb->queued;
    if (fits) {
        memcpy(usb->queue + usb->queued, bytes, size);
        usb->queued += size;
    }
    host_usb_flush(usb);
    return fits;
}

size_t host_usb_read(const host_usb *usb, uint8_t *out, size_t capacity) {
    ssize_t size = read(usb->board_end, out, capacity);
    return size > 0 ? (size_t)size : 0;
}
