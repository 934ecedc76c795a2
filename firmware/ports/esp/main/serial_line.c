#include "serial_line.h"

#include "driver/uart.h"
#include "esp_check.h"
#include "esp_timer.h"
#include "soc/soc_caps.h"
#include "soc/uart_pins.h"

#if SOC_USB_SERIAL_JTAG_SUPPORTED
#include "driver/usb_serial_jtag.h"
#endif

#define TAG "serial"

#define BAUD 921600
#define BITS_PER_BYTE 10
/* Neither driver has flow control: what overflows is lost, and the transport sends it again. */
#define BUFFER_SIZE 4096
/* The radio brings a root its guardians' answers faster than a UART takes them away. */
#define UART_QUEUE_SIZE 8192
/* The UART driver's queue adds headers to each write, and may waste a quarter as it wraps. */
#define UART_WRITE_OVERHEAD 32
#define UART_BACKLOG_MAX (UART_QUEUE_SIZE * 5 / 8)

static esp_err_t uart_start(void) {
    const uart_config_t framing = {.baud_rate = BAUD,
                                   .data_bits = UART_DATA_8_BITS,
                                   .parity = UART_PARITY_DISABLE,
                                   .stop_bits = UART_STOP_BITS_1,
                                   .flow_ctrl = UART_HW_FLOWCTRL_DISABLE,
                                   .source_clk = UART_SCLK_DEFAULT};
    ESP_RETURN_ON_ERROR(
        uart_driver_install(UART_NUM_0, BUFFER_SIZE, UART_QUEUE_SIZE, 0, NULL, ESP_INTR_FLAG_IRAM),
        TAG, "driver");
    ESP_RETURN_ON_ERROR(uart_param_config(UART_NUM_0, &framing), TAG, "framing");
    /* The default of 120 leaves the interrupt under 90 us to empty a FIFO of 128 bytes. */
    ESP_RETURN_ON_ERROR(uart_set_rx_full_threshold(UART_NUM_0, SOC_UART_FIFO_LEN / 4), TAG, "FIFO");
    return uart_set_pin(UART_NUM_0, U0TXD_GPIO_NUM, U0RXD_GPIO_NUM, UART_PIN_NO_CHANGE,
                        UART_PIN_NO_CHANGE);
}

static int64_t uart_sending_time_us(size_t size) {
    return (int64_t)size * BITS_PER_BYTE * 1000000 / BAUD;
}

/* The driver blocks when its queue is full, and its count of free space sees only the write in
 * progress. But the line drains at a known rate, so the clock tells how much is still queued. */
static bool uart_write(const uint8_t *bytes, size_t size) {
    static int64_t drained_at_us;
    int64_t now_us = esp_timer_get_time();
    int64_t backlog_us = drained_at_us > now_us ? drained_at_us - now_us : 0;
    backlog_us += uart_sending_time_us(size + UART_WRITE_OVERHEAD);
    if (backlog_us > uart_sending_time_us(UART_BACKLOG_MAX)) {
        return false;
    }
    drained_at_us = now_us + backlog_us;
    return uart_write_bytes(UART_NUM_0, bytes, size) == (int)size;
}

static size_t uart_read(uint8_t *out, size_t capacity) {
    int size = uart_read_bytes(UART_NUM_0, out, capacity, 0);
    return size > 0 ? (size_t)size : 0;
}

#if SOC_USB_SERIAL_JTAG_SUPPORTED

static bool heard_on_usb;

esp_err_t serial_line_start(void) {
    usb_serial_jtag_driver_config_t buffers = {.tx_buffer_size = BUFFER_SIZE,
                                               .rx_buffer_size = BUFFER_SIZE};
    ESP_RETURN_ON_ERROR(usb_serial_jtag_driver_install(&buffers), TAG, "USB");
    return uart_start();
}

bool serial_line_write(void *context, const uint8_t *bytes, size_t size) {
    (void)context;
    /* With no time to wait, the USB driver queues all or nothing. */
    return heard_on_usb ? usb_serial_jtag_write_bytes(bytes, size, 0) == (int)size
                        : uart_write(bytes, size);
}

size_t serial_line_read(void *context, uint8_t *out, size_t capacity) {
    (void)context;
    int usb_size = usb_serial_jtag_read_bytes(out, capacity, 0);
    if (usb_size > 0) {
        heard_on_usb = true;
        return (size_t)usb_size;
    }
    size_t uart_size = uart_read(out, capacity);
    if (uart_size > 0) {
        heard_on_usb = false;
    }
    return uart_size;
}

#else

esp_err_t serial_line_start(void) {
    return uart_start();
}

bool serial_line_write(void *context, const uint8_t *bytes, size_t size) {
    (void)context;
    return uart_write(bytes, size);
}

size_t serial_line_read(void *context, uint8_t *out, size_t capacity) {
    (void)context;
    return uart_read(out, capacity);
}

#endif
