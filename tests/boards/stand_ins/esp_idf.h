// The part of ESP-IDF 5 that Midge and its examples use. The headers with the real names all include this one.
#pragma once

#include <cstddef>
#include <cstdint>

using esp_err_t = int;
#define ESP_OK 0
#define ESP_ERR_INVALID_ARG 0x102
#define ESP_ERR_INVALID_STATE 0x103

int64_t esp_timer_get_time();

#define MALLOC_CAP_DMA (1 << 3)
void* heap_caps_malloc(size_t bytes, uint32_t capabilities);
void heap_caps_free(void* memory);

// FreeRTOS. Tasks are threads.
using BaseType_t = int;
using UBaseType_t = unsigned;
using TickType_t = uint32_t;
using StackType_t = uint8_t;
#define pdFALSE 0
#define pdTRUE 1
#define portMAX_DELAY 0xFFFFFFFFU
#define portTICK_PERIOD_MS 10U
#define portYIELD_FROM_ISR() ((void)0)
#define configNUM_CORES 2

struct StaticSemaphore_t {
  bool isGiven;
  bool isMutex;
  const void* holder;
};
using SemaphoreHandle_t = StaticSemaphore_t*;
SemaphoreHandle_t xSemaphoreCreateBinaryStatic(StaticSemaphore_t* storage);
SemaphoreHandle_t xSemaphoreCreateMutexStatic(StaticSemaphore_t* storage);
BaseType_t xSemaphoreTake(SemaphoreHandle_t semaphore, TickType_t ticks);
BaseType_t xSemaphoreGive(SemaphoreHandle_t semaphore);
BaseType_t xSemaphoreGiveFromISR(SemaphoreHandle_t semaphore, BaseType_t* wokeTask);

struct StaticTask_t {};
using TaskHandle_t = struct Task*;
enum eTaskState { eRunning, eReady, eBlocked };
TaskHandle_t xTaskCreateStaticPinnedToCore(void (*code)(void*), const char* name, uint32_t depth, void* parameter,
                                           UBaseType_t priority, StackType_t* stack, StaticTask_t* storage,
                                           BaseType_t core);
void vTaskDelete(TaskHandle_t task);
void vTaskDelay(TickType_t ticks);
eTaskState eTaskGetState(TaskHandle_t task);
UBaseType_t uxTaskPriorityGet(TaskHandle_t task);
BaseType_t xPortGetCoreID();

// GPIO, with the classic ESP32's pins.
enum gpio_num_t : int { GPIO_NUM_NC = -1, GPIO_NUM_MAX = 40 };
enum gpio_mode_t { GPIO_MODE_INPUT = 1, GPIO_MODE_OUTPUT = 2 };
enum gpio_pull_mode_t { GPIO_PULLUP_ONLY };
esp_err_t gpio_reset_pin(gpio_num_t pin);
esp_err_t gpio_set_direction(gpio_num_t pin, gpio_mode_t mode);
esp_err_t gpio_set_pull_mode(gpio_num_t pin, gpio_pull_mode_t pull);
esp_err_t gpio_set_level(gpio_num_t pin, uint32_t level);
int gpio_get_level(gpio_num_t pin);

// SPI and esp_lcd.
enum spi_host_device_t { SPI1_HOST, SPI2_HOST, SPI3_HOST };
enum spi_dma_chan_t { SPI_DMA_DISABLED = 0, SPI_DMA_CH_AUTO = 3 };
struct spi_bus_config_t {
  int mosi_io_num;
  int miso_io_num;
  int sclk_io_num;
  int quadwp_io_num;
  int quadhd_io_num;
  int max_transfer_sz;
};
esp_err_t spi_bus_initialize(spi_host_device_t host, const spi_bus_config_t* config, spi_dma_chan_t channel);
esp_err_t spi_bus_free(spi_host_device_t host);

using esp_lcd_spi_bus_handle_t = int;
using esp_lcd_panel_io_handle_t = struct esp_lcd_panel_io_t*;
struct esp_lcd_panel_io_event_data_t {};
using esp_lcd_panel_io_color_trans_done_cb_t = bool (*)(esp_lcd_panel_io_handle_t, esp_lcd_panel_io_event_data_t*,
                                                        void*);
struct esp_lcd_panel_io_callbacks_t {
  esp_lcd_panel_io_color_trans_done_cb_t on_color_trans_done;
};
struct esp_lcd_panel_io_spi_config_t {
  int cs_gpio_num;
  int dc_gpio_num;
  int spi_mode;
  unsigned pclk_hz;
  size_t trans_queue_depth;
  int lcd_cmd_bits;
  int lcd_param_bits;
};
esp_err_t esp_lcd_new_panel_io_spi(esp_lcd_spi_bus_handle_t bus, const esp_lcd_panel_io_spi_config_t* config,
                                   esp_lcd_panel_io_handle_t* io);
esp_err_t esp_lcd_panel_io_del(esp_lcd_panel_io_handle_t io);
esp_err_t esp_lcd_panel_io_register_event_callbacks(esp_lcd_panel_io_handle_t io,
                                                    const esp_lcd_panel_io_callbacks_t* callbacks, void* context);
esp_err_t esp_lcd_panel_io_tx_param(esp_lcd_panel_io_handle_t io, int command, const void* parameters, size_t count);
esp_err_t esp_lcd_panel_io_tx_color(esp_lcd_panel_io_handle_t io, int command, const void* bytes, size_t count);
