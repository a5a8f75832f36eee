// An SPI panel through ESP-IDF's esp_lcd, which the ESP32 Arduino core includes too.
//
//   midge::EspLcdSink display({midge::PanelChip::kIli9341, 320, 240});
//   midge::Status status = display.begin({/*clock*/ 18, /*data*/ 23, /*chipSelect*/ 5, /*dataCommand*/ 2});
#pragma once

#include <driver/gpio.h>
#include <driver/spi_master.h>
#include <esp_heap_caps.h>
#include <esp_lcd_panel_io.h>
#include <freertos/FreeRTOS.h>
#include <freertos/semphr.h>
#include <freertos/task.h>

#include "midge/display/panel_sink.h"

namespace midge {

/// GPIO numbers, with -1 for a pin that is not connected.
struct SpiWiring {
  int clock = -1;
  int data = -1;  ///< MOSI or SDA.
  int chipSelect = -1;
  int dataCommand = -1;  ///< DC or RS.
  int reset = -1;
  int backlight = -1;  ///< Driven high.
  int megahertz = 40;
  spi_host_device_t host = SPI2_HOST;
};

class EspLcdSink final : public PanelSink {
 public:
  explicit EspLcdSink(const PanelConfig& config) : PanelSink(config) {}
  ~EspLcdSink() { end(); }

  /// Sets up the bus, which it then owns, and the panel.
  [[nodiscard]] Status begin(const SpiWiring& wiring) {
    if (const Status ready = prepare(); !ready) return ready;
    if (!connect(wiring) || !listen(onSent) || !resetByPin(wiring.reset) || !wake() || !drive(wiring.backlight, 1)) {
      end();
      return {Error::kBadDisplayWiring};
    }
    open(stagingMemory_);
    return {};
  }

  /// Draws on a panel that your code or a board package has set up; of the configuration it uses the chip, the size
  /// and the offsets. It replaces the handle's `on_color_trans_done`. A band must fit the handle's queue:
  /// `max_transfer_sz` times `trans_queue_depth`.
  [[nodiscard]] Status begin(esp_lcd_panel_io_handle_t io) {
    if (const Status ready = prepare(); !ready) return ready;
    io_ = io;
    if (io == nullptr || !listen(onSent)) {
      end();
      return {Error::kBadDisplayWiring};
    }
    open(stagingMemory_);
    return {};
  }

  /// Gives back what `begin` took. After a stalled transfer the bus stays taken, as freeing it would never return.
  void end() {
    const bool isIdle = settle();
    close();
    if (io_ != nullptr) listen(nullptr);
    if (isIdle) {
      if (ownsBus_ && io_ != nullptr) esp_lcd_panel_io_del(io_);
      if (ownsBus_) spi_bus_free(host_);
      heap_caps_free(stagingMemory_);
    }
    io_ = nullptr;
    stagingMemory_ = nullptr;
    ownsBus_ = isSending_ = false;
  }

 private:
  /// The most that every chip's SPI takes at once. The driver splits a band, and queues the pieces.
  static constexpr int kMaxTransferBytes = 32 * 1024;
  static constexpr int kQueueDepth = 480 * 320 * 2 / kMaxTransferBytes + 1;

  Status prepare() {
    end();
    if (!fitsChip()) return {Error::kBadPanelSize};
    sent_ = xSemaphoreCreateBinaryStatic(&sentStorage_);
    if (!takesThreeBytes()) return {};
    stagingMemory_ = static_cast<uint8_t*>(heap_caps_malloc(kStagingBytes, MALLOC_CAP_DMA));
    return stagingMemory_ != nullptr ? Status{} : Status{Error::kOutOfMemory, kStagingBytes};
  }

  bool connect(const SpiWiring& wiring) {
    if (wiring.clock < 0 || wiring.data < 0 || wiring.dataCommand < 0) return false;
    if (wiring.megahertz < 1 || wiring.megahertz > 80) return false;
    // esp_lcd does not check this pin.
    if (!drive(wiring.dataCommand, 0)) return false;
    spi_bus_config_t bus{};
    bus.sclk_io_num = wiring.clock;
    bus.mosi_io_num = wiring.data;
    bus.miso_io_num = bus.quadwp_io_num = bus.quadhd_io_num = -1;
    bus.max_transfer_sz = kMaxTransferBytes;
    host_ = wiring.host;
    ownsBus_ = spi_bus_initialize(host_, &bus, SPI_DMA_CH_AUTO) == ESP_OK;

    esp_lcd_panel_io_spi_config_t device{};
    device.cs_gpio_num = static_cast<gpio_num_t>(wiring.chipSelect);
    device.dc_gpio_num = static_cast<gpio_num_t>(wiring.dataCommand);
    device.spi_mode = wiring.chipSelect < 0 ? 3 : 0;  // Modules without that pin need the clock to idle high.
    device.pclk_hz = wiring.megahertz * 1'000'000;
    device.trans_queue_depth = kQueueDepth;
    device.lcd_cmd_bits = device.lcd_param_bits = 8;
    // The handle is a pointer up to ESP-IDF 5.1, and an integer since.
    return ownsBus_ && esp_lcd_new_panel_io_spi((esp_lcd_spi_bus_handle_t)host_, &device, &io_) == ESP_OK;
  }

  static bool drive(int pin, uint32_t level) {
    const auto gpio = static_cast<gpio_num_t>(pin);
    return pin < 0 || (gpio_reset_pin(gpio) == ESP_OK && gpio_set_level(gpio, level) == ESP_OK &&
                       gpio_set_direction(gpio, GPIO_MODE_OUTPUT) == ESP_OK);
  }

  bool resetByPin(int pin) {
    if (pin < 0) return true;
    if (!drive(pin, 0)) return false;
    sleep(1);
    gpio_set_level(static_cast<gpio_num_t>(pin), 1);
    sleep(120);
    return true;
  }

  bool listen(esp_lcd_panel_io_color_trans_done_cb_t callback) {
    const esp_lcd_panel_io_callbacks_t callbacks{callback};
    return esp_lcd_panel_io_register_event_callbacks(io_, &callbacks, this) == ESP_OK;
  }

  /// Runs in the SPI interrupt, whose driver ignores the result.
  static bool onSent(esp_lcd_panel_io_handle_t /*io*/, esp_lcd_panel_io_event_data_t* /*event*/, void* sink) {
    BaseType_t wokeTask = pdFALSE;
    xSemaphoreGiveFromISR(static_cast<EspLcdSink*>(sink)->sent_, &wokeTask);
    if (wokeTask != pdFALSE) portYIELD_FROM_ISR();
    return false;
  }

  /// Rounded up, and one more because the present tick may be about to end.
  static TickType_t ticksOf(uint32_t milliseconds) { return milliseconds / portTICK_PERIOD_MS + 2; }

  bool command(uint8_t code, const uint8_t* parameters, size_t count) override {
    return esp_lcd_panel_io_tx_param(io_, code, parameters, count) == ESP_OK;
  }
  bool startPixels(int code, const void* bytes, size_t count) override {
    isSending_ = esp_lcd_panel_io_tx_color(io_, code, bytes, count) == ESP_OK;
    return isSending_;
  }
  bool waitUntilIdle(uint32_t milliseconds) override {
    isSending_ = isSending_ && xSemaphoreTake(sent_, ticksOf(milliseconds)) != pdTRUE;
    return !isSending_;
  }
  void sleep(uint32_t milliseconds) override { vTaskDelay(ticksOf(milliseconds)); }

  esp_lcd_panel_io_handle_t io_ = nullptr;
  StaticSemaphore_t sentStorage_{};
  SemaphoreHandle_t sent_ = nullptr;
  uint8_t* stagingMemory_ = nullptr;
  spi_host_device_t host_ = SPI2_HOST;
  bool ownsBus_ = false;
  bool isSending_ = false;
};

}  // namespace midge
