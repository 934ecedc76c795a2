#include "radio.h"

#include "esp_check.h"
#include "esp_event.h"
#include "esp_netif.h"
#include "lwip/sockets.h"

#include "tree.h"

#define TAG "radio"

/* mesh-lite has 6363 to 6366. */
#define UDP_PORT 6370

static int udp = -1;

/* Bound to no one address, the socket serves both interfaces and outlives a change of subnet. */
static esp_err_t open_socket(void) {
    const struct sockaddr_in any = {.sin_family = AF_INET, .sin_port = htons(UDP_PORT)};
    int opened = socket(AF_INET, SOCK_DGRAM, IPPROTO_UDP);
    if (opened < 0) {
        return ESP_FAIL;
    }
    if (bind(opened, (const struct sockaddr *)&any, sizeof any) != 0) {
        close(opened);
        return ESP_FAIL;
    }
    udp = opened;
    return ESP_OK;
}

esp_err_t radio_start(const bm_radio_settings *settings) {
    ESP_RETURN_ON_ERROR(esp_netif_init(), TAG, "network");
    ESP_RETURN_ON_ERROR(esp_event_loop_create_default(), TAG, "events");
    ESP_RETURN_ON_ERROR(tree_start(settings), TAG, "tree");
    return open_socket();
}

mesh_neighbour radio_parent(void *context) {
    (void)context;
    return tree_parent();
}

bool radio_send(void *context, mesh_neighbour to, const uint8_t *datagram, size_t size) {
    (void)context;
    const struct sockaddr_in peer = {
        .sin_family = AF_INET, .sin_port = htons(UDP_PORT), .sin_addr.s_addr = to};
    return udp >= 0 && sendto(udp, datagram, size, MSG_DONTWAIT, (const struct sockaddr *)&peer,
                              sizeof peer) == (ssize_t)size;
}

/* lwIP cuts a datagram that is too long, which then fails the mesh's authentication. */
size_t radio_receive(void *context, mesh_neighbour *from, uint8_t *out, size_t capacity) {
    (void)context;
    if (udp < 0) {
        return 0;
    }
    struct sockaddr_in peer = {0};
    socklen_t peer_size = sizeof peer;
    ssize_t size = recvfrom(udp, out, capacity, MSG_DONTWAIT, (struct sockaddr *)&peer, &peer_size);
    if (size <= 0 || peer.sin_addr.s_addr == 0) {
        return 0;
    }
    *from = peer.sin_addr.s_addr;
    return (size_t)size;
}
