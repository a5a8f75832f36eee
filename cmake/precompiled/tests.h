#pragma once

#include <gmock/gmock.h>

#include <random>
#include <thread>

#include "host.h"
