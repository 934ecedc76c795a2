/* Fills in the port, and runs the node in one task. */
#include <string.h>

#include "esp_app_desc.h"
#include "esp_flash_encrypt.h"
#include "esp_secure_boot.h"
#include "esp_system.h"
#include "esp_task_wdt.h"
#include "esp_timer.h"
#include "freertos/FreeRTOS.h"
#include "freertos/task.h"
#include "nvs.h"
#include "sdkconfig.h"

#include "big_number_unit.h"
#include "controls.h"
#include "entropy.h"
#include "flash_store.h"
#include "journal_partition.h"
#include "key_partitions.h"
#include "mesh_station.h"
#include "node/node.h"
#include "node/node_state.h"
#include "pins.h"
#include "radio.h"
#include "serial_line.h"

/* Emulated elections use under half of this; see docs/firmware.md. */
#define STACK_SIZE (20 * 1024)
/* Below every task of Wi-Fi, lwIP and mesh-lite, and where there are two cores, not on Wi-Fi's. */
#define PRIORITY (tskIDLE_PRIORITY + 1)
#define CORE (portNUM_PROCESSORS - 1)

/* The socket, the serial line and the button are polled this often while the node idles. */
#define POLL_MS 2U
/* The idle task, which the watchdog also watches, gets a tick after this much work. */
#define LONGEST_RUN_MS 100U
/* Time enough to answer the command that changed the mesh, and to repeat a lost answer. */
#define RESTART_DELAY_MS 2000U

static struct {
    bool started;
    esp_err_t error;
    bm_radio_settings settings;
    bool outdated;
    uint32_t outdated_at_ms;
} radio;

static bool controls_started;
static uint32_t idled_at_ms;

static uint32_t now_ms(void *context) {
    (void)context;
    return (uint32_t)(esp_timer_get_time() / 1000);
}

static void idle_for(uint32_t duration_ms) {
    vTaskDelay(pdMS_TO_TICKS(duration_ms));
    esp_task_wdt_reset();
    idled_at_ms = now_ms(NULL);
}

static void yield_cpu(void *context) {
    if (now_ms(context) - idled_at_ms >= LONGEST_RUN_MS) {
        idle_for(portTICK_PERIOD_MS);
    }
}

/* mesh-lite cannot be stopped or given other settings, and the pins are set up once. So the board
 * restarts after any enrolment that changes either. */
static void radio_join(void *context, const bm_radio_settings *settings) {
    bool refits = controls_started && settings != NULL &&
                  memcmp(&settings->fittings, &radio.settings.fittings, sizeof(bm_fittings)) != 0;
    if (radio.started || refits) {
        radio.outdated =
            settings == NULL || memcmp(settings, &radio.settings, sizeof *settings) != 0;
        radio.outdated_at_ms = now_ms(context);
    } else if (settings != NULL) {
        radio.started = true;
        radio.settings = *settings;
        radio.error = radio_start(settings);
    }
}

/* A board whose radio failed goes on serving USB, so that it can still be examined and wiped. */
static void show(void *context, bm_light light) {
    (void)context;
    controls_show(radio.error != ESP_OK ? BM_LIGHT_FAULT : light);
}

static bm_reset last_reset(void) {
    switch (esp_reset_reason()) {
    case ESP_RST_POWERON:
    case ESP_RST_EXT:
        return BM_RESET_POWER;
    case ESP_RST_SW:
    case ESP_RST_USB:
    case ESP_RST_JTAG:
        return BM_RESET_REQUESTED;
    case ESP_RST_PANIC:
    case ESP_RST_CPU_LOCKUP:
        return BM_RESET_CRASH;
    case ESP_RST_INT_WDT:
    case ESP_RST_TASK_WDT:
    case ESP_RST_WDT:
        return BM_RESET_WATCHDOG;
    case ESP_RST_BROWNOUT:
    case ESP_RST_PWR_GLITCH:
        return BM_RESET_BROWNOUT;
    default:
        return BM_RESET_UNKNOWN;
    }
}

static void describe(void *context, bm_machine *machine) {
    (void)context;
    *machine = (bm_machine){
        .firmware = esp_app_get_description()->version,
        .chip = CONFIG_IDF_TARGET,
        .free_memory = esp_get_minimum_free_heap_size(),
        .free_stack = uxTaskGetStackHighWaterMark(NULL),
        .hardened = esp_secure_boot_enabled() &&
                    esp_get_flash_encryption_mode() == ESP_FLASH_ENC_MODE_RELEASE,
        .radio_error = radio.error == ESP_OK ? NULL : esp_err_to_name(radio.error),
        .last_reset = last_reset(),
    };
}

static bm_port port = {
    .io = {.radio_parent = radio_parent,
           .radio_send = radio_send,
           .radio_receive = radio_receive,
           .serial_write = serial_line_write,
           .serial_read = serial_line_read},
    .now_ms = now_ms,
    .random = entropy_fill,
    .key_load = key_partitions_load,
    .key_save = key_partitions_save,
    .flash_read = journal_partition_read,
    .flash_write = journal_partition_write,
    .flash_erase = journal_partition_erase,
    .radio_join = radio_join,
    .can_fit = pins_can_fit,
    .button_pressed = controls_button_pressed,
    .show = show,
    .describe = describe,
    .yield = yield_cpu,
    .mtu = MESH_MTU_DEFAULT,
};

static void run_node(void *unused) {
    (void)unused;
    static bm_node node;
    ESP_ERROR_CHECK(esp_task_wdt_add(NULL));
    bool started = bm_node_start(&node, &port, NULL);
    /* Only now are the enrolment's pins known. */
    ESP_ERROR_CHECK(controls_start(&radio.settings.fittings));
    controls_started = true;
    if (!started) {
        /* The watchdog restarts the board, which until then shows a fault. */
        controls_show(BM_LIGHT_FAULT);
        vTaskSuspend(NULL);
    }
    while (!radio.outdated || now_ms(NULL) - radio.outdated_at_ms < RESTART_DELAY_MS) {
        uint32_t idle_ms = bm_node_step(&node);
        if (idle_ms == 0) {
            yield_cpu(NULL);
        } else {
            idle_for(idle_ms < POLL_MS ? idle_ms : POLL_MS);
        }
    }
    esp_restart();
}

void app_main(void) {
    entropy_start();
    ESP_ERROR_CHECK(serial_line_start());
    /* mesh-lite prefers what it finds here to the settings that it is given. Both it and iot_bridge
     * do without, so a failure need not stop the board. No key is in this partition. */
    (void)flash_store_mount_empty(NVS_DEFAULT_PART_NAME);
    journal_partition_open();
    port.accelerator = big_number_unit();

    if (xTaskCreatePinnedToCore(run_node, "node", STACK_SIZE, NULL, PRIORITY, NULL, CORE) !=
        pdPASS) {
        esp_system_abort("no memory for the node's stack");
    }
}
