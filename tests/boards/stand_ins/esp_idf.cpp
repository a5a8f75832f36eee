#include "esp_idf.h"

#include <condition_variable>
#include <cstdlib>
#include <mutex>
#include <thread>

#include "board.h"

using stand_in::board;

struct Task {
  std::thread thread;
  BaseType_t core = 1;  // Arduino's `loop` runs there.
  SemaphoreHandle_t awaited = nullptr;
  bool isDeleted = false;
};

struct esp_lcd_panel_io_t {
  size_t queueBytes;
  esp_lcd_panel_io_color_trans_done_cb_t onSent = nullptr;
  void* context = nullptr;
};

namespace {

struct TaskDeleted {};

std::mutex kernel;
std::condition_variable changed;
Task mainTask;
thread_local Task* running = &mainTask;
size_t maxTransferBytes = 0;

bool isOutput(int pin) { return pin >= 0 && pin < 34; }
esp_err_t resultOf(bool isValid) { return isValid ? ESP_OK : ESP_ERR_INVALID_ARG; }

}  // namespace

int64_t esp_timer_get_time() { return static_cast<int64_t>(board().now); }

void* heap_caps_malloc(size_t bytes, uint32_t capabilities) {
  board().require((capabilities & MALLOC_CAP_DMA) != 0, "memory that does not suit DMA");
  return std::malloc(bytes);
}
void heap_caps_free(void* memory) { std::free(memory); }

SemaphoreHandle_t xSemaphoreCreateBinaryStatic(StaticSemaphore_t* storage) { return &(*storage = {}); }
SemaphoreHandle_t xSemaphoreCreateMutexStatic(StaticSemaphore_t* storage) {
  return &(*storage = {true, true, nullptr});
}

// A wait with a limit is one for an interrupt, and passes the board's time. One without is for another task.
BaseType_t xSemaphoreTake(SemaphoreHandle_t semaphore, TickType_t ticks) {
  if (ticks != portMAX_DELAY && ticks != 0 && !semaphore->isGiven) {
    board().advance(uint64_t{ticks - 1} * portTICK_PERIOD_MS * 1000, true);
  }
  std::unique_lock guard(kernel);
  if (ticks == portMAX_DELAY) {
    running->awaited = semaphore;
    changed.wait(guard, [&] { return semaphore->isGiven || running->isDeleted; });
    running->awaited = nullptr;
    if (running->isDeleted) throw TaskDeleted();
  }
  if (!semaphore->isGiven) return pdFALSE;
  semaphore->isGiven = false;
  semaphore->holder = running;
  return pdTRUE;
}

BaseType_t xSemaphoreGive(SemaphoreHandle_t semaphore) {
  const std::lock_guard guard(kernel);
  if (semaphore->isMutex && semaphore->holder != running) std::abort();  // As FreeRTOS asserts.
  const bool wasGiven = semaphore->isGiven;
  semaphore->isGiven = true;
  changed.notify_all();
  return wasGiven ? pdFALSE : pdTRUE;
}

BaseType_t xSemaphoreGiveFromISR(SemaphoreHandle_t semaphore, BaseType_t* wokeTask) {
  *wokeTask = pdTRUE;
  return xSemaphoreGive(semaphore);
}

TaskHandle_t xTaskCreateStaticPinnedToCore(void (*code)(void*), const char*, uint32_t, void* parameter, UBaseType_t,
                                           StackType_t*, StaticTask_t*, BaseType_t core) {
  if (core < 0 || core >= configNUM_CORES) std::abort();
  auto* task = new Task{{}, core};
  task->thread = std::thread([=] {
    running = task;
    try {
      code(parameter);
      std::abort();  // A task may not return.
    } catch (const TaskDeleted&) {
    }
  });
  return task;
}

eTaskState eTaskGetState(TaskHandle_t task) {
  const std::lock_guard guard(kernel);
  return task->awaited != nullptr && !task->awaited->isGiven ? eBlocked : eRunning;
}

void vTaskDelete(TaskHandle_t task) {
  if (eTaskGetState(task) != eBlocked) std::abort();  // The kernel would go on using the task's static memory.
  {
    const std::lock_guard guard(kernel);
    task->isDeleted = true;
    changed.notify_all();
  }
  task->thread.join();
  delete task;
}

// The first tick may be about to end.
void vTaskDelay(TickType_t ticks) {
  if (ticks != 0) board().advance(uint64_t{ticks - 1} * portTICK_PERIOD_MS * 1000);
  std::this_thread::yield();
}
UBaseType_t uxTaskPriorityGet(TaskHandle_t) { return 1; }
BaseType_t xPortGetCoreID() { return running->core; }

esp_err_t gpio_reset_pin(gpio_num_t pin) { return resultOf(pin >= 0 && pin < GPIO_NUM_MAX); }
esp_err_t gpio_set_direction(gpio_num_t pin, gpio_mode_t mode) {
  return mode == GPIO_MODE_INPUT ? gpio_reset_pin(pin) : resultOf(isOutput(pin));
}
esp_err_t gpio_set_pull_mode(gpio_num_t pin, gpio_pull_mode_t) { return gpio_set_level(pin, 1); }
esp_err_t gpio_set_level(gpio_num_t pin, uint32_t level) {
  if (!isOutput(pin)) return ESP_ERR_INVALID_ARG;
  board().highPins = (board().highPins & ~(uint64_t{1} << pin)) | uint64_t{level != 0} << pin;
  return ESP_OK;
}
int gpio_get_level(gpio_num_t pin) { return static_cast<int>(board().highPins >> pin & 1); }

esp_err_t spi_bus_initialize(spi_host_device_t host, const spi_bus_config_t* config, spi_dma_chan_t channel) {
  if (host == SPI1_HOST || !isOutput(config->sclk_io_num) || !isOutput(config->mosi_io_num)) return ESP_ERR_INVALID_ARG;
  if (board().isBusTaken) return ESP_ERR_INVALID_STATE;
  board().isBusTaken = true;
  board().require(config->miso_io_num != 0 && config->quadwp_io_num != 0 && config->quadhd_io_num != 0,
                  "a pin left at zero takes GPIO 0");
  const size_t asked = config->max_transfer_sz != 0 ? config->max_transfer_sz : 4092;
  maxTransferBytes = channel == SPI_DMA_DISABLED ? 64 : asked < 32768 ? asked : 32768;
  return ESP_OK;
}

esp_err_t spi_bus_free(spi_host_device_t) {
  board().require(board().isBusTaken, "a bus was freed that was not taken");
  board().isBusTaken = false;
  return ESP_OK;
}

esp_err_t esp_lcd_new_panel_io_spi(esp_lcd_spi_bus_handle_t bus, const esp_lcd_panel_io_spi_config_t* config,
                                   esp_lcd_panel_io_handle_t* io) {
  if (bus == 0 || !board().isBusTaken || (config->cs_gpio_num != -1 && !isOutput(config->cs_gpio_num))) {
    return ESP_ERR_INVALID_ARG;
  }
  board().require(isOutput(config->dc_gpio_num), "the data/command pin is no output");  // The driver does not check.
  board().require(config->lcd_cmd_bits == 8 && config->lcd_param_bits == 8, "commands are not bytes");
  *io = new esp_lcd_panel_io_t{config->trans_queue_depth * maxTransferBytes};
  return ESP_OK;
}

esp_err_t esp_lcd_panel_io_del(esp_lcd_panel_io_handle_t io) {
  board().waitForever();
  delete io;
  return ESP_OK;
}

esp_err_t esp_lcd_panel_io_register_event_callbacks(esp_lcd_panel_io_handle_t io,
                                                    const esp_lcd_panel_io_callbacks_t* callbacks, void* context) {
  io->onSent = callbacks->on_color_trans_done;
  io->context = context;
  return ESP_OK;
}

esp_err_t esp_lcd_panel_io_tx_param(esp_lcd_panel_io_handle_t, int command, const void* parameters, size_t count) {
  board().command(command, static_cast<const uint8_t*>(parameters), count);
  return ESP_OK;
}

esp_err_t esp_lcd_panel_io_tx_color(esp_lcd_panel_io_handle_t io, int command, const void* bytes, size_t count) {
  if (command >= 0) board().command(command);
  board().require(count <= io->queueBytes, "a transfer overfills the queue, which blocks");
  board().startTransfer(bytes, count, [io] {
    if (io->onSent != nullptr) io->onSent(io, nullptr, io->context);
  });
  return ESP_OK;
}
