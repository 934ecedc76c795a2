/* A fixed tree on the emulator's Ethernet. The last byte of the MAC address in a chip's fuses is
 * its number, and the byte before that is its parent's. Chip n has the address 10.0.0.n. */
#include "tree.h"

#include "esp_check.h"
#include "esp_eth.h"
#include "esp_mac.h"
#include "esp_netif.h"

#define TAG "tree"

static mesh_neighbour parent;

static uint32_t address_of(uint8_t number) {
    return ESP_IP4TOADDR(10, 0, 0, number);
}

static esp_err_t start_ethernet(uint8_t number) {
    const esp_netif_ip_info_t address = {.ip.addr = address_of(number),
                                         .netmask.addr = ESP_IP4TOADDR(255, 255, 255, 0)};
    const esp_netif_config_t defaults = ESP_NETIF_DEFAULT_ETH();
    esp_netif_t *interface = esp_netif_new(&defaults);
    ESP_RETURN_ON_FALSE(interface != NULL, ESP_ERR_NO_MEM, TAG, "interface");
    ESP_RETURN_ON_ERROR(esp_netif_dhcpc_stop(interface), TAG, "DHCP");
    ESP_RETURN_ON_ERROR(esp_netif_set_ip_info(interface, &address), TAG, "address");

    const eth_mac_config_t mac = ETH_MAC_DEFAULT_CONFIG();
    eth_phy_config_t phy = ETH_PHY_DEFAULT_CONFIG();
    phy.reset_gpio_num = -1;
    phy.autonego_timeout_ms = 100;
    const esp_eth_config_t parts =
        ETH_DEFAULT_CONFIG(esp_eth_mac_new_openeth(&mac), esp_eth_phy_new_dp83848(&phy));
    esp_eth_handle_t driver = NULL;
    ESP_RETURN_ON_ERROR(esp_eth_driver_install(&parts, &driver), TAG, "driver");
    ESP_RETURN_ON_ERROR(esp_netif_attach(interface, esp_eth_new_netif_glue(driver)), TAG, "glue");
    return esp_eth_start(driver);
}

esp_err_t tree_start(const bm_radio_settings *settings) {
    uint8_t mac[6];
    ESP_RETURN_ON_ERROR(esp_efuse_mac_get_default(mac), TAG, "MAC address");
    ESP_RETURN_ON_ERROR(start_ethernet(mac[5]), TAG, "Ethernet");
    parent = settings->is_root ? 0 : address_of(mac[4]);
    return ESP_OK;
}

mesh_neighbour tree_parent(void) {
    return parent;
}
