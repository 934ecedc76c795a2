#include "radio.h"

#include <stdatomic.h>
#include <string.h>

#include "esp_bridge.h"
#include "esp_check.h"
#include "esp_event.h"
#include "esp_mesh_lite.h"
#include "esp_netif.h"
#include "esp_wifi.h"
#include "lwip/sockets.h"

#define TAG "radio"

/* mesh-lite has 6363 to 6366. */
#define UDP_PORT 6370
/* iot_bridge answers a shorter password with an open network. */
#define SHORTEST_PASSWORD 8
#define ROOT_LEVEL 1

static int udp = -1;
/* Written by the event task. */
static _Atomic mesh_neighbour parent;

static void on_address(void *unused, esp_event_base_t base, int32_t event, void *data) {
    (void)unused;
    bool connected = base == IP_EVENT && event == IP_EVENT_STA_GOT_IP;
    atomic_store(&parent, connected ? ((const ip_event_got_ip_t *)data)->ip_info.gw.addr : 0);
}

static esp_err_t follow_parent(void) {
    ESP_RETURN_ON_ERROR(esp_event_handler_register(IP_EVENT, IP_EVENT_STA_GOT_IP, on_address, NULL),
                        TAG, "got address");
    ESP_RETURN_ON_ERROR(
        esp_event_handler_register(IP_EVENT, IP_EVENT_STA_LOST_IP, on_address, NULL), TAG,
        "lost address");
    return esp_event_handler_register(WIFI_EVENT, WIFI_EVENT_STA_DISCONNECTED, on_address, NULL);
}

/* iot_bridge adds the end of the MAC address to the name in `access_point`. */
static esp_err_t start_wifi(wifi_config_t *access_point, const bm_radio_settings *settings) {
    memcpy(access_point->ap.ssid, settings->ssid, sizeof settings->ssid);
    memcpy(access_point->ap.password, settings->password, sizeof settings->password);
    access_point->ap.channel = settings->channel;
    wifi_config_t no_router = {0};

    esp_bridge_create_all_netif();
    ESP_RETURN_ON_ERROR(esp_bridge_wifi_set_config(WIFI_IF_AP, access_point), TAG, "access point");
    ESP_RETURN_ON_ERROR(esp_bridge_wifi_set_config(WIFI_IF_STA, &no_router), TAG, "station");
    return esp_wifi_set_ps(WIFI_PS_NONE);
}

static esp_err_t start_tree(const wifi_ap_config_t *access_point,
                            const bm_radio_settings *settings) {
    /* mesh-lite's header asks that the key outlive the call. */
    static uint8_t key[sizeof settings->management_key];
    memcpy(key, settings->management_key, sizeof key);
    ESP_RETURN_ON_ERROR(esp_mesh_lite_aes_set_key(key, 8 * sizeof key), TAG, "key");

    /* After a warm restart it would return to the parent that it had, even in another mesh. */
    esp_mesh_lite_erase_rtc_store();

    esp_mesh_lite_config_t config = ESP_MESH_LITE_DEFAULT_INIT();
    config.mesh_id = settings->mesh_id;
    config.softap_ssid = (const char *)access_point->ssid;
    config.softap_password = (const char *)access_point->password;
    config.join_mesh_ignore_router_status = true;
    config.join_mesh_without_configured_wifi = !settings->is_root;
    esp_mesh_lite_init(&config);

    ESP_RETURN_ON_ERROR(esp_mesh_lite_set_softap_info(config.softap_ssid, config.softap_password),
                        TAG, "name");
    ESP_RETURN_ON_ERROR(settings->is_root ? esp_mesh_lite_set_allowed_level(ROOT_LEVEL)
                                          : esp_mesh_lite_set_disallowed_level(ROOT_LEVEL),
                        TAG, "level");
    esp_mesh_lite_start();
    return ESP_OK;
}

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

static esp_err_t start_all(const bm_radio_settings *settings) {
    static wifi_config_t access_point;
    ESP_RETURN_ON_ERROR(esp_netif_init(), TAG, "network");
    ESP_RETURN_ON_ERROR(esp_event_loop_create_default(), TAG, "events");
    ESP_RETURN_ON_ERROR(follow_parent(), TAG, "parent");
    ESP_RETURN_ON_ERROR(start_wifi(&access_point, settings), TAG, "Wi-Fi");
    ESP_RETURN_ON_ERROR(open_socket(), TAG, "socket");
    return start_tree(&access_point.ap, settings);
}

esp_err_t radio_start(const bm_radio_settings *settings) {
    if (strnlen(settings->password, sizeof settings->password) < SHORTEST_PASSWORD) {
        return ESP_ERR_INVALID_ARG;
    }
    esp_err_t error = start_all(settings);
    if (error != ESP_OK) {
        /* The access point is open until it has taken its settings. */
        esp_wifi_stop();
    }
    return error;
}

mesh_neighbour radio_parent(void *context) {
    (void)context;
    return atomic_load(&parent);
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
